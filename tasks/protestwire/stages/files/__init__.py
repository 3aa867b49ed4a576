"""From a run's paths to articles."""
