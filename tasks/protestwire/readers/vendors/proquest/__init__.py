"""ProQuest's exports."""
