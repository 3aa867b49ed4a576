"""The Keras network: its parts, its input and its device."""
