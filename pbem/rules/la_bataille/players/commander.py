"""One whole move of the general's: charges, garrisons, assaults, the other troops, leaders, and fire."""

from collections.abc import Iterator, Sequence

from pbem.board.hexes import Hex
from pbem.engine.refusals import passes
from pbem.rules.common.drill.orders import CHARGE, MELEE, MOVEMENT, OFFENSIVE_FIRE, Charge, Move, Target
from pbem.rules.common.drill.paths import history
from pbem.rules.common.hex.counters import Arm
from pbem.rules.la_bataille.charge.charges import rehearse_charge
from pbem.rules.la_bataille.fire.phases import best_targets
from pbem.rules.la_bataille.fire.volleys import fire_of, range_of
from pbem.rules.la_bataille.melee.assaults import reaches
from pbem.rules.la_bataille.model.units import Cohesion, Unit
from pbem.rules.la_bataille.movement.execution import pretend
from pbem.rules.la_bataille.movement.moves import must_be_free
from pbem.rules.la_bataille.movement.routes import last_legal
from pbem.rules.la_bataille.movement.stances import Stance
from pbem.rules.la_bataille.players.attacks import AssaultPlanner, assaults_in_place, best_charge
from pbem.rules.la_bataille.players.postings import Postings
from pbem.rules.la_bataille.players.purposeful import march_toward, spelled
from pbem.rules.la_bataille.players.survey import Chooser, Survey
from pbem.rules.la_bataille.turn import arrivals
from pbem.rules.la_bataille.turn.sequence import PHASE_NAMES

_MOVE_ORDER = (Arm.INFANTRY, Arm.ARTILLERY, Arm.CAVALRY)
_WITHIN_ASSAULT = 8
"""Infantry that is farther than this from the enemy is not asked to assault."""


class Commander:
    """Writes the lines for one plan, and plays each on the survey's field so that they agree."""

    def __init__(self, survey: Survey, units: Sequence[Unit], postings: Postings, daring: float) -> None:
        self.survey, self.field, self.dangers = survey, survey.field, survey.dangers
        self.units = units
        self.daring = daring
        self.chooser = Chooser(survey, postings, daring)
        self.phases = PHASE_NAMES[PHASE_NAMES.index(self.field.play.place.phase) :]
        self.unmoved: list[Unit] = []
        self.charged: set[Hex] = set()
        self.assaults: dict[Hex, list[Unit]] = {}

    def lines(self) -> list[str]:
        """The whole move. The field is left as it was."""
        with self.field.always_undone(self.units):
            return list(self._lines())

    def _lines(self) -> Iterator[str]:
        self.dangers.muster()
        if CHARGE in self.phases:
            yield from self._charges()
        if MOVEMENT in self.phases:
            self.unmoved = [unit for unit in self.units if self._can_move(unit)]
            yield from self._garrisons()
            yield from self._assaults()
            for unit in sorted((unit for unit in self.unmoved if unit.is_troops), key=self._precedence):
                yield from self._place(unit)
            for leader in sorted(self.unmoved, key=lambda leader: -leader.bonus):
                mover, start = self.survey.mover(leader), self.survey.start(leader)
                yield from self._move(leader, last_legal(mover, march_toward(mover, start, self._post_for(leader))))
        if MELEE in self.phases and MOVEMENT not in self.phases:
            self.assaults = assaults_in_place(self.survey, self.units)
        if OFFENSIVE_FIRE in self.phases:
            yield from self._fire()
        yield from (f"{', '.join(u.name for u in units)} assault {name}" for name, units in self.assaults.items())

    def _fire(self) -> Iterator[str]:
        """One line for each target. A unit fires at the hex that it is to assault, or else at its best."""
        committed = {unit: name for name, attackers in self.assaults.items() for unit in attackers}
        volleys: dict[Hex, list[Unit]] = {}
        for unit in (unit for unit in self.units if unit.at):
            if unit in committed:
                targets = [committed[unit]] if fire_of(self.field, unit, committed[unit]) else []
            else:
                targets = best_targets(self.field, unit, range_of(self.field, unit), volleys)
            if targets:
                volleys.setdefault(targets[0], []).append(unit)
        yield from (f"{', '.join(unit.name for unit in units)} fire {name}" for name, units in volleys.items())

    def _can_move(self, unit: Unit) -> bool:
        return passes(must_be_free, self.field, unit, Move()) and passes(self.survey.start, unit)

    def _precedence(self, unit: Unit) -> tuple[int, int]:
        return _MOVE_ORDER.index(unit.arm), self.field.grid.distance(unit.origin, self.chooser.goal(unit))

    def _charges(self) -> Iterator[str]:
        field = self.field
        for unit in (unit for unit in self.units if unit.is_cavalry and unit.at):
            if not self.chooser.is_garrison(unit) and (target := best_charge(self.survey, unit, self.charged)):
                self.charged.update(name for foe in field.foes(target, unit.side) for name in foe.hexes)
                riders = field.leaders_with(unit)
                rehearse_charge(field, Charge(units=(unit.id,), target=Target(at=target)))
                for leader in riders:
                    leader.marks.done.append("charge")
                wary = field.foes(target, unit.side)[0].is_infantry
                yield f"{unit.name} charge {target} unless square" if wary else f"{unit.name} charge {target}"

    def _garrisons(self) -> Iterator[str]:
        """Place each garrison. A unit that it relieves leaves first, and only if the relief can safely come."""
        garrisons = self.chooser.postings.garrisons
        for name, unit in zip(garrisons, self.field.named(garrisons.values()), strict=True):
            holders = [each for each in self.field.troops(name, unit.side) if each in self.unmoved and not each.is_guns]
            if holders and unit not in holders:
                ways = self.chooser.ways(unit).get(name, ()) if unit in self.unmoved else ()
                if any(not way.shots for way in ways):
                    for holder in holders:
                        yield from self._place(holder, barred=name)
                else:
                    unit = holders[0]
                    garrisons[name], self.chooser.postings.goals[unit.id] = unit.id, name
            if unit in self.unmoved:
                yield from self._place(unit)

    def _assaults(self) -> Iterator[str]:
        otherwise = {}
        for unit in self.unmoved:
            is_near = self.dangers.gap(self.survey.start(unit).at) <= _WITHIN_ASSAULT
            if unit.is_infantry and unit.order is Cohesion.GOOD and is_near and (end := self.chooser.best(unit)):
                otherwise[unit] = self.chooser.worth(unit, end)
        for assault in AssaultPlanner(self.chooser, otherwise, self.daring).assaults(self.charged):
            for unit, end in assault.attackers:
                yield from self._move(unit, end)
            if able := [unit for unit, _ in assault.attackers if reaches(self.field, unit, assault.target)]:
                self.assaults[assault.target] = able

    def _place(self, unit: Unit, barred: Hex | None = None) -> Iterator[str]:
        end = self.chooser.best(unit, barred)
        mover, start = self.survey.mover(unit), self.survey.start(unit)
        if end is None and unit.expected and passes(arrivals.nearest_room, mover, start):
            end = arrivals.nearest_room(mover, start)
        yield from self._move(unit, end or last_legal(mover, start))

    def _move(self, unit: Unit, end: Stance) -> Iterator[str]:
        if history(end):
            yield f"{unit.name} {spelled(self.field.grid, end)}"
        elif unit.march or unit.follows:
            yield f"{unit.name} halt"
        self.unmoved.remove(unit)
        pretend(self.field, unit, end)
        self.dangers.count(unit)

    def _post_for(self, leader: Unit) -> Hex:
        """The hex for a leader: with the troops that are likeliest to check morale, and have no other."""
        field, here = self.field, self.survey.start(leader).at
        attackers = [unit for units in self.assaults.values() for unit in units]

        def checks(unit: Unit) -> float:
            expected = 1 / (1 + self.dangers.gap(unit.hex))
            expected += 1 if unit in attackers or unit.order is not Cohesion.GOOD else 0
            return expected * (1 + 2 * self.survey.stakes.get(unit.hex, 0))

        def use(name: Hex) -> float:
            led = any(other is not leader and other not in self.unmoved for other in field.leaders(name, leader.side))
            distance = field.grid.distance(here, name)
            need = 0 if led else sum(map(checks, field.troops(name, leader.side)))
            return need / (1 + max(distance - leader.move / 2, 0) / 2) - distance / 100

        hexes = [unit.hex for unit in field.on_map(leader.side) if not field.foes(unit.hex, leader.side)]
        return max(dict.fromkeys(hexes), key=use, default=here)
