"""The choices that units have in every game on hexes."""

from collections.abc import Callable, Iterable

from pbem.engine.unit_options import Choice, Kind, Mark, anywhere

JOINS_FRIENDS = Mark("+", "joins friends")
NO_HEX = "It can reach no other hex."
HALT = Choice(kind=Kind.OTHER, group="Other", label="Halt", words="halt", notes=("Stays, and ends any march.",))
UNTRIED_MOVE = anywhere("Try a move", "move to *", "For a hex that your earlier lines clear, or open a way to.")


def marches(then: Callable[[], Iterable[Choice]] | None = None) -> list[Choice]:
    """The marches to any hex. `then` gives what may be ordered for their end."""
    return [
        anywhere("March", "march to *", "Goes on each turn until it arrives, or meets the enemy.", then),
        anywhere("March safely", "march to * safely", "Keeps out of enemy zones and the fire of his guns.", then),
    ]
