"""Importing, giving and removing labels."""
