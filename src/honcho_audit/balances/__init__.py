"""What `audit why` weighs: one thing expected, beside what was seen.

Each module has the balances of one stage or source, with their words. `catalog.py` lists them.
"""
