"""A game's history on disk: signed, linked, and only ever added to."""
