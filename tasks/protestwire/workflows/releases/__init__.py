"""Making a release, and importing its corrections into another database."""
