"""Cameras, real and simulated, behind one small interface."""
