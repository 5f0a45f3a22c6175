"""What any game on a hex map needs beside its rules: hexes in orders, the map in words, and corrections."""
