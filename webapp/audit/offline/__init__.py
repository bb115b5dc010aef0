"""Signatures and checks that need no Django and no installation, so that evidence can be checked anywhere."""
