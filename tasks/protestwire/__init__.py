"""Finds protest-event sentences in scraped news and loads them into PostgreSQL."""
