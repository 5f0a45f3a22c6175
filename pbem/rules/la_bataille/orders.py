"""The orders of La Bataille, as parsed."""

from collections.abc import Iterator

from msgspec import Struct

from pbem.board.hexes import Hex
from pbem.engine.orders import UnitOrder
from pbem.rules.la_bataille.units import Formation, March

CHARGE = "charge"
MOVEMENT = "movement"
DEFENSIVE_FIRE = "defensive-fire"
OFFENSIVE_FIRE = "offensive-fire"
MELEE = "melee"
RECOVERY = "recovery"


class _Act(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="act"):
    pass


class Go(_Act, frozen=True, kw_only=True, tag="move"):
    to: Hex
    routed: bool = False
    """By the cheapest way, even if the hex is a neighbour."""


class Form(_Act, frozen=True, kw_only=True, tag="form"):
    formation: Formation
    facing: int | None = None


class Face(_Act, frozen=True, kw_only=True, tag="face"):
    facing: int | None = None
    toward: Hex | None = None


class Enter(_Act, frozen=True, kw_only=True, tag="enter"):
    at: Hex


Act = Go | Form | Face | Enter


class Target(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A hex, or whichever hex an enemy unit is in when the order runs."""

    at: Hex | None = None
    unit: str | None = None


class _Manoeuvre(UnitOrder, frozen=True, kw_only=True):
    @property
    def slot(self) -> str:
        return MOVEMENT

    @property
    def uses(self) -> tuple[str, ...]:
        return ("move", "form", "face") if isinstance(self, Charge) else tuple(deeds(self))


class Move(_Manoeuvre, frozen=True, kw_only=True, tag="move"):
    """Without acts, it is `halt`."""

    phase: str = MOVEMENT
    acts: tuple[Act, ...] = ()
    routes: dict[str, tuple[Act, ...]] = {}
    """For each unit, the acts with every gap filled as the receipt showed it."""


class MarchOrder(_Manoeuvre, frozen=True, kw_only=True, tag="march"):
    phase: str = MOVEMENT
    march: March
    enter: Hex | None = None
    lasting: bool = True
    """False for `move` given to a formation, which is a march of one turn."""


class Charge(_Manoeuvre, frozen=True, kw_only=True, tag="charge"):
    phase: str = CHARGE
    target: Target
    via: tuple[Hex, ...] = ()


class Fire(UnitOrder, frozen=True, kw_only=True, tag="fire"):
    """Without targets, each unit takes the best that it has."""

    phase: str = OFFENSIVE_FIRE
    targets: tuple[Target, ...] = ()


class Assault(UnitOrder, frozen=True, kw_only=True, tag="assault"):
    """Without a target, each unit assaults the hex that it fired at, or else one in front, flanks first."""

    phase: str = MELEE
    target: Target | None = None


ORDERS: tuple[type[UnitOrder], ...] = (Move, MarchOrder, Charge, Fire, Assault)


def deeds(order: UnitOrder) -> Iterator[str]:
    """What an order uses up of a unit's turn (one-order)."""
    match order:
        case Move(acts=acts) if acts:
            kinds = {Go: "move", Enter: "move", Form: "form", Face: "face"}
            yield from dict.fromkeys(kinds[type(act)] for act in acts)
        case Move() | MarchOrder():
            yield "move"
        case _:
            yield str(order.__struct_config__.tag)
