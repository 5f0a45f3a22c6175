"""What a player's saved mail proves about a game: its pledges, his replies and consents, and his orders."""
