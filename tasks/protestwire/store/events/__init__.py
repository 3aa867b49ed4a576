"""Reports, events, their ids, and people's checks."""
