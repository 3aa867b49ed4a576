"""Encoders, by family."""
