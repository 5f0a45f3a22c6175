"""The computer players. They see only a view."""
