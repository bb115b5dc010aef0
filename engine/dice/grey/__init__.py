"""The dice paper's method: threshold the picture, find the pips, and group them by grey relational clustering."""
