"""La Bataille: battalions on 100 m hexes. `data/rulebook.toml` states every rule that the code cites."""
