"""Commands for labels and models."""
