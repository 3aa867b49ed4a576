"""Removing articles with every copy of their words, and keeping them out."""
