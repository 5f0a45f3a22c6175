"""The words for Napoleon's events and reports. All of it is made from a view."""
