"""Fast prediction: a screen of words, then an 8-bit graph on a CPU or half precision on a GPU."""
