"""Scenarios as their owners write them."""
