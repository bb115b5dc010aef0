"""Finding round things of any size: candidates, their rims, and which of them to keep."""
