"""game.toml: the umpire's own settings."""
