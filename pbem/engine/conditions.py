"""Conditions on orders, judged from the pieces that the commander can see."""

from collections.abc import Iterable

from msgspec import Struct, field

from pbem.engine.seats import Piece

OCCUPANCY = ("empty", "enemy", "friendly")


class Condition(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The "if ...:" of a line: a test of what is at one location, or of one unit."""

    text: str
    test: str
    location: str = field(default="", name="place")
    unit: str = ""
    negated: bool = False

    def holds(self, seen: Iterable[Piece], side: str) -> bool:
        """Whether it is true for a commander of this side, who sees these pieces."""
        there = [p for p in seen if p.at and (p.id == self.unit if self.unit else p.stands_in(self.location))]
        match self.test:
            case "empty":
                met = not there
            case "enemy":
                met = any(piece.side != side for piece in there)
            case "friendly":
                met = any(piece.side == side for piece in there)
            case state:
                met = any(state in piece.states for piece in there)
        return met != self.negated
