"""A plan turned into one turn's orders: garrisons first, then assaults, the other moves, leaders and fire."""

from collections.abc import Iterator, Sequence

from pbem.board.hexes import Hex
from pbem.rules.common.drill.orders import MELEE, MOVEMENT, OFFENSIVE_FIRE
from pbem.rules.common.hex.plans import Task
from pbem.rules.great_redoubt.combat.fire import bears, range_of
from pbem.rules.great_redoubt.model.options import COMMAND_CONTROL
from pbem.rules.great_redoubt.model.units import Formation, State, Unit
from pbem.rules.great_redoubt.movement.routes import Planner
from pbem.rules.great_redoubt.players.assaults import Assaults, Attack, assault_worth
from pbem.rules.great_redoubt.players.odds import Stance, stance_of
from pbem.rules.great_redoubt.players.purposeful import leaders_amid_their_troops, spelled
from pbem.rules.great_redoubt.players.stances import Choice, Stances

_GUARD_WITHIN = 10
"""An objective needs a garrison if an enemy is within so many hexes."""
_CHANGE_OF_GARRISON = 0.5
"""What a relief must gain, to be worth the chance that it goes wrong."""
_GARRISON_MORALE = 0.3
"""What each point of a garrison's morale is worth, for the turns after the next."""
_INFANTRY_AS_GARRISON = 2.0
_LEADING_AN_ASSAULT = 1.0
_STAYING_IN_AN_ASSAULT = 5.0
"""How much a brigade needs a leader if it takes an assault's hits, and if defensive fire would surely drive it off."""
_LEADERS_RIDE = 5
"""A leader joins no brigade that is more hexes away than this."""


class Staff:
    """Writes one plan's lines. It moves the units on the field as it goes, so that its lines agree."""

    def __init__(self, stances: Stances, mine: Sequence[Unit]) -> None:
        self.stances, self.appraisal, self.field = stances, stances.appraisal, stances.field
        self.mine = mine
        self.idle = [unit for unit in mine if unit.at and unit.is_troops]
        """The troops that have yet to be given a stance."""
        self.moves: list[str] = []
        self.attacks: dict[Hex, Attack] = {}

    def lines(self, phases: Sequence[str]) -> list[str]:
        """The lines for these phases of the turn."""
        if MOVEMENT in phases:
            self._garrison_objectives()
        if MELEE in phases:
            self._plan_assaults()
        if MOVEMENT in phases:
            self._move_the_rest()
            self.moves += self._leaders()
        fire = list(self._fire()) if OFFENSIVE_FIRE in phases else []
        named = {name: ", ".join(unit.name for unit in each.units) for name, each in self.attacks.items()}
        return [*self.moves, *fire, *(f"{units} assault {name}" for name, units in named.items())]

    def _take(self, unit: Unit, stance: Stance) -> None:
        """Write a unit's move to a stance within its reach, and make it."""
        self.idle.remove(unit)
        planner, path = Planner(self.field, unit), self.appraisal.reach(unit).path_to(stance.at)
        way = planner.start
        if path and way.formation is not Formation.ALL_AROUND:
            way = planner.form(way, Formation.LIMBERED if unit.is_guns else Formation.COLUMN)
        for name in path:
            way = planner.step(way, self.field.grid.hexsides_toward(way.at, name)[0], name)
        way = planner.face(planner.form(way, stance.formation), stance.facing)
        if text := spelled(unit, way) or ("halt" if unit.march else ""):
            self.moves.append(f"{unit.name} {text}")
        self.field.put(unit, stance.at)
        unit.formation, unit.facing = stance.formation, stance.facing

    def _garrison_objectives(self) -> None:
        """Put a unit in each objective that is there for the taking, or that the enemy might walk into."""
        field, stakes = self.field, self.appraisal.stakes
        for name in sorted(stakes, key=lambda name: -stakes[name]):
            is_safe = name in self.appraisal.held and not field.foes_within(name, field.side, _GUARD_WITHIN)
            if is_safe or field.foes(name, field.side):
                continue
            if choices := {unit: self._as_garrison(unit, name) for unit in self.idle if self._may_garrison(unit, name)}:
                unit = max(choices, key=lambda unit: choices[unit].worth)
                if relieved := field.rival(unit, name):
                    self._take(relieved, self.stances.best(relieved, barred=stakes).stance)
                if unit.at == name or field.has_room(unit, name):
                    self._take(unit, choices[unit].stance)

    def _may_garrison(self, unit: Unit, name: Hex) -> bool:
        """Whether a unit can come to an objective, and leaves no other by it. Guns do so only in the last turn."""
        if unit.routed or name not in self.appraisal.reach(unit).costs:
            return False
        if unit.is_guns and self.appraisal.odds.turns_left > 1:
            return False
        rival = self.field.rival(unit, name)
        if unit.at != name and not (self.field.has_room(unit, name) or (rival and rival in self.idle)):
            return False
        return unit.at == name or unit.at not in self.appraisal.stakes or self.stances.plan.tasks[name] is Task.TAKE

    def _as_garrison(self, unit: Unit, name: Hex) -> Choice:
        worth, stance = self.stances.best_at(unit, name, self.appraisal.stakes[name])
        worth += _GARRISON_MORALE * unit.morale + (_INFANTRY_AS_GARRISON if unit.is_infantry else 0)
        return Choice(worth if unit.at == name else worth - _CHANGE_OF_GARRISON, stance)

    def _plan_assaults(self) -> None:
        exits = self.appraisal.threats.exits
        fronts = {near for foe in self.appraisal.threats.foes for _, near, _ in exits(foe.hex)}
        able = [unit for unit in self.idle if not (unit.is_guns or unit.routed)]
        near = [unit for unit in able if not fronts.isdisjoint(self.appraisal.reach(unit).costs)]
        for attack in Assaults(self.stances, {unit: self.stances.best(unit).worth for unit in near}).choose():
            self.attacks[attack.target] = attack
            for way in attack.approaches:
                self._take(way.unit, way.stance)

    def _move_the_rest(self) -> None:
        """Move the brigades, the foremost first; then the guns, to stand with them; then those that may not rally."""
        grid, goals = self.field.grid, self.stances.goals
        for unit in sorted(self.idle, key=lambda u: (u.routed, u.is_guns, grid.distance(u.hex, goals[u.id]))):
            self._take(unit, self.stances.best(unit).stance)

    def _leaders(self) -> Iterator[str]:
        """The lines that put the best leaders with the brigades whose steadiness matters most."""
        field = self.field
        troops = [unit for unit in self.mine if unit.at and unit.is_troops and not unit.routed]
        if COMMAND_CONTROL in field.play.options:
            yield from leaders_amid_their_troops(field, self.mine, troops)
            return
        needs = {unit: self._need_of_a_leader(unit) for unit in troops if not unit.is_guns}
        for leader in sorted((u for u in self.mine if u.is_leader and u.at), key=lambda leader: -leader.bonus):
            too_far = {unit: max(field.grid.distance(leader.hex, unit.hex) - _LEADERS_RIDE, 0) for unit in needs}
            if escort := min(needs, key=lambda unit: (too_far[unit], -needs[unit]), default=None):
                del needs[escort]
                if escort.id != leader.follows:
                    yield f"{leader.name} follow {escort.name}"

    def _need_of_a_leader(self, unit: Unit) -> float:
        stance, appraisal = stance_of(unit), self.appraisal
        need = appraisal.threats.danger(unit, stance).harm + appraisal.stakes.get(unit.hex, 0)
        for attack in self.attacks.values():
            if attack.units[0] is unit:
                need += _LEADING_AN_ASSAULT
            if unit in attack.units:
                need += _STAYING_IN_AN_ASSAULT * appraisal.driven_off(unit, stance)
        return need

    def _fire(self) -> Iterator[str]:
        """The lines that give each unit the target where its fire adds most. Those with least choice choose first."""
        field, odds = self.field, self.appraisal.odds
        shots: dict[Unit, dict[Hex, float]] = {}
        for unit in self.mine:
            if unit.at and unit.order is State.GOOD and not (unit.is_leader or unit.is_cavalry):
                hexes = dict.fromkeys(foe.hex for foe in field.foes_within(unit.hex, unit.side, range_of(field, unit)))
                tops = [field.foes(name, unit.side)[0] for name in hexes if bears(field, unit, name)]
                shots[unit] = {top.hex: odds.fire(unit, stance_of(unit), stance_of(top)) for top in tops}
        volleys: dict[Hex, list[Unit]] = {}
        for unit in sorted(shots, key=lambda unit: len(shots[unit])):
            gains = {}
            for name, factors in shots[unit].items():
                so_far = sum(shots[other][name] for other in volleys.get(name, ()))
                gains[name] = self._volley_worth(name, so_far + factors) - self._volley_worth(name, so_far)
            if gains and max(gains.values()) >= 0:
                volleys.setdefault(max(gains, key=gains.__getitem__), []).append(unit)
        for name, units in volleys.items():
            yield f"{', '.join(unit.name for unit in units)} fire {name}"

    def _volley_worth(self, name: Hex, factors: float) -> float:
        """The worth of so much fire at a hex, less that of the assault which it may rob of its target."""
        odds, foes = self.appraisal.odds, self.field.foes(name, self.field.side)
        shot = odds.shot(int(factors), odds.nerve(foes[0]))
        if name not in self.attacks or len(foes) > 1:
            return shot.harm
        ways = self.attacks[name].approaches
        melee = assault_worth(self.appraisal, name, ways[0].unit, ways[0].stance.at, sum(way.factors for way in ways))
        return shot.harm - shot.dislodges * max(melee, 0)
