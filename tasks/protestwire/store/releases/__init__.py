"""What a release reads, and what importing its corrections writes."""
