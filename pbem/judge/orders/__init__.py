"""Orders for the coming step: checking them, and keeping those that stand."""
