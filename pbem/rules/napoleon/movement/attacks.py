"""How attacks begin when the moves are over: a battle, or an overrun (nap-stand, nap-overrun)."""

from pbem.rules.napoleon.model.events import Attacked
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.position import Battle
from pbem.rules.napoleon.retreat.routs import flee, wear


def begin_attacks(field: Field) -> None:
    """Start a battle in each town that has been attacked, and settle the overruns.

    Every attack is marked before any overrun, so that nobody retreats into another.
    """
    side, position = field.side, field.position
    towns = sorted({block.at for block in position.blocks if block.at and block.trail and field.foes(block.at, side)})
    for town in towns:
        approaches = sorted({block.trail[-2] for block in field.at(town, side) if len(block.trail) > 1})
        position.battles.append(Battle(town=town, attacker=side, approaches=approaches))
    for battle in list(position.battles):
        attackers, defenders = field.at(battle.town, side), field.foes(battle.town, side)
        overrun = len(defenders) <= field.tables.battle.overrun
        field.emit(
            Attacked(
                rule="nap-overrun" if overrun else "nap-stand",
                town=battle.town,
                side=side,
                attackers=len(attackers),
                defenders=len(defenders),
                approaches=tuple(battle.approaches),
                overrun=overrun,
            )
        )
        if overrun:
            wear(field, defenders, chased=any(block.is_cavalry for block in attackers))
            flee(field, battle, battle.defender)
        else:
            for block in attackers + defenders:
                block.fought_at = battle.town
