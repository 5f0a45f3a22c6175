"""Mail as such: reading a message, writing one, and carrying it. It knows no deadline and runs no step."""
