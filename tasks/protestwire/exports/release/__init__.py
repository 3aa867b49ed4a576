"""A folder to publish with a paper. It holds no article text."""
