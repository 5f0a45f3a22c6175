"""Napoleon: the Waterloo campaign with hidden blocks. `data/rulebook.toml` states every rule that the code cites."""
