"""`forget`: what goes, what still quotes it, and the events afterwards."""
