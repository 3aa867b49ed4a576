"""Laid out for people: an evaluation, and the overview of the events."""
