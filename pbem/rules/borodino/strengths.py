"""What charges, squares and long range do to strengths (gibson-1, gibson-1.4, gibson-1.5, gibson-c1)."""

from pbem.board.hexes import Hex
from pbem.rules.borodino.corrections import GUNS_ON_SQUARE
from pbem.rules.borodino.position import Charge, Field
from pbem.rules.common.hex.counters import Arm
from pbem.rules.common.odds_table.combat.odds import Odds
from pbem.rules.common.odds_table.model.events import Share
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.units import Unit


class ChargeAttack(Attack, frozen=True):
    """The attack of cavalry that has charged."""


def charge_attack(field: Field, charge: Charge) -> ChargeAttack:
    """The attack in which a charge that has been ridden is fought."""
    return ChargeAttack(tuple(field.named(charge.chargers)), (charge.target,), charge.wishes)


class Strengths(Odds):
    field: Field

    def __init__(self, field: Field, square: bool | None = None) -> None:
        """`square` supposes how charged infantry will stand, before it has thrown."""
        super().__init__(field)
        self._square = square

    def attacker(self, unit: Unit, attack: Attack) -> Share:
        field, tables = self.field, self.field.tables
        share = Share((unit.id,), unit.strength, unit.strength)
        if isinstance(attack, ChargeAttack):
            share = share.times(tables.charges.factor, "charging", "gibson-1")
        elif min(field.grid.distance(unit.hex, name) for name in attack.targets) > tables.combat.gun_range:
            share = share.times(tables.long_range.factor, "long range", "gibson-c1")
        return self.crossing(share, unit, attack)

    def defender(self, name: Hex, attack: Attack) -> Share:
        share, charge = super().defender(name, attack), self.field.charge_on(name)
        unit = self.field.troops(name)[0]
        if not charge or unit.arm is not Arm.INFANTRY:
            return share
        up = unit.side in self.field.tables.charges.round_up
        if not (charge.square if self._square is None else self._square):
            return share.times("1/2", "in line", "gibson-1.5", up) if isinstance(attack, ChargeAttack) else share
        if isinstance(attack, ChargeAttack):
            return share.times(2, "in square", "gibson-1.4")
        arms = {each.arm for each in attack.units}
        under_fire = Arm.ARTILLERY in arms if self.field.play.applies(GUNS_ON_SQUARE) else arms == {Arm.ARTILLERY}
        if Arm.INFANTRY in arms or under_fire:
            return share.times("1/2", "in square", "gibson-1.4", up and Arm.INFANTRY in arms)
        return share


def square_needs(field: Field, infantry: Unit) -> int:
    """The least die that forms a square (gibson-1.3)."""
    figures = field.tables.charges
    return figures.square_weak if infantry.strength <= figures.weak else figures.square_strong
