"""The umpire's verbs on a game folder."""
