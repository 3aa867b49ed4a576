"""Plain types, and the one declaration of each event field."""
