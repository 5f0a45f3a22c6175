"""The computer players. Each is handed a view, and writes ordinary order text."""
