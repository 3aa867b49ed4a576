"""A study's own variables, and the lists that it compares with."""
