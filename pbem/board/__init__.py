"""Geometry: hexes, facing, maps, sight and path search. It knows no rule of any game."""
