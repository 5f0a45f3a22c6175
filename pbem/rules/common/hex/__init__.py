"""What any game on a hex map needs beside its rules: counters, marches, hexes in orders, and amendments."""
