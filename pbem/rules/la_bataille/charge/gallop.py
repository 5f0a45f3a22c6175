"""A charge under way: the carrés that form before it, and what its target does at contact."""

from collections.abc import Sequence
from functools import partial

from pbem.board.hexes import Hex
from pbem.engine.refusals import Refusal
from pbem.rules.common.hex.counters import ids
from pbem.rules.la_bataille.charge import carre
from pbem.rules.la_bataille.charge.recall import recall_or_pursue
from pbem.rules.la_bataille.charge.routes import Charger, charge_allowance, is_straight
from pbem.rules.la_bataille.formation.fronts import faces
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.events import Charged, Check, Countered, Gait
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Readiness, Unit
from pbem.rules.la_bataille.morale.checks import passes_check
from pbem.rules.la_bataille.movement.execution import Stride
from pbem.rules.la_bataille.movement.stacking import crowding
from pbem.rules.la_bataille.movement.steps import Stance


def set_off(field: Field, unit: Unit, target: Hex, end: Stance) -> list[Unit]:
    """Mark a charger, and return the leaders who ride with it."""
    unit.march, unit.fought = None, True
    unit.marks.done.append("charge")
    unit.marks.charging = target
    unit.marks.straight = is_straight(field, end.path())
    riders = [leader for leader in field.leaders(unit.hex, unit.side) if leader.id not in field.moving]
    for leader in riders:
        leader.march = None
    return riders


class Gallop:
    """One regiment's charge, as the infantry in its way reacts."""

    def __init__(self, field: Field, unit: Unit, target: Hex, end: Stance, rule: str) -> None:
        self.field, self.unit, self.target, self.end = field, unit, target, end
        self.stride = Stride(field, unit, rule)
        self.declined: set[Hex] = set()

    def run(self) -> None:
        """Ride the charge, or raise the `Refusal` that cuts it short."""
        field, unit, target = self.field, self.unit, self.target
        self.stride.riders = set_off(field, unit, target, self.end)
        defenders = ids(field.foes(target, unit.side))
        field.emit(Charged(rule=self.stride.rule, unit=unit.id, target=target, defenders=defenders))
        budget = partial(charge_allowance, field, unit)
        try:
            self._alarm()
            self.stride.walk(self.end, budget, self._alarm)
            if unit.at != target and field.foes(target, unit.side)[0].in_carre:
                self._enter_new_carre()
        except Refusal:
            unit.marks.charging = None
            raise
        finally:
            for leader in self.stride.riders:
                if leader.at and leader.at == unit.at:
                    field.displace(leader, [leader.at], Gait.ESCORT, "charge-move")

    def _alarm(self) -> None:
        """Let each stack of infantry that now sees the charge try for a carré (carre-roll)."""
        field, unit, target = self.field, self.unit, self.target
        while hexes := [name for name in carre.alarmed(field, unit, target) if name not in self.declined]:
            name = hexes[0]
            wish = field.decide(field.foes(name, unit.side)[0], "square", "always")
            if wish == "never" or (wish == "charged" and name != target):
                self.declined.add(name)
                continue
            self.stride.report()
            if (routs := carre.try_carre(field, name, unit)) and name == target:
                if field.foes(target, unit.side):
                    continue  # its guns remain
                path = self.end.path()
                ahead = path[path.index(unit.hex) + 1 :] if unit.at in path else path
                recall_or_pursue(field, unit, [*ahead, target], routs)
        if not field.foes(target, unit.side) or unit.marks.charging is None:
            raise no.TARGET_LEFT(unit=unit.name, hex=target)

    def _enter_new_carre(self) -> None:
        """Ride on into a carré that formed during the charge, which costs nothing (lb-11d-cavalry)."""
        field, unit = self.field, self.unit
        charger = Charger(field, unit, self.target)
        start = charger.start()
        if refusal := crowding(field, unit, self.target, unit.formation):
            raise refusal
        edge = charger.edges(start)[field.grid.hexsides_toward(start.at, self.target)[0]]
        entered = charger.step(start, edge)
        unit.marks.straight = is_straight(field, [*self.end.path(), self.target])
        self.stride.walk(entered, lambda: entered.spent, lambda: None)


def make_contact(field: Field, chargers: Sequence[Unit], target: Hex) -> None:
    """Let the target counter-charge, or check that it stands, when the chargers have come up."""
    chargers = [unit for unit in chargers if unit.at and unit.marks.charging == target]
    if not chargers or not field.foes(target, chargers[0].side):
        return
    for defender in field.foes(target, chargers[0].side):
        _react(field, defender, chargers)
    if routs := carre.stand(field, target, chargers):
        for unit in chargers:
            unit.marks.charging = None
            recall_or_pursue(field, unit, [target], routs)


def _react(field: Field, defender: Unit, chargers: Sequence[Unit]) -> None:
    """Let fresh cavalry that is charged from the front try to counter-charge (reaction-charge)."""
    met = [unit for unit in chargers if faces(field.grid, defender, unit.hex)]
    fit = defender.is_cavalry and not defender.routed and defender.readiness is Readiness.FRESH  # lb-32b
    if not (met and fit) or field.decide(defender, "reaction", "on") != "on":
        return
    if passes_check(field, defender, Check.REACTION, "reaction-charge"):
        field.emit(Countered(rule="reaction-charge", unit=defender.id))
        defender.marks.countered = True
        for unit in met:
            unit.marks.straight = False
