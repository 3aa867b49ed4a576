"""Training a grid of models on the same labels, and comparing them. Knows nothing of the database."""
