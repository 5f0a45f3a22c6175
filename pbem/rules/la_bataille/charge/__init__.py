"""Charges: the ride, the carré, readiness and recall."""
