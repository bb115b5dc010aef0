"""The default opponent: it reads people from a population model and from their own moves."""
