"""Files in, records out. Each format yields rows; `articles` and `sentences` interpret them."""
