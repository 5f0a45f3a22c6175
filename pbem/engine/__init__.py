"""The pure core that every rule set plays on: no clock, file or terminal."""
