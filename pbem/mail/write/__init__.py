"""From sections of text to a message."""
