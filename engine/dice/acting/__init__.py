"""Scripted play for the simulated camera, tests and benchmarks: who moves what, frame by frame."""
