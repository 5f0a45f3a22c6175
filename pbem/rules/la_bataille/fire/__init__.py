"""Fire: volleys, lines of sight, and who fires when."""
