"""Works out what a script asks of Honcho by following its values. Nothing is ever run.

`reading.py` is the way in. docs/development.md has a map of the rest.
"""
