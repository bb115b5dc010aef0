"""Fits the models that the engine ships. Not part of the wheel."""
