"""Sentence models: training, saving and inference. Knows nothing of the database."""
