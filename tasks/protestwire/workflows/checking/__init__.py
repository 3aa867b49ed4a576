"""The checking queue: a person reads one article at a time, and says which events it tells of."""
