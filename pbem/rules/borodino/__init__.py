"""Borodino: the odds-table system, with Rob Gibson's charges, squares and long-range guns."""
