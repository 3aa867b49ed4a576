"""Whether two texts are printings of one story."""
