"""Movement: routes, moves and marches."""
