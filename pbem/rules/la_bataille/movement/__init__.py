"""Movement: steps, routes, marches, stacking and zones of influence."""
