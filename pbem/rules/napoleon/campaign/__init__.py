"""The campaign: the set-up, the sequence of play, supply and victory."""
