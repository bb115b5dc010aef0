"""Trains the default dice reader: `python -m training.dice`."""
