"""Collecting news from sites."""
