"""Runs, and the articles that wait for them."""
