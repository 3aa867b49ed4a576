"""Our events beside a list that is trusted: what is fair to compare, pairs and figures."""
