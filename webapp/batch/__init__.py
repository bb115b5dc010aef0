"""What the commands that need no server share: walking files, reading them on every core, tables and reports."""
