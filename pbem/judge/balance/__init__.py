"""Playtesting a scenario: many games between computer players, and what they come to."""
