"""Combat: fire, melee, reaction charges, morale and leaders."""
