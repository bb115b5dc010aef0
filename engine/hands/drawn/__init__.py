"""Hands made of numbers: posed skeletons, and the depth pictures that a sensor would take of them."""
