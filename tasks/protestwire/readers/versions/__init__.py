"""Which records are versions of one article, and which version is kept."""
