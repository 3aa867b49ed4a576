"""Reports to events. Knows nothing of the database."""
