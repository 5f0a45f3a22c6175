"""Morale, retreat and rout."""
