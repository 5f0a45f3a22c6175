"""Sending a force round the flank, and the roll for its coming (gr-flank-force, gr-flank-turn)."""

from pbem.engine.events import Audience
from pbem.engine.prose import listing
from pbem.rules.common.drill.compliance import each_obeying
from pbem.rules.common.hex.counters import ids
from pbem.rules.great_redoubt.model import refusals as no
from pbem.rules.great_redoubt.model.events import Flanked, FlankReady
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.options import FLANK_ATTACK
from pbem.rules.great_redoubt.model.orders import Flank
from pbem.rules.great_redoubt.model.position import FlankMarch
from pbem.rules.great_redoubt.model.units import FRENCH, Formation, Unit


def flank_corps(field: Field, unit: Unit) -> str:
    """The name of the corps with which a unit may join the flank attack; empty if it has none."""
    return next((name for name in field.chain(unit) if field.position.formations[name].flank), "")


def _send_round(field: Field, unit: Unit, order: Flank) -> str:
    """Take one unit off the map for the flank march, and return what a receipt says of it (gr-flank-force)."""
    position, corps, limit = field.position, flank_corps(field, unit), field.tables.flank.cavalry_corps
    if FLANK_ATTACK not in field.play.options or unit.side != FRENCH:
        raise no.NO_FLANK_ATTACK()
    if corps and not unit.at and field.explains_in_full:
        raise no.NOT_ON_HAND(unit=unit.name)
    if not (corps and unit.at):
        raise no.NOT_A_FLANKER(unit=unit.name)
    if position.flank and position.flank.plan != order.plan:
        raise no.ONE_PLAN(plan=position.flank.plan)
    reserve = sorted(name for name, body in position.formations.items() if body.flank == "cavalry")
    cavalry = [name for name in reserve if any(other.flanking for other in field.members[name])]
    if position.formations[corps].flank == "cavalry" and corps not in cavalry and len(cavalry) >= limit:
        raise no.TOO_MUCH_CAVALRY(limit=limit, corps=listing(cavalry))
    position.flank = position.flank or FlankMarch(plan=order.plan)
    field.put(unit, None)
    unit.flanking, unit.formation = True, Formation.LIMBERED if unit.is_guns else Formation.COLUMN
    return f"{unit.name} marches round the flank."


def obey_flank(field: Field, order: Flank) -> list[str]:
    """Send an order's units round the flank, and return the notes for a receipt."""
    return each_obeying(field, order, lambda unit: _send_round(field, unit, order))


def announce_flank_march(field: Field) -> None:
    """Tell of the flank march, if there is one, and roll for its turn (gr-flank-turn, gr-secret-entry)."""
    if flank := field.position.flank:
        flankers = ids(unit for unit in field.position.units if unit.flanking)
        field.emit(Flanked(rule="gr-flank-force", plan=flank.plan, units=flankers))
        roll = field.roll("entry", 2)
        flank.turn = roll + field.tables.flank.delay[flank.plan]
        field.record("gr-flank-turn", "entry", roll, turn=flank.turn)
        flank.ready = flank.turn <= field.play.place.turn


def come_up(field: Field, turn: int) -> None:
    """Make the flanking force ready to enter, if its turn has come (gr-flank-turn)."""
    flank = field.position.flank
    if flank and not flank.ready and (flank.turn or 0) <= turn:
        flank.ready = True
        audience = Audience(sides=(FRENCH,)) if field.setting.umpired else None
        hexes = tuple(field.tables.flank.hexes[flank.plan])
        field.emit(FlankReady(rule="gr-flank-turn", audience=audience, hexes=hexes))
