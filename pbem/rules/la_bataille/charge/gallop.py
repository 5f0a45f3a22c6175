"""A charge under way: the carrés that form before it, and what its target does at contact."""

from collections.abc import Sequence
from functools import partial

from pbem.board.hexes import Hex
from pbem.engine.refusals import Refusal
from pbem.rules.common.hex.counters import ids
from pbem.rules.la_bataille.charge import carre
from pbem.rules.la_bataille.charge.readiness import tire
from pbem.rules.la_bataille.charge.recall import recall_or_pursue
from pbem.rules.la_bataille.charge.routes import Charger, charge_allowance, is_straight
from pbem.rules.la_bataille.charge.skirmishers import scatter
from pbem.rules.la_bataille.corrections import LEADER_ONCE
from pbem.rules.la_bataille.formation.fronts import Aspect, aspect_to
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.events import Charged, Check, Closing, Countered, Gait, PulledUp
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Readiness, Unit
from pbem.rules.la_bataille.morale.checks import passes_check
from pbem.rules.la_bataille.movement.execution import Stride
from pbem.rules.la_bataille.movement.stacking import crowding
from pbem.rules.la_bataille.movement.stances import Stance


def set_off(field: Field, unit: Unit, target: Hex, end: Stance) -> list[Unit]:
    """Mark a charger, and return the leaders who ride with it."""
    unit.march, unit.fought = None, True
    unit.marks.done.append("charge")
    unit.marks.charging = target
    unit.marks.straight = is_straight(field, end.path())
    idle = (leader for leader in field.leaders_with(unit) if "charge" not in leader.marks.done)
    riders = [leader for leader in idle if leader.id not in field.moving]
    for leader in riders:
        leader.march = None
        if field.play.applies(LEADER_ONCE):
            leader.marks.done.append("charge")
    return riders


def pull_up(field: Field, unit: Unit, target: Hex) -> None:
    """End a charge short of the carré that its target has formed (choice-pull-up)."""
    field.emit(PulledUp(rule="choice-pull-up", unit=unit.id, at=unit.hex, target=target))
    unit.marks.charging, unit.marks.straight = None, False
    tire(field, unit, 1)


class _Changed(Exception):
    """The target has done something that the charger's route did not allow for."""


class Gallop:
    """One regiment's charge, as the infantry in its way reacts."""

    def __init__(
        self, field: Field, unit: Unit, target: Hex, end: Stance, rule: str, unless_square: bool = False
    ) -> None:
        self.field, self.unit, self.end, self.unless_square = field, unit, end, unless_square
        self.target = target
        """The hex that it rides at. That changes if a long line closes up out of it."""
        self.stride = Stride(field, unit, rule)
        self.declined: set[Hex] = set()
        self._quarry = field.foes(target, unit.side)[0]

    def run(self) -> None:
        """Ride the charge, or raise the `Refusal` that cuts it short."""
        field, unit, target = self.field, self.unit, self.target
        self.stride.riders = set_off(field, unit, target, self.end)
        defenders = ids(field.foes(target, unit.side))
        field.emit(Charged(rule=self.stride.rule, unit=unit.id, target=target, defenders=defenders))
        try:
            self._ride()
        except Refusal:
            unit.marks.charging = None
            raise
        finally:
            for leader in self.stride.riders:
                if leader.at and leader.at == unit.at:
                    field.displace(leader, [leader.at], Gait.ESCORT, "charge-move")

    def _ride(self) -> None:
        field, unit = self.field, self.unit
        if unit.wing and self._meets_carre():
            field.close_up(unit, Closing.CARRE)
        try:
            self._alarm()
            self.stride.walk(self.end, partial(charge_allowance, field, unit), self._alarm)
            if unit.at != self.target and self._meets_carre():
                self._enter_new_carre()
        except _Changed:
            if self.unless_square and self._meets_carre():
                pull_up(field, unit, self.target)
                return
            self.end = Charger(field, unit, self.target).route()
            unit.marks.charging = self.target
            unit.marks.straight = is_straight(field, [*unit.marks.trail, unit.hex, *self.end.path()][1:])
            self._ride()

    def _meets_carre(self) -> bool:
        return self.field.foes(self.target, self.unit.side)[0].in_carre

    def _alarm(self) -> None:
        """Let each stack of infantry that now sees the charge try for a carré (carre-roll)."""
        field, unit, target, quarry = self.field, self.unit, self.target, self._quarry
        post = quarry.at if quarry.wing else None
        while hexes := [name for name in carre.alarmed(field, unit, target) if name not in self.declined]:
            name, top = hexes[0], field.foes(hexes[0], unit.side)[0]
            wish, is_target = field.decide(top, "square", "always"), target in top.hexes
            if wish == "never" or (wish == "charged" and not is_target):
                self.declined.update(top.hexes)
                continue
            self.stride.report()
            if (routs := carre.try_carre(field, name, unit)) and is_target:
                if field.foes(target, unit.side):
                    continue  # its guns remain
                path = self.end.path()
                ahead = path[path.index(unit.hex) + 1 :] if unit.at in path else path
                recall_or_pursue(field, unit, [*ahead, target], routs)
        if not field.foes(target, unit.side) and post and quarry.at == post and not quarry.routed:
            self.target = post
            raise _Changed
        if not field.foes(target, unit.side) or unit.marks.charging is None:
            raise no.TARGET_LEFT(unit=unit.name, hex=target)
        if (self.unless_square or unit.wing) and self._meets_carre():
            raise _Changed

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
    routs = scatter(field, target, chargers[0])
    if field.foes(target, chargers[0].side):
        routs |= carre.stand(field, target, chargers)
    if routs or not field.foes(target, chargers[0].side):
        for unit in chargers:
            unit.marks.charging = None
            recall_or_pursue(field, unit, [target], routs)


def _react(field: Field, defender: Unit, chargers: Sequence[Unit]) -> None:
    """Let fresh cavalry that is charged from the front try to counter-charge (reaction-charge)."""
    met = [unit for unit in chargers if aspect_to(field.grid, defender, unit) is Aspect.FRONT]
    fit = defender.is_cavalry and not defender.routed and defender.readiness is Readiness.FRESH  # lb-32b
    if not (met and fit) or field.is_screen(defender) or field.decide(defender, "reaction", "on") != "on":
        return
    if passes_check(field, defender, Check.REACTION, "reaction-charge"):
        field.emit(Countered(rule="reaction-charge", unit=defender.id))
        defender.marks.countered = True
        for unit in met:
            unit.marks.straight = False
