"""A phrase that the coder tagged, to the days or the number that it stands for."""
