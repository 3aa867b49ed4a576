"""Samples of articles, what they were drawn from, and the shares of events in both."""
