"""Orders to move, form, fire and assault, as parsed. A formation is named as its rule set names it."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct

from pbem.board.hexes import Hex
from pbem.engine.orders import UnitOrder

CHARGE = "charge"
MOVEMENT = "movement"
DEFENSIVE_FIRE = "defensive-fire"
OFFENSIVE_FIRE = "offensive-fire"
MELEE = "melee"
Hour = Annotated[int, Meta(ge=1, le=12)]


class _Part(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class _Act(_Part, frozen=True, kw_only=True, tag_field="act"):
    pass


class Go(_Act, frozen=True, kw_only=True, tag="move"):
    to: Hex
    routed: bool = False
    """By the cheapest way, even if the hex is a neighbour."""


class Form(_Act, frozen=True, kw_only=True, tag="form"):
    formation: str
    facing: Hour | None = None


class Face(_Act, frozen=True, kw_only=True, tag="face"):
    facing: Hour | None = None
    toward: Hex | None = None


class Enter(_Act, frozen=True, kw_only=True, tag="enter"):
    at: Hex | None = None


class Destroy(_Act, frozen=True, kw_only=True, tag="destroy"):
    hexside: tuple[Hex, Hex]


Act = Go | Form | Face | Enter | Destroy


class Target(_Part, frozen=True, kw_only=True):
    """A hex, or whichever hex an enemy unit is in when the order runs."""

    at: Hex | None = None
    unit: str | None = None


class March(_Part, frozen=True, kw_only=True):
    """An order that lasts from turn to turn."""

    goals: Annotated[tuple[Hex, ...], Meta(min_length=1)]
    formation: str | None = None
    deploy: str | None = None
    """The formation, and below the facing, to take on arrival."""
    facing: Hour | None = None


class Manoeuvre(UnitOrder, frozen=True, kw_only=True):
    phase: str = MOVEMENT

    @property
    def slot(self) -> str:
        return MOVEMENT

    @property
    def uses(self) -> tuple[str, ...]:
        return ("move", "form", "face") if isinstance(self, Charge) else tuple(deeds(self))


class Move(Manoeuvre, frozen=True, kw_only=True, tag="move"):
    """Without acts, it is `halt`."""

    acts: tuple[Act, ...] = ()
    routes: dict[str, tuple[Act, ...]] = {}
    """For each unit, the acts with every gap filled as the receipt showed it."""


class MarchOrder(Manoeuvre, frozen=True, kw_only=True, tag="march"):
    march: March
    enter: Hex | None = None
    lasting: bool = True
    """False for `move` given to a formation, which is a march of one turn."""


class Follow(Manoeuvre, frozen=True, kw_only=True, tag="follow"):
    """A leader keeps with a unit from now on."""

    escort: str


class Charge(Manoeuvre, frozen=True, kw_only=True, tag="charge"):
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


ORDERS: tuple[type[UnitOrder], ...] = (Move, MarchOrder, Follow, Charge, Fire, Assault)


def deeds(order: UnitOrder) -> Iterator[str]:
    """What an order uses up of a unit's turn."""
    match order:
        case Move(acts=acts) if acts:
            kinds = {Go: "move", Enter: "move", Form: "form", Face: "face", Destroy: "destroy"}
            yield from dict.fromkeys(kinds[type(act)] for act in acts)
        case Move() | MarchOrder() | Follow():
            yield "move"
        case _:
            yield str(order.__struct_config__.tag)


def ends_march(order: UnitOrder, unit: str) -> bool:
    """A new order ends a march, even one for a later phase; leave to fire at will does not."""
    if order.condition or (isinstance(order, Fire) and not order.targets):
        return False
    return unit not in order.unnamed or order.slot == MOVEMENT
