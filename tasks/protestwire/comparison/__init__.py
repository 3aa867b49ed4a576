"""A grid of models, trained on the same labels and compared. Knows nothing of the database."""
