"""Vedettes and lone leaders, who fall back before the enemy (vedettes, leaders)."""

from collections.abc import Iterable, Sequence

from pbem.board.hexes import Hex
from pbem.rules.campaign_1806.position import Field
from pbem.rules.common.odds_table.combat.retreat import Retreat
from pbem.rules.common.odds_table.model.events import Gait
from pbem.rules.common.odds_table.model.units import Unit


def fall_back(field: Field, unit: Unit, foes: Sequence[Unit]) -> None:
    """Move a vedette or a leader one hex away from these enemies, by the rules of retreat."""
    Retreat(field, foes).of([unit], Gait.FALL_BACK, "leaders" if unit.is_leader and field.explains else "vedettes")


def withdraw_lone_leaders(field: Field, hexes: Iterable[Hex]) -> None:
    """Have the leaders in these hexes fall back, if an enemy touches them and no troops guard them."""
    for name in hexes:
        for leader in [unit for unit in field.stack(name) if unit.is_leader and not field.troops(name)]:
            if name in field.zones(leader.side):
                foes = [foe for at in field.foes_touching(name, leader.side) for foe in field.troops(at)]
                fall_back(field, leader, foes)
