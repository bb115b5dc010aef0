"""The parts of the dice watcher: what lies on the table, and what each trigger takes for a roll."""
