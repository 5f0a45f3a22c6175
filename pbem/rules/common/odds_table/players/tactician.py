"""The general's move for one plan: the attacks, then the best place for every other unit, then the lines."""

from collections import Counter
from collections.abc import Mapping
from random import Random

from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.rules.common.hex.plans import Plan, Postings, Task
from pbem.rules.common.odds_table.model.ground import stretch
from pbem.rules.common.odds_table.model.orders import Wishes
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.tables import MP
from pbem.rules.common.odds_table.model.units import Unit, strength_of
from pbem.rules.common.odds_table.movement.marches import headquarters
from pbem.rules.common.odds_table.movement.routes import Mover, Trail
from pbem.rules.common.odds_table.players.assaults import Assaults
from pbem.rules.common.odds_table.players.deployment import Deployment
from pbem.rules.common.odds_table.players.staff import Staff
from pbem.rules.common.odds_table.players.survey import Survey

_PASSES = 2
"""How often each unit chooses its place. The second time, it knows where the others will be."""
_HASTE = 0.012
"""What a movement point toward its goal is worth, for each point of a unit's strength."""
_IMPATIENCE = 0.04
"""What is added to that by the last turn, for a unit that has more to do than to hold."""
_NEAR = 2
"""The movement points from an objective within which its defenders may stand."""
_ADVANCING = 1.5
"""By how many times an objective must outweigh the likely loss of a unit that advances into it."""
_NO_WAY = 99 * MP


class Tactician:
    """Writes one turn's lines. `hunting`: the side must beat the enemy's army. `leaving`: it must leave the map."""

    def __init__(self, survey: Survey, plan: Plan, stream: Random, hunting: bool, leaving: bool) -> None:
        self.survey, self.plan, self.stream, self.hunting = survey, plan, stream, hunting
        self.field = field = survey.field
        self.postings = _by_corps(survey, survey.outlook.postings(plan))
        self.exits = stretch(field.grid, field.setting.exits.get(field.side, [])) if leaving else []
        self.deployment = Deployment(field)
        self.assaults = Assaults(survey, self.deployment, caution=1 - 0.3 * plan.daring)

    def lines(self, staff: Staff) -> list[str]:
        """The whole move, as it is written by a staff that has done nothing yet."""
        survey = self.survey
        if not self.field.is_night:
            self.assaults.choose()
        free = [unit for unit in survey.troops if unit not in self.assaults.busy and survey.trails[unit]]
        free.sort(key=lambda unit: (unit.id not in self.postings.garrisons, unit.is_guns, -unit.strength))
        for _ in range(_PASSES):
            for unit in free:
                self._place(unit)
        self._write_moves(staff)
        for leader in (unit for unit in staff.units if unit.is_leader):
            _follow_troops(staff, leader)
        attacks = self._attacks(staff)
        staff.end_movement()
        for attack in staff.attacks.completed(attacks):
            strength = max((unit.strength for unit in staff.attacks.adjacent(attack)), default=0)
            advance = strength and any(self._is_worth_entering(name, strength) for name in attack.targets)
            staff.write(replace(attack, wishes=Wishes(advance=() if advance else None)))
        return staff.lines

    # Where to stand

    def _goal(self, unit: Unit) -> tuple[Hex | None, float, int]:
        """The hex that a unit makes for, its haste, and the cost from there that is near enough."""
        grid, goal = self.field.grid, self.postings.goals.get(unit.id)
        here = unit.at or next(iter(self.survey.trails[unit]))
        haste = (_HASTE + _IMPATIENCE * self.field.play.place.turn / self.field.setting.turns) * 2**self.plan.daring
        if unit.id in self.postings.garrisons:
            return goal, haste, 0
        if self.exits and unit.strength:
            return min(self.exits, key=lambda name: grid.distance(here, name)), haste, 0
        task = self.plan.tasks[goal] if goal else None
        if task is Task.TAKE:
            return goal, haste, 0
        if task is Task.HOLD and not self.hunting:
            return goal, _HASTE, _NEAR * MP
        return min(self.survey.foes, key=lambda name: grid.distance(goal or here, name), default=goal), haste, 0

    def _place(self, unit: Unit) -> None:
        """Deploy a unit that makes no attack where it does most good, given the places of the rest."""
        survey, deployment, zones = self.survey, self.deployment, self.field.zones(unit.side)
        out_of_contact = (at for at in survey.trails[unit] if at == unit.at or at not in zones)
        if not (stops := [at for at in out_of_contact if deployment.has_room(unit, at)]):
            return
        deployment.lift(unit)
        open_ground, (goal, haste, near) = survey.threats.open_ground(deployment), self._goal(unit)
        costs = self.field.ground.costs_to(goal or stops[0], unit)
        dangers: dict[Hex, float] = {}

        def delay(at: Hex) -> float:
            to_go = _NO_WAY if (left := costs.of(at)) is None else max(left - near, 0)
            lag = haste * max(unit.strength, 1) * (to_go / MP + self.stream.random() / 3)
            return lag - survey.prize(unit, at, deployment, open_ground)

        def danger_of(name: Hex) -> float:
            if name not in dangers:
                dangers[name] = survey.danger(name, strength_of(deployment.stacks[name]), deployment, open_ground)
            return dangers[name]

        least, best = float("inf"), stops[0]
        for cost, at in sorted((delay(at), at) for at in stops):
            friends = [name for name in self.field.ground.touching(at) if name in deployment.stacks]
            friends = [name for name in friends if unit.strength and danger_of(name)]
            at_stake = sum(map(danger_of, friends))
            if cost - at_stake >= least and at not in deployment.stacks:
                continue
            cost += survey.risk(unit, at, deployment, open_ground)
            if cost - at_stake < least:
                cost += sum(self._danger_beside(name, at, open_ground) for name in friends) - at_stake
                least, best = min((least, best), (cost, at))
        deployment.put(unit, best)

    def _danger_beside(self, name: Hex, friend: Hex, open_ground: Mapping[Hex, int]) -> float:
        """The danger of the stack in a hex, if a friend came to stand in another."""
        strength = strength_of(self.deployment.stacks[name])
        return self.survey.danger(name, strength, self.deployment, open_ground, friend)

    def _is_worth_entering(self, name: Hex, strength: int) -> bool:
        """Whether a hex is an objective that is worth more than a unit which advanced into it is likely to lose."""
        threats = self.survey.threats
        peril = threats.peril(name, strength, self.deployment, threats.open_ground(self.deployment))
        return self.survey.prizes.get(name, 0) > _ADVANCING * strength * peril.loss

    # The lines

    def _write_moves(self, staff: Staff) -> None:
        """Write the moves in an order in which each finds room. Those that never do are left out."""
        places = self.deployment.places
        waiting = [unit for unit in self.survey.troops if unit in places and staff.is_free(staff.field.units[unit.id])]
        while ready := [unit for unit in waiting if staff.field.has_room(places[unit], staff.field.units[unit.id])]:
            for unit in ready:
                if staff.field.has_room(places[unit], staff.field.units[unit.id]):
                    waiting.remove(unit)
                    self._write_move(staff, unit)

    def _write_move(self, staff: Staff, unit: Unit) -> None:
        at, counter = self.deployment.places[unit], staff.field.units[unit.id]
        trail = self.survey.trails[unit][at]
        for name, party in self.assaults.parties.items():
            if (unit, at, True) in party and staff.attack_on_the_move(counter, name, trail):
                return
        if at in self.exits and unit not in self.assaults.busy and staff.move(counter, trail, leaving=True):
            return
        if trail.path or unit.march:
            staff.move(counter, trail)

    def _attacks(self, staff: Staff) -> list[Attack]:
        """The attacks, each with those of its units that have come to their posts."""
        attacks = []
        for name, party in self.assaults.parties.items():
            units = staff.field.named(post.unit.id for post in party)
            attack = Attack(tuple(unit for unit in units if not staff.attacks.fault(unit, [name])), (name,))
            if attack.units and not staff.attacks.group_fault(attack):
                staff.attacks.commit(attack)
                attacks.append(attack)
        return attacks


def _by_corps(survey: Survey, postings: Postings) -> Postings:
    """The postings, with all of a leader's corps but its garrisons sent where most of its strength was."""
    goals = dict(postings.goals)
    for command in dict.fromkeys(unit.command for unit in survey.staff.units if unit.is_leader and unit.command):
        corps = [u for u in survey.troops if u.command == command and u.id in goals and u.id not in postings.garrisons]
        votes: Counter[Hex] = Counter()
        for unit in corps:
            votes[goals[unit.id]] += unit.strength
        goals |= {unit.id: votes.most_common(1)[0][0] for unit in corps}
    return Postings(goals, postings.garrisons)


def _follow_troops(staff: Staff, leader: Unit) -> None:
    """Write the move that keeps a leader in the midst of his corps, and with troops if he can be."""
    field, reach = staff.field, staff.reach(leader)
    troops = [unit for unit in field.on_map(leader.side) if unit.strength]
    if not (reach and troops):
        return
    mover = Mover(field, leader)
    goal = headquarters(mover, [unit for unit in troops if unit.command == leader.command] or troops)
    costs, zones = field.ground.costs_to(goal, leader), field.zones(leader.side)

    def cost(trail: Trail) -> int:
        to_go = _NO_WAY if (left := costs.of(trail.at)) is None else left
        return to_go if field.troops(trail.at) else to_go + (_NO_WAY if trail.at in zones else MP)

    if (best := min([*reach.values(), *([mover.start] if leader.at else [])], key=cost)).path:
        staff.move(leader, best)
