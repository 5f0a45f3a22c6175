"""The turn: the sequence of play, and victory."""
