"""What is drawn over one commander's map: the enemy's zones, and his own attacks and charges."""

from pbem.engine.scene import Intentions
from pbem.rules.borodino.combat import BorodinoAttacks
from pbem.rules.borodino.position import Field
from pbem.rules.borodino.strengths import ChargeAttack, Strengths, charge_attack
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.overlays import intentions_of, planned, threats

__all__ = ["intentions", "threats"]


def intentions(field: Field) -> Intentions:
    def odds(attack: Attack) -> str:
        """The column; or both, if it hangs on whether the defender forms square."""
        charge = field.charge_on(attack.targets[0])
        may_form = charge and charge.chargers and not charge.met and field.troops(charge.target)[0].is_infantry
        columns = (Strengths(field, square).reckon(attack).odds for square in ((False, True) if may_form else (None,)))
        either = " or ".join(dict.fromkeys(columns))
        return f"charge {either}" if isinstance(attack, ChargeAttack) else either

    charges = [charge_attack(field, charge) for charge in field.position.charges if charge.chargers]
    return intentions_of(field, [*charges, *planned(BorodinoAttacks(field))], odds)
