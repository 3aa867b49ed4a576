"""Cleaning and sentence splitting."""
