"""The event coder: an encoder, and heads that find, link, label and tag events."""
