"""Where an article says that its events took place."""
