"""The set-up, and the flank attack."""
