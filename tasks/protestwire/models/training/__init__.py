"""From labels to a saved model."""
