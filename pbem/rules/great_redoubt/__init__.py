"""The Great Redoubt: Borodino by brigades. `data/rulebook.toml` states every rule that the code cites."""
