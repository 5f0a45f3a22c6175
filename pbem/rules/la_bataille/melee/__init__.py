"""Melee: who assaults, at what odds, and with what result."""
