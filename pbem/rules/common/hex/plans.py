"""A general's plan for a turn on a hex map: which objectives to hold, take, screen or give up, and who goes where."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from random import Random

from msgspec import Struct

from pbem.board.hexes import Grid, Hex


class Task(StrEnum):
    HOLD = "hold"
    """Keep a garrison in it, and the rest close by."""
    SCREEN = "screen"
    """Keep a garrison in it, and send the rest to meet the enemy."""
    TAKE = "take"
    GIVE_UP = "give up"


class Stake(Struct, frozen=True):
    """An objective, as it bears on the result."""

    at: Hex
    worth: float
    """By how much its changing hands would move the side's lead."""
    ours: bool


class Force(Struct, frozen=True):
    """A unit, as much as planning needs of it."""

    id: str
    at: Hex
    power: float
    pace: int
    """The hexes that it covers in a turn."""
    holds_ground: bool = True
    """Whether it makes a good garrison."""


class Plan(Struct, frozen=True):
    tasks: dict[Hex, Task]
    daring: float
    """From -1, to fight only at the best odds, to 1, to fight at poor ones."""

    def hexes(self, *tasks: Task) -> list[Hex]:
        """The objectives that have any of these tasks."""
        return [name for name, task in self.tasks.items() if task in tasks]


class Postings(Struct, frozen=True):
    """Where a plan sends each unit, by its id."""

    goals: dict[str, Hex]
    garrisons: set[str]
    """The units that are to stand in their goal."""


class Outlook(Struct, frozen=True):
    """One side's situation: what is at stake, who can come there, and how long is left."""

    grid: Grid
    stakes: Sequence[Stake]
    ours: Sequence[Force]
    theirs: Sequence[Force]
    turns_left: int
    """With the present one."""

    def pull(self, forces: Iterable[Force], name: Hex) -> float:
        """The power that can come to a hex in time, each unit's counting for less the longer its march."""
        marches = ((force.power, self._turns_to(force, name)) for force in forces)
        return sum(power / (1 + turns**2) for power, turns in marches if turns <= self.turns_left)

    def _turns_to(self, force: Force, name: Hex) -> float:
        return self.grid.distance(force.at, name) / max(force.pace, 1)

    def _grip(self, stake: Stake) -> float:
        """The side's share of the power that bears on an objective. If none does, its holder has all."""
        ours, theirs = self.pull(self.ours, stake.at), self.pull(self.theirs, stake.at)
        return ours / (ours + theirs) if ours + theirs else float(stake.ours)

    def prospects(self) -> float:
        """How much the side's lead is likely to change, by objectives that change hands before the end."""
        unsettled = 0.7 * self.turns_left / (self.turns_left + 2) if self.turns_left > 0 else 0
        return unsettled * sum(stake.worth * (self._grip(stake) - float(stake.ours)) for stake in self.stakes)

    def plans(self, wanting: float, stream: Random) -> Iterator[Plan]:
        """Plans without end, the soundest first. `wanting` is the worth that the side must yet take to win."""
        held = [stake for stake in self.stakes if stake.ours]
        open_to_us = [stake for stake in self.stakes if not stake.ours and self.pull(self.ours, stake.at)]
        open_to_us.sort(key=lambda stake: -stake.worth * self._grip(stake))
        enough, still_wanting = [], wanting
        for stake in open_to_us:
            if still_wanting > 0 or self._grip(stake) > 0.6:
                enough.append(stake)
                still_wanting -= stake.worth
        daring = min(2 / max(self.turns_left, 1), 1) if wanting > 0 else -0.3
        yield self._plan(held, Task.HOLD, enough, daring)
        yield self._plan(held, Task.SCREEN, open_to_us, max(daring, 0.5))
        while True:
            kept = [stake for stake in held if self._grip(stake) > 0.3 or stream.random() < 0.7]
            taken = stream.choice([enough, enough, open_to_us, open_to_us[:1]])
            manner = stream.choice([Task.HOLD, Task.HOLD, Task.SCREEN])
            yield self._plan(kept, manner, taken, min(max(daring + stream.uniform(-0.8, 0.8), -1), 1))

    def _plan(self, kept: Sequence[Stake], manner: Task, taken: Sequence[Stake], daring: float) -> Plan:
        tasks = {stake.at: Task.GIVE_UP for stake in self.stakes}
        return Plan(tasks | {each.at: manner for each in kept} | {each.at: Task.TAKE for each in taken}, daring)

    def postings(self, plan: Plan) -> Postings:
        """A garrison for each objective that is kept and threatened; then the rest, where they are most wanted."""
        stakes = sorted((s for s in self.stakes if plan.tasks[s.at] is not Task.GIVE_UP), key=lambda s: -s.worth)
        threats = {stake.at: self.pull(self.theirs, stake.at) for stake in stakes}
        sent, goals = dict.fromkeys(threats, 0.0), dict[str, Hex]()

        def send(force: Force, name: Hex) -> None:
            goals[force.id] = name
            sent[name] += force.power

        guarded = [s.at for s in stakes if s.ours and any(self._turns_to(foe, s.at) <= 2.5 for foe in self.theirs)]
        for name in guarded:
            free = [f for f in self.ours if f.id not in goals and (f.at == name or f.at not in guarded)]
            if near := [force for force in free if self._turns_to(force, name) <= 2]:
                send(min(near, key=lambda f: (not f.holds_ground, self._turns_to(f, name), -f.power)), name)
        garrisons = set(goals)

        def need(force: Force, stake: Stake) -> float:
            wanted = threats[stake.at] if stake.ours else 2 * threats[stake.at] + force.power
            lacking = wanted / (wanted + 2 * sent[stake.at] + force.power) if wanted else 0
            turns = self._turns_to(force, stake.at)
            urgency = 0.5 if stake.ours and Task.TAKE in plan.tasks.values() else 1
            return urgency * stake.worth * lacking / (turns + 1.5) / (1 if turns <= self.turns_left else 10)

        rest = [force for force in self.ours if force.id not in goals] if stakes else []
        for force in sorted(rest, key=lambda force: min(self._turns_to(force, name) for name in threats)):
            send(force, max(stakes, key=lambda stake: need(force, stake)).at)
        return Postings(goals, garrisons)
