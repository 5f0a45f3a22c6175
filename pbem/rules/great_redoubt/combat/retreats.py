"""Retiring and routing (morale-check, retreat-path)."""

from functools import partial

from pbem.board.hexes import Hex
from pbem.board.retreats import SEEKING_ROOM, Footing, Retreat, RetreatSearch
from pbem.rules.common.drill.encirclement import shut_in
from pbem.rules.great_redoubt.corrections import ROUT_PRIORITY
from pbem.rules.great_redoubt.model.events import Gait, Removed
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.units import Formation, State, Unit


def _wished_for(field: Field, unit: Unit) -> Hex | None:
    """The hex of the unit's `retreat toward` order, if it has one."""
    wish = field.standing_order(unit, "retreat")
    return wish.split()[-1] if wish else None


def _search(field: Field, unit: Unit, threat: Hex | None) -> RetreatSearch:
    """The search for a unit's paths away from a threat."""

    def entering(here: Hex, _: int, there: Hex) -> Footing | None:
        items = field.ground.step(here, there, False)
        if items is None or field.foes(there, unit.side):
            return None
        cost, friends = sum(cost for _, cost in items), bool(field.troops(there, unit.side))
        return Footing(cost, friends, field.in_zone(there, unit.side), field.is_forbidden(unit, there))

    def has_room(name: Hex) -> bool:
        return not field.rival(unit, name)

    foes, source = partial(field.menaces, unit.hex, unit.side), field.grid.point(threat) if threat else None
    wish, lenient = _wished_for(field, unit), field.play.applies(ROUT_PRIORITY)
    return RetreatSearch(field.grid, unit.hex, foes, source, entering, has_room, 1, wish, lenient)


def _retreat_path(field: Field, unit: Unit, routs: bool, threat: Hex | None) -> Retreat | None:
    """The path of a unit that retires or routs; None if it has none (retreat-path)."""
    grid, figures, wish = field.grid, field.tables.morale, _wished_for(field, unit)
    homes = [wish] if wish else field.setting.map.depots.get(unit.side, [])

    def from_home(name: Hex) -> int:
        return min((grid.distance(name, home) for home in homes), default=0)

    def contacts(name: Hex) -> int:
        return len({foe.hex for foe in field.foes_beside(name, unit.side) if not foe.routed})

    search = _search(field, unit, threat)
    return search.withdraw(figures.rout, from_home) if routs else search.withdraw(figures.retire, contacts)


def give_way(field: Field, unit: Unit, margin: int, threat: Hex | None) -> list[Hex]:
    """Retire or rout a unit, as a check failed by this margin demands, and return the path of a rout."""
    origin, routs = unit.hex, margin > field.tables.morale.retire_margin
    path = _retreat_path(field, unit, routs, threat)
    field.break_off_march(unit, "it has had to give way")
    unit.order = State.ROUTED if routs else unit.order
    if unit.is_guns or routs or unit.formation is Formation.SQUARE:
        unit.formation = Formation.LIMBERED if unit.is_guns else Formation.COLUMN
    if path and path.hexes:
        field.displace(unit, path.hexes, Gait.ROUT if routs else Gait.RETIRE, "morale-check")
    if path is None or path.off_map:
        _lose(field, unit, fled=path is not None)
    else:
        settle(field, unit, origin)
    return path.hexes if path and routs else []


def _lose(field: Field, unit: Unit, fled: bool) -> None:
    """Take out of play a unit that has left the map, or else has no path, and tell which."""
    if not field.play.applies(ROUT_PRIORITY):
        field.remove(unit, "retreat-path")
        return
    barred_by = None
    if not fled:
        barriers = _search(field, unit, None).barriers(field.tables.morale.rout + SEEKING_ROOM)
        barred_by = shut_in(field, unit, barriers, lambda name: field.zone_holders(name, unit.side))
    field.emit(Removed(rule="retreat-path", unit=unit.id, fate=field.take_off(unit), shut_in=barred_by, fled=fled))


def settle(field: Field, unit: Unit, origin: Hex) -> None:
    """Finish a move that a unit was forced or drawn into: its leaders follow, or it is lost (gr-flank-hexes)."""
    if field.is_forbidden(unit, unit.hex):
        field.remove(unit, "gr-flank-hexes")
    elif not field.troops(origin, unit.side):
        for leader in field.leaders(origin, unit.side):
            field.displace(leader, [unit.hex], Gait.ESCORT, "retreat-path")
