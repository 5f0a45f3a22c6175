"""Lost units that come back at night (reorganisation)."""

from pbem.board.hexes import Hex
from pbem.engine.events import Audience
from pbem.rules.campaign_1806.events import Reorganised
from pbem.rules.campaign_1806.position import Field, Unit
from pbem.rules.common.odds_table.model.units import Fate


def may_return(unit: Unit) -> bool:
    return unit.fate is Fate.LOST and bool(unit.strength and unit.command) and not unit.reorganised


def reorganise(field: Field) -> None:
    """Bring back the side's lost units at half strength, each by an officer of its corps who is safe."""
    own = Audience(sides=(field.side,))
    for unit in field.position.units:
        wanted = unit.side == field.side and may_return(unit) and field.standing_order(unit, "reorganise") != "never"
        if wanted and (at := _rallying_point(field, unit)):
            half = max(unit.strength // 2, 1)
            unit.shed, unit.strength = unit.strength - half, half
            unit.fate, unit.reorganised, unit.revealed = None, True, False
            field.put(unit, at)
            field.emit(Reorganised(rule="reorganisation", audience=own, unit=unit.id, at=at, strength=half))


def _rallying_point(field: Field, unit: Unit) -> Hex | None:
    foes = field.on_map(field.setting.opponent(unit.side))

    def is_safe(name: Hex) -> bool:
        return all(field.grid.distance(name, foe.hex) > field.tables.command.reorganise_distance for foe in foes)

    for officer in field.on_map(unit.side):
        if officer.is_leader and officer.command == unit.command and is_safe(officer.hex):
            for name in (officer.hex, *field.ground.ways(officer.hex, unit.arm, unit.side)):
                if is_safe(name) and field.has_room(name, unit):
                    return name
    return None
