"""Fits the two hand classifiers: `python -m training.hands`."""
