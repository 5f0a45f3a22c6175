"""Finding the exact cause for which an order fails.

Each function returns a general cause where the field does not `explain`, since version 1 stores that one in a lapse.
"""

from collections.abc import Iterable, Mapping, Sequence

from pbem.board.hexes import Hex
from pbem.engine.prose import listing
from pbem.engine.refusals import Refusal
from pbem.rules.common.odds_table.model import refusals as no
from pbem.rules.common.odds_table.model.events import Gait
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.units import Fate, Unit, called


def off_map(field: Field, unit: Unit) -> Refusal:
    """Why a unit is not on the map."""
    if not field.explains:
        return no.GONE(unit=unit.name)
    if unit.fate is Fate.LOST:
        return no.LOST(unit=unit.name)
    return no.EXITED(unit=unit.name) if unit.fate else no.NOT_COME(unit=unit.name)


def holders(field: Field, units: Iterable[Unit]) -> str:
    """The names of the friends in a hex. A check marks those that are not there on the player's map."""
    if not field.play.rehearsing:
        return called(units)
    return ", ".join(u.name if u.at == field.started_at.get(u.id) else f"{u.name} (after its move)" for u in units)


def no_route(field: Field, unit: Unit, origin: Hex | None, goal: Hex) -> Refusal:
    """Why no way leads from a hex, or from off the map, to a goal."""
    if not field.explains:
        return no.NO_ROUTE(unit=unit.name, hex=goal)
    if bar := field.ground.bar(None, goal, unit.side):
        return no.CLOSED_GOAL(unit=unit.name, hex=goal, bar=bar)
    if not origin:
        return no.NO_ROUTE(unit=unit.name, hex=goal)
    if field.ground.costs_to(goal, unit).of(origin) is None:
        return no.NO_GROUND(unit=unit.name, hex=goal)
    return no.CUT_OFF(unit=unit.name, at=origin, hex=goal)


def no_target(field: Field, name: Hex) -> Refusal:
    """Why a hex cannot be attacked."""
    if field.is_hostile(name, field.side) and field.troops(name):
        return no.TARGET_SPENT(hex=name) if field.explains else no.ATTACKED_TWICE(hex=name)
    foes = (unit for unit in field.position.units if unit.side != field.side and unit.at != name)
    if field.explains and not field.stack(name) and any(field.started_at.get(foe.id) == name for foe in foes):
        return no.TARGET_GONE(hex=name)
    return no.NO_TARGET(hex=name)


def spent(field: Field, unit: Unit) -> Refusal:
    """Why a unit that is marked as having fought cannot attack."""
    if not field.explains or unit.id not in field.gave_ground:
        return no.SPENT(unit=unit.name)
    displaced = field.gave_ground[unit.id] is Gait.DISPLACED
    return no.DISPLACED(unit=unit.name) if displaced else no.THROWN_BACK(unit=unit.name)


def apart(field: Field, unit: Unit, name: Hex, targets: int) -> Refusal:
    """Why a unit does not touch a hex, which is one of so many targets."""
    mend = "Each attacker must touch every target." if targets > 1 else "Move it there first."
    if not field.explains:
        return no.NOT_TOUCHING(unit=unit.name, at=unit.hex, hex=name, mend=mend)
    if field.grid.distance(unit.hex, name) == 1:
        sides = field.ground.crossed(unit.hex, name) | field.ground.crossed(name, unit.hex)
        return no.PARTED(unit=unit.name, at=unit.hex, hex=name, hexside=next(k for k, s in sides.items() if s.barred))
    if unit.moved and unit.id not in field.gave_ground:
        return no.ENDS_APART(unit=unit.name, at=unit.hex, hex=name, mend=mend if targets > 1 else "")
    if targets == 1 and (enemy := field.zones(unit.side).get(unit.hex)):
        mend = f"It cannot leave the zone of the enemy at {enemy}."
    return no.NOT_TOUCHING(unit=unit.name, at=unit.hex, hex=name, mend=mend)


def engaged(field: Field, guns: Unit) -> Refusal:
    """Why guns in an enemy zone cannot bombard."""
    if not field.explains:
        return no.GUNS_ENGAGED(unit=guns.name)
    return no.GUNS_TOUCH(unit=guns.name, at=guns.hex, enemy=field.zones(guns.side)[guns.hex])


def nobody(field: Field, targets: Sequence[Hex], faults: Mapping[Unit, Refusal]) -> Refusal:
    """Why none of an order's units can attack, by the fault of the troops that are nearest."""
    if not (field.explains and faults):
        return no.NOBODY(hex=targets[0])
    nearest = min(faults, key=lambda u: (u.is_leader, not u.at, field.grid.distance(u.at or targets[0], targets[0])))
    return no.NONE_ABLE(hex=listing(targets), why=faults[nearest].reason)
