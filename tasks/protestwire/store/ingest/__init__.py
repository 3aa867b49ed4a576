"""Files, their articles, and reprints."""
