"""Rules cases: running one, and making one of a step."""
