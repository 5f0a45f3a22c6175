"""Carrying out a planned move one deed at a time, under the enemy's opportunity fire."""

from collections.abc import Callable

from pbem.engine.modifiers import exact
from pbem.rules.common.drill.paths import history
from pbem.rules.la_bataille.fire.phases import opportunity_fire
from pbem.rules.la_bataille.formation.formations import CORNER_FACING
from pbem.rules.la_bataille.leaders.company import capture, overrun
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.events import Moved
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.ground import in_points
from pbem.rules.la_bataille.model.units import Formation, Unit
from pbem.rules.la_bataille.movement.limbering import limbers, must_limber
from pbem.rules.la_bataille.movement.stances import Deed, Stance
from pbem.rules.la_bataille.movement.zones import watchers


def make_deed(field: Field, unit: Unit, stance: Stance) -> None:
    """Put a unit as one deed of its move leaves it."""
    marks = unit.marks
    marks.began = marks.began or unit.formation
    if stance.deed is Deed.STEP:
        if unit.at:
            marks.trail.append(unit.at)
        unit.arrives = unit.entry = None
    field.put(unit, stance.at, stance.wing)
    unit.facing, unit.formation = stance.facing, stance.formation
    marks.spent, marks.halted = stance.spent, stance.halted


def pretend(field: Field, unit: Unit, end: Stance) -> None:
    """Make a planned move as a rehearsal does: nobody fires, and nothing is recorded."""
    for stance in history(end):
        make_deed(field, unit, stance)


class Stride:
    """One unit's move in earnest. It is reported in stretches, so that events read in their true order."""

    def __init__(self, field: Field, unit: Unit, rule: str) -> None:
        self.field = field
        self.unit = unit
        self.rule = rule
        self.riders: list[Unit] = []
        self._unreported: list[Stance] = []

    def report(self) -> None:
        """Make the event for the stretch since the last one."""
        if not self._unreported:
            return
        start, end = self._unreported[0].before, self._unreported[-1]
        assert start
        dragged = any(each.is_drag for each in self._unreported)
        self.field.emit(
            Moved(
                rule="premier-drag" if dragged else self.rule,
                unit=self.unit.id,
                side=self.unit.side,
                origin=start.at or None,
                path=tuple(stance.at for stance in self._unreported if stance.before and stance.at != stance.before.at),
                formation=end.formation,
                changed=end.formation is not start.formation,
                facing=end.facing,
                charging=self.unit.marks.charging,
                cost=exact(in_points(end.spent - start.spent)),
                wing=end.wing or None,
                closed=bool(start.wing and not end.wing),
                wheeled=bool(end.wing) and all(each.deed is Deed.TURN for each in self._unreported),
            )
        )
        self._unreported = []

    def walk(self, end: Stance, allowance: Callable[[], int], after_step: Callable[[], None]) -> None:
        """Go as planned, or raise the `Refusal` that cut the move short. `after_step` may raise one too."""
        try:
            for stance in history(end):
                self._deed(stance, allowance)
                if stance.deed is Deed.STEP:
                    after_step()
        finally:
            self.report()

    def _deed(self, stance: Stance, allowance: Callable[[], int]) -> None:
        field, unit = self.field, self.unit
        foes = field.foes(stance.at, unit.side) if stance.deed is Deed.STEP else []
        if foes and not foes[0].in_carre:
            raise no.ENEMY_HEX(unit=unit.name, hex=stance.at)
        if stance.wing and field.foes(stance.wing, unit.side):
            raise no.ENEMY_HEX(unit=unit.name, hex=stance.wing)
        self._must_be_able(stance, allowance)
        if unit.at and not unit.is_leader:
            # A carré that is entered fires once, on entry, and not also for the hex that was left (lb-11d).
            drawn = (foe for name in unit.hexes for foe in watchers(field, name, unit.side, name not in stance.hexes))
            self._draw_fire([foe for foe in dict.fromkeys(drawn) if foe not in foes])
            self._must_be_able(stance, allowance)
        if field.premier and limbers(stance):
            self.report()
            must_limber(field, field.premier, unit, stance)
        make_deed(field, unit, stance)
        for leader in self.riders:
            if leader.at:
                field.put(leader, stance.at)
        self._unreported.append(stance)
        if captives := overrun(field, unit, stance.hexes):
            self.report()
            capture(field, captives)
        self._draw_fire(foes)

    def _must_be_able(self, stance: Stance, allowance: Callable[[], int]) -> None:
        """Raise a `Refusal` if what the unit has suffered on the way rules out a deed that was planned."""
        field, unit = self.field, self.unit
        in_order = stance.formation is Formation.CARRE
        if field.premier and stance.deed is Deed.CHANGE and not field.ground.is_rough(stance.at):
            in_order = in_order or stance.formation in CORNER_FACING
        if unit.disordered and (stance.spent > allowance() or in_order):
            raise no.SHAKEN(unit=unit.name)
        if stance.wing and not field.may_stand_in_two(unit, stance.formation):
            raise no.DRIVEN_OFF(unit=unit.name)

    def _draw_fire(self, firers: list[Unit]) -> None:
        """Let these enemies fire at the unit, and raise a `Refusal` if that stops it."""
        unit = self.unit
        if not any(map(self.field.has_fire, firers)):
            return
        self.report()
        before = unit.hexes, unit.formation
        opportunity_fire(self.field, firers, unit)
        if unit.routed or (unit.hexes, unit.formation) != before:
            raise no.DRIVEN_OFF(unit=unit.name)
