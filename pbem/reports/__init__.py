"""Everything that a player reads. It is made from views, and never sees the state."""
