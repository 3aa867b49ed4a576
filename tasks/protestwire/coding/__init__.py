"""An article to its reports of events. Knows nothing of the database."""
