"""A play-by-email judge for Napoleonic board wargames."""

__version__ = "0.1.0"
