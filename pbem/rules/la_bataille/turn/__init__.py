"""The turn: the sequence of play, one order to a unit, arrivals and victory."""
