"""Formats that hold rows."""
