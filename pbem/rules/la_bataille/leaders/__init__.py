"""Leaders: their wounds, and the troops that they ride with."""
