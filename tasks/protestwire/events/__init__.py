"""From event sentences to events: what, when, where and how many. Knows nothing of the database."""
