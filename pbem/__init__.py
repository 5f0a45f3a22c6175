"""A play-by-email judge for Napoleonic board wargames."""

__version__ = "1.0.0"
