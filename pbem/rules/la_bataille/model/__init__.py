"""What a battle is made of: its units, ground, tables and events."""
