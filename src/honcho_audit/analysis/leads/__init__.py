"""Memory that may be wrong, with one module for each question.

In each, `propose` gathers candidates by likeness alone, and `judge` applies the rules of wording.
Another judge can so be shown every candidate. A check reports the leads above its highest bar.
"""
