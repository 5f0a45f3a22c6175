"""The words for The Great Redoubt's events and reports. All of it is made from a view."""
