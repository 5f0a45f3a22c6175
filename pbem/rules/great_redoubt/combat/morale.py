"""Hits and what follows from them: leaders fall, and units check, retire, rout and rally."""

from collections.abc import Sequence
from functools import partial

from pbem.board.hexes import Hex
from pbem.board.retreats import Footing, Retreat, RetreatSearch
from pbem.rules.great_redoubt.model.events import Checked, Gait, Hit, Rallied
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.options import LEADER_CASUALTIES
from pbem.rules.great_redoubt.model.units import Fate, Formation, State, Unit


def suffer(field: Field, unit: Unit, hits: int) -> None:
    """roster"""
    if not hits:
        return
    name = unit.hex
    unit.morale = max(unit.morale - hits, 0)
    field.emit(Hit(rule="roster", audience=field.told(unit), unit=unit.id, hits=hits, morale=unit.morale))
    if not unit.morale:
        field.remove(unit, "roster")
    for leader in field.leaders(name, unit.side) if LEADER_CASUALTIES in field.play.options else ():
        _endanger(field, leader)


def _endanger(field: Field, leader: Unit) -> None:
    """leaders, gr-wounded"""
    figures, name = field.tables.morale, leader.hex
    roll = field.roll("leader", 2)
    field.record("leaders", "falls", roll, leader)
    if roll < figures.leader_falls:
        return
    field.remove(leader, "leaders")
    leader.entry = name
    if leader.returns:
        turns = field.roll("leader")
        leader.due = field.play.place.turn + turns if turns <= figures.leader_returns else None
        field.record("gr-wounded", "returns", turns, leader, leader.due)


def failure(field: Field, unit: Unit, rule: str = "morale-check") -> int:
    """A morale check: by how much it is failed, or 0. A unit rallies on its starting morale."""
    bonus = max((leader.bonus for leader in field.leaders(unit.hex, unit.side)), default=0)
    roll, needs = field.roll("morale", 2), (unit.full if rule == "rally" else unit.morale) + bonus
    field.emit(
        Checked(rule=rule, audience=field.told(unit), unit=unit.id, roll=roll, needs=needs, passed=roll <= needs)
    )
    return max(roll - needs, 0)


def _retreat_path(field: Field, unit: Unit, routs: bool, threat: Hex | None) -> Retreat | None:
    """retreat-path"""
    grid, figures = field.grid, field.tables.morale
    foes = partial(field.menaces, unit.hex, unit.side)
    wishes = (field.standing(unit, "retreat") or "").split()[-1:]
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
    """Retire or rout, as a check failed by so much demands. Returns the path of a rout."""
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
    """After a unit has been forced or drawn from its hex: gr-flank-hexes, and its leaders."""
    if field.is_forbidden(unit, unit.hex):
        field.remove(unit, "gr-flank-hexes")
    elif not field.troops(origin, unit.side):
        for leader in field.leaders(origin, unit.side):
            field.displace(leader, [unit.hex], Gait.ESCORT, "retreat-path")


def refuge(field: Field, leader: Unit, name: Hex) -> Hex | None:
    """The nearest friendly troops, those of his own formation before others."""
    own = (unit.hex for unit in field.members.get(leader.command, ()) if unit.at and unit.is_troops)
    nearest = min(own, key=lambda there: field.grid.distance(there, name), default=None)
    return nearest or field.nearest_friend(name, leader.side)


def rally_phase(field: Field, _: Sequence[object]) -> None:
    for leader in (unit for unit in field.position.units if unit.side == field.side and unit.fate is Fate.FALLEN):
        back = leader.due is not None and leader.due <= field.play.place.turn
        if back and leader.entry and (name := refuge(field, leader, leader.entry)):
            leader.fate = leader.due = leader.entry = None
            field.displace(leader, [name], Gait.RETURN, "gr-wounded")
    for unit in field.on_map(field.side):
        if unit.routed and failure(field, unit, "rally"):
            give_way(field, unit, field.tables.morale.retire_margin + 1, None)
        elif unit.routed:
            unit.order = State.GOOD
            field.emit(Rallied(rule="rally", unit=unit.id))
