"""Sources, and the links that they list."""
