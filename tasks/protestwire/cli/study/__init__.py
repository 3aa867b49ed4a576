"""Commands for a study's own scopes and variables."""
