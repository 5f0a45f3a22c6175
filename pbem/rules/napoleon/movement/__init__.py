"""Movement along the roads, up to the start of an attack."""
