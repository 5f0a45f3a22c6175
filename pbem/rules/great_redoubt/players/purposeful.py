"""A player who tries to win: it holds and takes objectives, deploys, fires, and assaults or charges at an advantage.

It plays each move on a field imagined from its view before it writes the next, so its lines agree.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from random import Random

from pbem.board.hexes import Hex
from pbem.engine.events import Event
from pbem.engine.refusals import Refusal
from pbem.engine.views import View
from pbem.rules.common.drill.orders import MOVEMENT
from pbem.rules.common.drill.paths import history
from pbem.rules.great_redoubt.combat.fire import bears, range_of
from pbem.rules.great_redoubt.combat.hits import fire_share, melee_share, total
from pbem.rules.great_redoubt.combat.melee import reaches
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.knowledge import Knowledge
from pbem.rules.great_redoubt.model.options import FLANK_ATTACK
from pbem.rules.great_redoubt.model.orders import ENTRY, SET_UP
from pbem.rules.great_redoubt.model.units import FORMATIONS_OF, Formation, State, Unit, opponent
from pbem.rules.great_redoubt.movement.moves import carry_out
from pbem.rules.great_redoubt.movement.routes import Planner, Way
from pbem.rules.great_redoubt.set_up.flank_march import flank_corps
from pbem.rules.great_redoubt.turn import arrivals
from pbem.rules.great_redoubt.turn.sequence import PHASE_NAMES

_SPENT = 4
"""A unit with no more morale than this is kept out of the fight."""
_TIME_TO_FLANK = 12
"""In a game of fewer turns a flanking force would mostly come too late."""
_CANDIDATES = 5
_FAR = 99


def draft(view: View[Knowledge, Event], field: Field, stream: Random) -> list[str]:
    mine = [unit for unit in field.named(view.reader.units) if not unit.fate]
    if view.place.phase == SET_UP:
        flanks = FLANK_ATTACK in view.options and field.setting.turns >= _TIME_TO_FLANK
        corps = sorted({flank_corps(field, unit) for unit in mine} - {""}) if flanks else []
        horse = [name for name in corps if field.position.formations[name].flank == "cavalry"]
        sent = stream.sample(horse, min(len(horse), 1))
        return [*standing_orders(view), *(f"{name} flank shallow" for name in sent)]
    phases = PHASE_NAMES[PHASE_NAMES.index(view.place.phase) :]
    return [*standing_orders(view), *Tactician(field, mine, stream).lines(phases)]


def standing_orders(view: View[Knowledge, Event]) -> list[str]:
    """The lines that set the cavalry for reaction, if the commander has no standing orders yet."""
    return [] if view.standing else ["standing all reaction on"]


def entries(field: Field, mine: Sequence[Unit]) -> Iterator[str]:
    """Bring on each of these units that may enter, and yield its line."""
    for unit in mine:
        with suppress(Refusal):
            if unit.expected:
                arrivals.enter(field, unit, None)
                yield f"{unit.name} enter"


def leaders_amid_their_troops(field: Field, mine: Sequence[Unit], troops: Sequence[Unit]) -> Iterator[str]:
    """The lines that keep each leader in the middle of his own troops, so that most of them are in command."""
    for leader in (unit for unit in mine if unit.is_leader and unit.at):
        own = [unit for unit in troops if leader.command in field.chain(unit) or unit.wing == leader.id]
        spreads = {unit: sum(field.grid.distance(unit.hex, other.hex) for other in own) for unit in own}
        if own and (escort := min(own, key=spreads.__getitem__)).id != leader.follows:
            yield f"{leader.name} follow {escort.name}"


def spelled(unit: Unit, end: Way) -> str:
    """A planned move as order text. Only changes that cost something need saying."""
    clauses: list[str] = []
    for way in history(end):
        if way.before and way.at != way.before.at:
            clauses.append(f"{clauses.pop() if clauses and clauses[-1].startswith('move') else 'move'} {way.at}")
        elif way.before and way.formation is not way.before.formation:
            clauses.append(way.formation.removesuffix("ed") if unit.is_guns else f"form {way.formation}")
        else:
            clauses.append(f"face {way.facing}")
    return " then ".join(clauses)


class Tactician:
    """Writes one turn's lines."""

    def __init__(self, field: Field, mine: Sequence[Unit], stream: Random) -> None:
        self.field = field
        self.grid = field.grid
        self.mine = mine
        self.random = stream
        self.foes = field.on_map(opponent(field.side))
        self.objectives = {objective.at: objective for objective in field.setting.victory.objectives.values()}
        self._steady = {foe.hex for foe in self.foes if not foe.routed}
        self.foes_from = cache(self._foes_from)
        self.gap = cache(self._gap)

    def _foes_from(self, name: Hex) -> list[tuple[int, Hex]]:
        """The nearest few enemy hexes, with their distances."""
        return sorted([(self.grid.distance(name, foe), foe) for foe in self._steady])[:4]

    def _gap(self, name: Hex) -> int:
        """The distance from a hex to the nearest unrouted enemy."""
        return next((distance for distance, _ in self.foes_from(name)), _FAR)

    def is_spent(self, unit: Unit) -> bool:
        """Whether a unit is to be kept out of the fight."""
        return unit.morale <= _SPENT

    def lines(self, phases: Sequence[str]) -> Iterator[str]:
        field = self.field
        if ENTRY in phases:
            yield from entries(field, self.mine)
        troops = [unit for unit in self.mine if unit.at and unit.is_troops and unit.order is State.GOOD]
        if MOVEMENT in phases:
            goals = self.share_out(troops)
            for unit in sorted(troops, key=lambda unit: self.grid.distance(unit.hex, goals[unit])):
                end = self.choose(unit, goals[unit])
                if text := spelled(unit, end) or ("halt" if unit.march else ""):
                    carry_out(field, unit, end)
                    yield f"{unit.name} {text}"
            yield from leaders_amid_their_troops(field, self.mine, troops)
        yield from self.assaults(troops)
        yield "all fire"

    def share_out(self, troops: Sequence[Unit]) -> dict[Unit, Hex]:
        """Each unit's goal: the objective that most needs it, being valuable, near, and not yet crowded."""
        if not self.objectives:
            return {unit: self.field.nearest_foe(unit.hex, unit.side) or unit.hex for unit in troops}
        grid, goals, sent = self.grid, {}, dict.fromkeys(sorted(self.objectives), 0)

        def need(unit: Unit, name: Hex) -> float:
            return self.objectives[name].points / (grid.distance(unit.hex, name) + 3) ** 2 / (1 + sent[name] / 6)

        for unit in sorted(troops, key=lambda unit: min(grid.distance(unit.hex, name) for name in sent)):
            goals[unit] = max(sent, key=partial(need, unit))
            sent[goals[unit]] += 1
        return goals

    def choose(self, unit: Unit, goal: Hex) -> Way:
        planner = Planner(self.field, unit)
        starts = [planner.start]
        with suppress(Refusal):
            starts.append(planner.form(planner.start, Formation.LIMBERED if unit.is_guns else Formation.COLUMN))
        costs = self.field.ground.costs_to(goal)
        holding = goal in self.objectives and self.objectives[goal].holder == unit.side
        wanted = 6 if self.is_spent(unit) else 3 if unit.is_guns else 1

        def progress(way: Way) -> float:
            """How far a way falls short of what the unit wants. A defender is content to be near its goal."""
            left = costs.of(way.at)
            to_go = _FAR if left is None else max(left, 2) if holding and left else left
            pull = 0 if self.is_spent(unit) else 0.4 * to_go
            return pull + max(wanted - self.gap(way.at), 0) + 0.02 * way.spent

        ends = sorted(planner.reach(starts).values(), key=progress)
        if self.gap(unit.hex) > unit.move + 3:
            return ends[0]
        touching = [way for way in ends[_CANDIDATES:] if self.gap(way.at) == 1][:_CANDIDATES] if wanted == 1 else []
        ways = (each for way in (planner.start, *ends[:_CANDIDATES], *touching) for each in self.deployed(planner, way))
        return max(ways, key=lambda way: self.worth(unit, way) - progress(way) + self.random.uniform(0, 0.2))

    def deployed(self, planner: Planner, way: Way) -> Iterator[Way]:
        foe = next((name for _, name in self.foes_from(way.at)), None)
        for formation in dict.fromkeys((way.formation, *FORMATIONS_OF[planner.unit.arm])):
            with suppress(Refusal):
                if planner.can_stop(formed := planner.form(way, formation)):
                    yield planner.facing_toward(formed, foe)

    def worth(self, unit: Unit, way: Way) -> float:
        """The worth in factors of ending a move so: the fire or melee that it offers, less what it would suffer."""
        field = self.field
        near = [field.foes(name, unit.side)[0] for distance, name in self.foes_from(way.at) if distance <= 6]
        given, taken, won = self._fight(unit, way, near) if self.gap(way.at) <= range_of(field, unit) else (0, 0, 0)
        horse = any(foe.is_cavalry and self.grid.distance(way.at, foe.hex) <= 2 for foe in near)
        safe = 1.8 if way.formation is Formation.SQUARE and horse else 0
        held = 2 if way.at in self.objectives and not unit.is_guns else 0
        cover = 0.5 if field.ground.is_close(way.at) else 0
        ready = {Formation.LINE: 0.3 if near else 0, Formation.SQUARE: -1}.get(way.formation, 0)
        return 0.5 * given - 0.2 * taken + 0.4 * max(won, 0) + safe + (held + cover) + ready

    def _fight(self, unit: Unit, way: Way, near: Sequence[Unit]) -> tuple[float, float, float]:
        """The fire that a unit could give at the end of a way, the fire that it would take, and its best edge."""
        field, reach = self.field, range_of(self.field, unit)
        in_range = [foe for foe in near if self.grid.distance(way.at, foe.hex) <= reach]
        beside = [foe for foe in in_range if self.grid.distance(way.at, foe.hex) == 1]
        with field.always_undone([unit]):
            field.put(unit, way.at)
            unit.facing, unit.formation = way.facing, way.formation
            given = [float(total([fire_share(field, unit, foe)])) for foe in in_range if bears(field, unit, foe.hex)]
            taken = total([fire_share(field, foe, unit) for foe in beside if bears(field, foe, way.at)])
            won = [self.edge([unit], foe.hex) for foe in beside if reaches(field, unit, foe.hex)]
        return max(given, default=0), float(taken), max(won, default=0)

    def edge(self, attackers: Sequence[Unit], name: Hex) -> float:
        """By how many factors an assault would have the better of it; an objective is worth a risk."""
        field, foes = self.field, self.field.foes(name, self.field.side)
        ours = total([melee_share(field, unit, foes[0], True) for unit in attackers])
        theirs = total([melee_share(field, foe, attackers[0], False) for foe in foes])
        return float(ours - theirs) - 1 + (2 if name in self.objectives else 0)

    def assaults(self, troops: Sequence[Unit]) -> Iterator[str]:
        field, idle = self.field, [unit for unit in troops if not self.is_spent(unit)]
        hexes = {foe.hex for unit in idle for foe in field.foes_beside(unit.hex, unit.side)}
        for name in sorted(hexes, key=lambda name: (name not in self.objectives, name)):
            able = sorted((unit for unit in idle if reaches(field, unit, name)), key=lambda unit: -unit.morale)
            if able and self.edge(able, name) > 0:
                idle = [unit for unit in idle if unit not in able]
                yield f"{', '.join(unit.name for unit in able)} assault {name}"
