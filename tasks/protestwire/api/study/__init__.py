"""A project's samples, scopes, variables, comparisons and releases."""
