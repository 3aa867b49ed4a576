"""Validated counts: drawing a sample of articles, and what its checks say of all."""
