"""Counts corrected by a checked sample of articles: design, shares, intervals. No database."""
