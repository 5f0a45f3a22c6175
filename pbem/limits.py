"""How much pbem will read. Each limit is far above real use; docs/limits.md states them all."""

MEGABYTE = 1_000_000

SCENARIO_BYTES = 5 * MEGABYTE
"""A scenario, a case or a unit list."""
MAP_SIDE = 200
"""Columns, and rows."""
UNITS = 5_000
