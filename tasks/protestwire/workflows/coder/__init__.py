"""Training and judging the event coder."""
