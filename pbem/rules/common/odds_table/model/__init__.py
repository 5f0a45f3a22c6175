"""What an odds-table battle is made of: its units, ground, tables, orders and events."""
