"""Battle: the battle board, fire, reinforcements and battle plans."""
