"""What lies behind a refusal: who or what is in the hex that it names, and how a unit comes to be where it is.

A receipt always has this. A lapse is stored with its facts, so it has this only from version 2 (fix-true-causes).
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pbem.board.hexes import Hex
from pbem.engine.prose import listing
from pbem.engine.refusals import Cause, Facts, Refusal
from pbem.rules.la_bataille.corrections import TRUE_CAUSES
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import SIDES, Unit
from pbem.rules.la_bataille.movement.zones import zone_holders
from pbem.rules.la_bataille.wording.phrases import posture


def _way_here(field: Field, unit: Unit) -> str:
    """Which of its orders in this turn has put a unit of the moving side where it is; empty if none has."""
    if unit.side != field.side:
        return ""
    if "charge" in unit.marks.done and unit.marks.trail:
        return "charge"
    return "move" if unit.marks.spent and "charge" not in unit.marks.done else ""


def _occupant(field: Field, unit: Unit, with_formation: bool = False) -> str:
    name = unit.name if unit.side == field.side else f"the enemy's {unit.name}"
    if with_formation:
        name += f" {posture(unit.formation)}"
    return f"{name}, whose {way} ends there" if (way := _way_here(field, unit)) else name


def _obstacle(field: Field, unit: Unit, facts: Facts) -> str:
    """What blocks a line of sight."""
    ground, name, target = field.ground, str(facts["blocker"]), str(facts["hex"])
    if ground.height(name) > max(ground.height(field.nearest_hex(unit, target)), ground.height(target)):
        return "It is higher than both ends of the line."
    if ground.effects(name).blocks_sight:
        return f"It is {ground.terrain(name)}."
    top = next(troops[0] for side in SIDES if (troops := field.troops(name, side)))
    return f"It holds {_occupant(field, top)}."


def _company(field: Field, unit: Unit | None, facts: Facts) -> str:
    """Which friends are in the hex."""
    others = [other for other in field.troops(str(facts["hex"]), field.side) if other is not unit]
    return f"It holds {'; and '.join(_occupant(field, other, True) for other in others)}." if others else ""


def _other_attackers(field: Field, unit: Unit, facts: Facts) -> str:
    name = str(facts["hex"])
    attacking = (other for other in field.on_map(field.side) if name in (other.at, other.marks.charging))
    names = [other.name for other in attacking if other is not unit]
    return f"It is already attacked by {listing(names)}." if names else ""


def _own_move(field: Field, unit: Unit, _: Facts) -> str:
    """That the unit is judged from another hex than the one where the map shows it."""
    if not unit.at or not (way := _way_here(field, unit)) or not unit.marks.trail:
        return ""
    return f"That is after its {way} from {unit.marks.trail[0]} to {unit.at}."


def _above(field: Field, unit: Unit, _: Facts) -> str:
    stack = field.troops(unit.hex, unit.side)
    return f"Above it: {listing(other.name for other in stack[: stack.index(unit)])}."


def _entry(field: Field, unit: Unit, facts: Facts) -> str:
    name: Hex = str(facts["hex"])
    if not field.grid.on_edge(name):
        return "It is not on the edge of the map."
    if (distance := field.grid.distance(name, str(facts["entry"]))) > int(facts["spread"]):
        return f"It is {distance} hexes from its entry."
    if foes := field.foes(name, unit.side):
        return f"It holds {_occupant(field, foes[0])}."
    if holders := zone_holders(field, name, unit.side):
        return f"It is in the zone of {_occupant(field, holders[0])}."
    return f"It is {field.ground.terrain(name)}."


def _lost_shot(field: Field, unit: Unit, facts: Facts) -> str:
    if not field.foes(str(facts["hex"]), unit.side):
        return "The hex is now empty."
    return "Troops that it drove back now block the line of sight." if unit.at and not unit.routed else ""


def _lost_target(field: Field, unit: Unit, facts: Facts) -> str:
    foes = field.foes(str(facts["hex"]), unit.side)
    if foes and foes[0].in_carre:
        return "The enemy formed carre after it had come up, so it is not in his hex."
    return "" if foes else "The enemy has left it."


def _bridges(field: Field, unit: Unit, facts: Facts) -> str:
    by_road = unit.at and field.ground.costs_to(str(facts["hex"]), unit.arm, True).of(unit.at) is not None
    return 'There is one in road march: add "in road".' if by_road else "The ground bars every way."


_OF_THE_UNIT: dict[Cause, Callable[[Field, Unit, Facts], str]] = {
    no.NO_SIGHT: _obstacle,
    no.MIXED_ASSAULT: _other_attackers,
    no.CARRE_MASKED: _other_attackers,
    no.NOT_ON_TOP: _above,
    no.BAD_ENTRY: _entry,
    no.SHOT_LOST: _lost_shot,
    no.TARGET_LEFT: _lost_target,
    no.NO_WAY: _bridges,
    **dict.fromkeys((no.BEYOND_GUNS, no.BEYOND_MUSKETS, no.NOT_IN_FRONT, no.NOT_FACING, no.NOT_ADJACENT), _own_move),
}
_OF_A_STACK = (
    no.OVERSTACKED,
    no.CARRE_FULL,
    no.ONE_FORMATION,
    no.ONE_UNIT,
    no.ONE_BATTERY,
    no.CAVALRY_APART,
    no.CHARGE_FRIENDS,
)


def explained(field: Field, refusal: Refusal, unit: Unit | None = None) -> Refusal:
    """The refusal of an order to a unit, with its circumstances if it has any and may be given them."""
    if not (field.play.rehearsing or field.play.applies(TRUE_CAUSES)):
        return refusal
    circumstance = ""
    if refusal.cause in _OF_A_STACK:
        circumstance = _company(field, unit, refusal.facts)
    elif unit and refusal.cause in _OF_THE_UNIT:
        circumstance = _OF_THE_UNIT[refusal.cause](field, unit, refusal.facts)
    return refusal.because(circumstance) if circumstance else refusal


@contextmanager
def explaining(field: Field, unit: Unit) -> Iterator[None]:
    """Give its circumstances to any `Refusal` of this unit that the block raises."""
    try:
        yield
    except Refusal as refusal:
        raise explained(field, refusal, unit) from None
