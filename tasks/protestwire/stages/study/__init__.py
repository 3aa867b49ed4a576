"""Steps for a study's own variables."""
