"""Command: obedience, couriers and wings."""
