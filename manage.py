#!/usr/bin/env python
"""The `tablewatch` command, run from a checkout."""

from webapp.cli import main

if __name__ == "__main__":
    main()
