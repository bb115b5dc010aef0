"""Fits the opponent that ships: `python -m training.rps`."""
