"""Work that other processes do ahead. Nothing depends on whether they finish it."""
