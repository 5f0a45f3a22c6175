"""Verifying a stored game, and archiving it."""
