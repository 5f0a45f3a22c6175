"""The turn: the sequence of play, arrivals and victory."""
