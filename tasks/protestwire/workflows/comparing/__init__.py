"""Comparing the events with a list that is trusted. Nothing in the database changes."""
