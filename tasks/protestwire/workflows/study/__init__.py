"""A study's own scopes and variables."""
