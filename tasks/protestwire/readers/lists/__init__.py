"""Lists of events that others have made, to compare ours with."""
