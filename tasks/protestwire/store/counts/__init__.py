"""Panels, and the counts that are kept so that pages need not read everything."""
