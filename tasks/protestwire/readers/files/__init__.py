"""Finding and opening files: folders, archives and URLs."""
