"""Lines of sight (line-of-sight)."""

from pbem.board.hexes import Hex
from pbem.board.sight import obstruction
from pbem.rules.la_bataille.model.field import Field


def blocked_at(field: Field, a: Hex, b: Hex) -> Hex | None:
    """The first hex that hides one hex from another; None if the line is clear."""
    ground = field.ground
    lower, higher = sorted((ground.height(a), ground.height(b)))

    def blocks(name: Hex) -> bool:
        screened = ground.effects(name).blocks_sight or field.occupied(name)
        return ground.height(name) > higher or (screened and ground.height(name) >= lower)

    return obstruction(field.grid, a, b, blocks)
