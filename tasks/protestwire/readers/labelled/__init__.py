"""Files of sentences, labels and listed events."""
