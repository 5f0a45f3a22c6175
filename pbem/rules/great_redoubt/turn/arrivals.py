"""The entry phase: the flanking force (gr-flank-entry) and other arrivals (arrivals)."""

from collections.abc import Sequence

from pbem.board.hexes import Hex
from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Unordered
from pbem.engine.prose import listing
from pbem.rules.common.drill.compliance import each_obeying
from pbem.rules.great_redoubt.model import refusals as no
from pbem.rules.great_redoubt.model.events import Gait
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.orders import Arrive
from pbem.rules.great_redoubt.model.units import Unit


def _is_refused_as_an_arrival(field: Field, unit: Unit) -> bool:
    """Whether a refusal cites the rule of arrivals, rather than that of the flanking force."""
    return field.explains_in_full and not unit.flanking


def entry_hexes(field: Field, unit: Unit) -> list[Hex]:
    """Where a unit may come on this turn, the likeliest first."""
    flank = field.position.flank
    if unit.expected and unit.flanking and flank:
        if not flank.ready:
            raise no.NOT_READY()
        return field.tables.flank.hexes[flank.plan]
    if not (unit.expected and unit.entry) or (unit.arrives or 0) > field.play.place.turn:
        raise (no.NOT_DUE if _is_refused_as_an_arrival(field, unit) else no.NOT_WAITING)(unit=unit.name)
    return field.ground.edge_from(unit.entry)


def enter(field: Field, unit: Unit, chosen: Hex | None) -> str:
    """Bring a unit on at the chosen hex, or else the first with room, and return what a receipt says of it."""
    hexes = entry_hexes(field, unit)
    choices = hexes if unit.flanking else hexes[:1]
    if chosen and chosen not in choices:
        cause = no.WRONG_EDGE if _is_refused_as_an_arrival(field, unit) else no.BAD_ENTRY
        raise cause(unit=unit.name, hex=chosen, hexes=listing(choices, "or"))
    if chosen and field.foes(chosen, unit.side):
        raise no.ENEMY_HEX(unit=unit.name, hex=chosen)
    if chosen:
        field.must_have_room(unit, chosen)
    name = chosen or next((name for name in hexes if field.has_room(unit, name)), None)
    if name is None:
        raise (no.EDGE_FULL if _is_refused_as_an_arrival(field, unit) else no.NO_ROOM)(unit=unit.name)
    instead = f", since {hexes[0]} has no room" if not chosen and name != hexes[0] else ""
    field.displace(unit, [name], Gait.ENTER, "gr-flank-entry" if unit.flanking else "arrivals")
    unit.facing, unit.arrives, unit.entry = field.grid.hexsides_toward(name, field.grid.middle)[0], None, None
    return f"{unit.name} enters at {name}{instead}."


def obey_entry(field: Field, order: Arrive) -> list[str]:
    """Bring an order's units on, and return the notes for a receipt."""
    return each_obeying(field, order, lambda unit: enter(field, unit, order.at))


def _arrivals(field: Field, units: Sequence[Unit]) -> list[str]:
    """Bring on the arrivals that are due and have room, and return the notes. The flanking force waits for orders."""
    due = (u for u in units if u.expected and u.entry and not u.flanking and (u.arrives or 0) <= field.play.place.turn)
    return [enter(field, u, None) for u in due if any(field.has_room(u, name) for name in entry_hexes(field, u))]


def entry_phase(field: Field, _: Sequence[UnitOrder]) -> None:
    own = [unit for unit in field.position.units if unit.side == field.side]
    for unit in own:
        unit.moved = False
    _arrivals(field, own)


def rehearse_arrivals(field: Field, _: Sequence[UnitOrder]) -> Unordered:
    own, flank = field.named(field.play.reader.units), field.position.flank
    waiting = [unit.name for unit in own if unit.expected and unit.flanking and flank and flank.ready]
    notes = _arrivals(field, own)
    if waiting:
        notes.append(f"Still off the map: {listing(waiting)}.")
    return Unordered(notes)
