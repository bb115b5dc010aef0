"""Fits the shipped coin models: `python -m training.coins`."""
