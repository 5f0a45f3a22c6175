"""Retreat and rout."""
