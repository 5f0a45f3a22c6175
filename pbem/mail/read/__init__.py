"""From a message to the lines that its sender wrote."""
