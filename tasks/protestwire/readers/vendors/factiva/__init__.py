"""Factiva's exports."""
