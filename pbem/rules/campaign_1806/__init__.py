"""1806: the odds-table system with command, stacks and hidden forces, and John Theissen's options."""
