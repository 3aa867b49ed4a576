"""Queries whose answers are shown or exported."""
