"""Retiring and routing (morale-check, retreat-path)."""

from functools import partial

from pbem.board.hexes import Hex
from pbem.board.retreats import Footing, Retreat, RetreatSearch
from pbem.rules.great_redoubt.model.events import Gait
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.units import Formation, State, Unit


def _retreat_path(field: Field, unit: Unit, routs: bool, threat: Hex | None) -> Retreat | None:
    """The path of a unit that retires or routs; None if it has none (retreat-path)."""
    grid, figures = field.grid, field.tables.morale
    foes = partial(field.menaces, unit.hex, unit.side)
    wishes = (field.standing_order(unit, "retreat") or "").split()[-1:]
    homes = wishes or field.setting.map.depots.get(unit.side, [])

    def entering(here: Hex, _: int, there: Hex) -> Footing | None:
        items = field.ground.step(here, there, False)
        if items is None or field.foes(there, unit.side):
            return None
        shunned = field.in_zone(there, unit.side) or field.is_forbidden(unit, there)
        return Footing(sum(cost for _, cost in items), bool(field.troops(there, unit.side)), shunned)

    def from_home(name: Hex) -> int:
        return min((grid.distance(name, home) for home in homes), default=0)

    def contacts(name: Hex) -> int:
        return len({foe.hex for foe in field.foes_beside(name, unit.side) if not foe.routed})

    source, wish = grid.point(threat) if threat else None, next(iter(wishes), None)
    search = RetreatSearch(grid, unit.hex, foes, source, entering, lambda name: not field.rival(unit, name), 1, wish)
    return search.withdraw(figures.rout, from_home) if routs else search.withdraw(figures.retire, contacts)


def give_way(field: Field, unit: Unit, margin: int, threat: Hex | None) -> list[Hex]:
    """Retire or rout a unit, as a check failed by this margin demands, and return the path of a rout."""
    origin, routs = unit.hex, margin > field.tables.morale.retire_margin
    path = _retreat_path(field, unit, routs, threat)
    unit.march = None
    unit.order = State.ROUTED if routs else unit.order
    if unit.is_guns or routs or unit.formation is Formation.SQUARE:
        unit.formation = Formation.LIMBERED if unit.is_guns else Formation.COLUMN
    if path and path.hexes:
        field.displace(unit, path.hexes, Gait.ROUT if routs else Gait.RETIRE, "morale-check")
    if path is None or path.off_map:
        field.remove(unit, "retreat-path")
    else:
        settle(field, unit, origin)
    return path.hexes if path and routs else []


def settle(field: Field, unit: Unit, origin: Hex) -> None:
    """Finish a move that a unit was forced or drawn into: its leaders follow, or it is lost (gr-flank-hexes)."""
    if field.is_forbidden(unit, unit.hex):
        field.remove(unit, "gr-flank-hexes")
    elif not field.troops(origin, unit.side):
        for leader in field.leaders(origin, unit.side):
            field.displace(leader, [unit.hex], Gait.ESCORT, "retreat-path")
