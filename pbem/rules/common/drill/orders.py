"""Orders to move, form, fire and assault, as parsed. A formation is named as its rule set names it."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

from pbem.board.hexes import Hex
from pbem.engine.orders import UnitOrder

CHARGE = "charge"
MOVEMENT = "movement"
DEFENSIVE_FIRE = "defensive-fire"
OFFENSIVE_FIRE = "offensive-fire"
MELEE = "melee"
Hour = Annotated[int, Meta(ge=1, le=12)]
Side = Literal["right", "left"]


class _Part(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class _Act(_Part, frozen=True, kw_only=True, tag_field="act"):
    pass


class Go(_Act, frozen=True, kw_only=True, tag="move"):
    """One hex of a path."""

    to: Hex
    routed: bool = False
    """Whether to go by the cheapest way, even if the hex is a neighbour."""
    dragged: bool = False
    """Whether it is only for guns that stay unlimbered."""


class Form(_Act, frozen=True, kw_only=True, tag="form"):
    """A change of formation, with the facing to take in it."""

    formation: str
    facing: Hour | None = None


class Face(_Act, frozen=True, kw_only=True, tag="face"):
    """A turn to a clock hour, or toward a hex."""

    facing: Hour | None = None
    toward: Hex | None = None
    pivot: Hex | None = None
    """The hex on which a unit that stands in two is to wheel."""


class Extend(_Act, frozen=True, kw_only=True, tag="extend"):
    """A line's taking a second hex on one side; or with no side, its closing into one."""

    side: Side | None = None


class Enter(_Act, frozen=True, kw_only=True, tag="enter"):
    """An arrival's step onto the map: at a chosen hex, or else at its entry."""

    at: Hex | None = None


class Destroy(_Act, frozen=True, kw_only=True, tag="destroy"):
    """The demolition of the bridge at a hexside."""

    hexside: tuple[Hex, Hex]


Act = Go | Form | Face | Extend | Enter | Destroy


class Target(_Part, frozen=True, kw_only=True):
    """What an attack is aimed at: a hex, or whichever hex an enemy unit is in when the order runs."""

    at: Hex | None = None
    unit: str | None = None


class March(_Part, frozen=True, kw_only=True):
    """Where a marching unit is bound, and how it is to go. It is kept with the unit from turn to turn."""

    goals: Annotated[tuple[Hex, ...], Meta(min_length=1)]
    formation: str | None = None
    deploy: str | None = None
    """The formation to take on arrival; `facing` is the facing to take then, and `extend` the side for a wing."""
    facing: Hour | None = None
    extend: Side | None = None
    safely: bool = False
    """Whether it keeps out of enemy zones and the fire of known guns."""


class Manoeuvre(UnitOrder, frozen=True, kw_only=True):
    """An order that is a unit's move for the turn."""

    phase: str = MOVEMENT

    @property
    def slot(self) -> str:
        return MOVEMENT

    @property
    def uses(self) -> tuple[str, ...]:
        return ("move", "form", "face") if isinstance(self, Charge) else tuple(deeds(self))


class Move(Manoeuvre, frozen=True, kw_only=True, tag="move"):
    """An order to make these acts in turn. With no acts it is `halt`."""

    acts: tuple[Act, ...] = ()
    routes: dict[str, tuple[Act, ...]] = {}
    """For each unit, the acts with every gap filled as the receipt showed it."""


class MarchOrder(Manoeuvre, frozen=True, kw_only=True, tag="march"):
    """An order to set out on a march."""

    march: March
    enter: Hex | None = None
    lasting: bool = True
    """False for `move` given to a formation, which is a march of one turn."""


class Follow(Manoeuvre, frozen=True, kw_only=True, tag="follow"):
    """An order to a leader to keep with a unit from now on."""

    escort: str


class Charge(Manoeuvre, frozen=True, kw_only=True, tag="charge"):
    """An order to ride at a target, by way of these hexes."""

    phase: str = CHARGE
    target: Target
    via: tuple[Hex, ...] = ()
    unless_square: bool = False
    """Whether to pull up if the target forms square."""


class Fire(UnitOrder, frozen=True, kw_only=True, tag="fire"):
    """An order to fire. With no targets, each unit takes the best that it has."""

    phase: str = OFFENSIVE_FIRE
    targets: tuple[Target, ...] = ()


class Assault(UnitOrder, frozen=True, kw_only=True, tag="assault"):
    """An order to assault. With no target, each unit takes the hex that it fired at, or else one in front."""

    phase: str = MELEE
    target: Target | None = None


def deeds(order: UnitOrder) -> Iterator[str]:
    """The deeds that an order uses up of a unit's turn."""
    match order:
        case Move(acts=acts) if acts:
            kinds = {Go: "move", Enter: "move", Form: "form", Face: "face", Extend: "extend", Destroy: "destroy"}
            yield from dict.fromkeys(kinds[type(act)] for act in acts)
        case Move() | MarchOrder() | Follow():
            yield "move"
        case _:
            yield str(order.__struct_config__.tag)
