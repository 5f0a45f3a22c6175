"""Lost units that come back at night (reorganisation)."""

from pbem.board.hexes import Hex
from pbem.engine.events import Audience
from pbem.engine.refusals import Refusal
from pbem.rules.campaign_1806 import refusals as no
from pbem.rules.campaign_1806.events import Reorganised
from pbem.rules.campaign_1806.position import Field, Unit
from pbem.rules.common.odds_table.model.units import Fate


def may_return(unit: Unit) -> bool:
    return unit.fate is Fate.LOST and bool(unit.strength and unit.command) and not unit.reorganised


def reorganise(field: Field) -> None:
    """Bring back the side's lost units at half strength, each by an officer of its corps who is safe."""
    for unit in field.position.units:
        if unit.side == field.side and may_return(unit) and field.standing_order(unit, "reorganise") != "never":
            try:
                _bring_back(field, unit, _rallying_point(field, unit))
            except Refusal as refusal:
                if field.explains:
                    field.play.lapse(f"{unit.name} reorganise", [unit.id], refusal)


def _bring_back(field: Field, unit: Unit, at: Hex) -> None:
    half, own = max(unit.strength // 2, 1), Audience(sides=(unit.side,))
    unit.shed, unit.strength = unit.strength - half, half
    unit.fate, unit.reorganised, unit.revealed = None, True, False
    field.put(unit, at)
    field.emit(Reorganised(rule="reorganisation", audience=own, unit=unit.id, at=at, strength=half))


def _rallying_point(field: Field, unit: Unit) -> Hex:
    """The hex in which a unit returns. It raises a `Refusal` that says why, if there is none."""
    foes, distance = field.on_map(field.setting.opponent(unit.side)), field.tables.command.reorganise_distance

    def is_safe(name: Hex) -> bool:
        return all(field.grid.distance(name, foe.hex) > distance for foe in foes)

    officers = [other for other in field.on_map(unit.side) if other.is_leader and other.command == unit.command]
    if not officers:
        raise no.NO_RALLY(unit=unit.name)
    safe = [officer for officer in officers if is_safe(officer.hex)]
    if not safe:
        raise no.RALLY_UNSAFE(officer=officers[0].name, distance=distance)
    for officer in safe:
        for name in (officer.hex, *field.ground.ways(officer.hex, unit.arm, unit.side)):
            if is_safe(name) and field.has_room(name, unit):
                return name
    raise no.RALLY_FULL(officer=safe[0].name)
