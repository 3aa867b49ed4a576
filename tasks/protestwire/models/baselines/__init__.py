"""The papers' classical models, and the grid that compares all models."""
