"""Training, judging and promoting models."""
