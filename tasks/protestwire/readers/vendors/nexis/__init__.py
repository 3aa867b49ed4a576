"""Nexis's exports, old and new."""
