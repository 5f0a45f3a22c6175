"""A player who tries to win: it takes objectives, deploys, fires, assaults at good odds, charges and defends.

It plays each order on a field imagined from its view before it writes the next, so its lines agree.
"""

from collections.abc import Iterator
from contextlib import suppress
from random import Random

from pbem.board.hexes import Grid, Hex
from pbem.engine.events import Event
from pbem.engine.refusals import Refusal, passes
from pbem.engine.views import View
from pbem.rules.common.drill.orders import CHARGE, MELEE, MOVEMENT, OFFENSIVE_FIRE, Charge, March, Move, Target
from pbem.rules.common.drill.paths import history
from pbem.rules.common.hex.counters import Arm, ids
from pbem.rules.la_bataille.charge.charges import rehearse_charge
from pbem.rules.la_bataille.charge.routes import Charger, must_be_fit
from pbem.rules.la_bataille.fire.phases import best_targets
from pbem.rules.la_bataille.fire.volleys import range_of
from pbem.rules.la_bataille.formation.formations import CORNER_FACING
from pbem.rules.la_bataille.formation.fronts import side_of
from pbem.rules.la_bataille.melee.assaults import reaches
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.knowledge import Knowledge
from pbem.rules.la_bataille.model.units import Formation, Readiness, Unit
from pbem.rules.la_bataille.movement.execution import pretend
from pbem.rules.la_bataille.movement.forced_marches import Force, division_of, must_be_able, rehearse_force
from pbem.rules.la_bataille.movement.marches import MarchPlanner
from pbem.rules.la_bataille.movement.moves import must_be_free
from pbem.rules.la_bataille.movement.routes import can_stop, facing_toward, last_legal, reach, squared_up
from pbem.rules.la_bataille.movement.stances import Deed, Stance
from pbem.rules.la_bataille.movement.steps import Mover
from pbem.rules.la_bataille.players.judgement import Judgement
from pbem.rules.la_bataille.turn import arrivals
from pbem.rules.la_bataille.turn.sequence import PHASE_NAMES

_WORTH_A_CHARGE = 0.3
_WORTH_AN_ASSAULT = 0.12
_CLOSE = {Arm.INFANTRY: 5, Arm.ARTILLERY: 8, Arm.CAVALRY: 0}
"""Within this distance of the enemy, a unit stops marching and picks its ground."""
_CHARGE_RANGE = 9
_CANDIDATES = 14
_MOVE_ORDER = (Arm.INFANTRY, Arm.ARTILLERY, Arm.CAVALRY, Arm.LEADER)


def _is_left_to_the_judge(turn: Stance, following: Stance | None) -> bool:
    """Whether a turn is the one that the next step needs. A unit that has just deployed may turn for other reasons."""
    has_deployed = turn.formation in CORNER_FACING and turn.before is not None and turn.before.deed is Deed.CHANGE
    return following is not None and following.deed is Deed.STEP and not (following.is_drag or has_deployed)


def spelled(grid: Grid, end: Stance) -> str:
    """A planned move as order text."""
    clauses: list[str] = []
    stances = history(end)
    for stance, following in zip(stances, [*stances[1:], None], strict=True):
        if stance.deed is Deed.STEP:
            if not (stance.before and stance.before.at):
                clauses.append(f"enter {stance.at}")
            elif stance.is_drag:
                clauses.append(f"drag {stance.at}")
            else:
                clauses.append(f"{clauses.pop() if clauses and clauses[-1].startswith('move') else 'move'} {stance.at}")
        elif stance.deed is Deed.CHANGE:
            verb = {Formation.LIMBERED: "limber", Formation.UNLIMBERED: "unlimber"}.get(stance.formation)
            facing = "" if stance.formation is Formation.CARRE else f" {stance.facing}"
            clauses.append((verb or f"form {stance.formation}") + facing)
        elif stance.deed is Deed.EXTEND:
            clauses.append(f"extend {side_of(grid, stance.at, stance.facing, stance.wing)}" if stance.wing else "close")
        elif not _is_left_to_the_judge(stance, following):
            clauses.append(f"face {stance.facing}")
    return " then ".join(clauses)


def march_toward(mover: Mover, start: Stance, goal: Hex, formation: Formation | None = None) -> Stance:
    """The end of this turn's part of a march; its start, if there is no way."""
    try:
        return MarchPlanner(mover).leg(start, March(goals=(goal,), formation=formation))[0]
    except Refusal:
        return start


class Tactician:
    """Writes one turn's lines."""

    def __init__(self, view: View[Knowledge, Event], field: Field, stream: Random) -> None:
        self.field = field
        self.grid = field.grid
        due = arrivals.waiting(field, view.reader.side)
        self.units = [unit for unit in field.named(view.reader.units) if unit.at or unit in due]
        self.phases = PHASE_NAMES[PHASE_NAMES.index(view.place.phase) :]
        self.instructed = bool(view.standing)
        self.judgement = Judgement(field, self.units, stream)

    def lines(self) -> Iterator[str]:
        if not self.instructed:
            yield "standing all square charged"
        if CHARGE in self.phases:
            yield from self.charges()
        if MOVEMENT in self.phases:
            yield from self.forced_marches()
            for unit in sorted(self.units, key=lambda u: (_MOVE_ORDER.index(u.arm), self.judgement.urgency(u))):
                with suppress(Refusal):
                    yield from self.move(unit)
        assaults = self.assaults() if MELEE in self.phases else {}
        if OFFENSIVE_FIRE in self.phases:
            yield from self.fire(assaults)
        yield from (f"{', '.join(u.name for u in units)} assault {name}" for name, units in assaults.items())

    def charges(self) -> Iterator[str]:
        field, charged = self.field, set[Hex]()
        for unit in self.units:
            best: tuple[float, Hex] = (_WORTH_A_CHARGE, "")
            for name in (
                self.judgement.nearest_foes(unit, 3, within=_CHARGE_RANGE) if unit.is_cavalry and unit.at else ()
            ):
                with suppress(Refusal):
                    must_be_fit(field, unit)
                    open_to_it = name not in charged and not field.foes(name, unit.side)[0].in_carre
                    if open_to_it and (end := Charger(field, unit, name).possible()):
                        best = max(best, (self.judgement.charge(unit, end, name), name))
            if target := best[1]:
                rehearse_charge(field, Charge(units=(unit.id,), target=Target(at=target)))
                field.moving.update(leader.id for leader in field.leaders_with(unit))
                charged.add(target)
                wary = field.premier and field.foes(target, unit.side)[0].is_infantry
                yield f"{unit.name} charge {target} unless square" if wary else f"{unit.name} charge {target}"

    def forced_marches(self) -> Iterator[str]:
        """Force the march of each division that is rested, far from the enemy, and far from where it is wanted."""
        field, judgement = self.field, self.judgement
        divisions: dict[str, list[Unit]] = {}
        for unit in self.units:
            if passes(must_be_able, field, unit):
                divisions.setdefault(division_of(field, unit), []).append(unit)
        for units in divisions.values():
            far = (min(judgement.gap(unit.hex), judgement.urgency(unit)) > unit.move + 1 for unit in units)
            if all(far) and not any(unit.forced for unit in units):
                rehearse_force(field, Force(units=ids(units)))
                yield f"{', '.join(unit.name for unit in units)} force"

    def move(self, unit: Unit) -> Iterator[str]:
        if unit.id in self.field.moving:  # a leader who has ridden with a charge
            return
        must_be_free(self.field, unit, Move())
        mover = Mover(self.field, unit)
        start = arrivals.enter(mover) if unit.expected else mover.start()
        end = last_legal(mover, self.choose(mover, start))
        if unit.expected and not end.at:
            end = arrivals.nearest_room(mover, start)
        if history(end):
            yield f"{unit.name} {spelled(self.grid, end)}"
        elif unit.march or unit.follows:
            yield f"{unit.name} halt"
        pretend(self.field, unit, end)

    def choose(self, mover: Mover, start: Stance) -> Stance:
        """The stance in which a unit should end its move."""
        unit, judgement = mover.unit, self.judgement
        if unit.is_leader:
            return march_toward(mover, start, judgement.post_for(unit))
        if unit.is_cavalry:
            resting = unit.readiness is not Readiness.FRESH and judgement.gap(start.at) > 2
            return start if resting else squared_up(mover, march_toward(mover, start, judgement.station(unit)))
        close = _CLOSE[unit.arm] + (2 if unit.formation is Formation.UNLIMBERED else 0)
        if unit.expected or judgement.gap(start.at) > close:
            return self.approach(mover, start)
        return max(self.candidates(mover, start), key=lambda end: judgement.stance(unit, end))

    def approach(self, mover: Mover, start: Stance) -> Stance:
        """The end of a march on the unit's goal, by road while far from the enemy, that stops short of him."""
        unit, judgement = mover.unit, self.judgement
        goal = judgement.goals[unit]
        if start.at == goal:
            return squared_up(mover, start)
        safe = judgement.gap(start.at) > 16 and self.field.ground.has_road(start.at)
        column = None if start.formation is Formation.GENERAL else Formation.COLUMN
        formations = [column, Formation.ROAD] if safe else [column]
        ways = [march_toward(mover, start, goal, formation) for formation in formations]
        end = min(ways, key=lambda end: judgement.still_to_go(unit, end.at))
        shy = 9 if end.formation is Formation.ROAD else 4 if unit.is_guns or unit.marks.forcing else 2
        while end.before and end.before.at and end.deed is Deed.STEP and judgement.gap(end.at) < shy:
            end = last_legal(mover, end.before)
        return end

    def candidates(self, mover: Mover, start: Stance) -> Iterator[Stance]:
        """The stances worth weighing: staying, and the most promising hexes, each as reached and as deployed."""
        unit, judgement = mover.unit, self.judgement
        mobile = Formation.LIMBERED if unit.is_guns else Formation.COLUMN
        starts = [start]
        if start.formation is not Formation.GENERAL:
            with suppress(Refusal):
                starts += mover.changes(start, mobile)
        ends = sorted(reach(mover, starts).values(), key=lambda end: judgement.promise(unit, end))
        fighting = [Formation.UNLIMBERED] if unit.is_guns else [Formation.LINE, Formation.COLUMN, Formation.GENERAL]
        if unit.skirmishes and unit.is_infantry and not judgement.menaced(start.at, within=_CHARGE_RANGE):
            fighting.append(Formation.SKIRMISH)
        yield start
        for end in [start, *(end for end in ends if end.at != start.at)][:_CANDIDATES]:
            if mover.hazards(end.at).foes:
                yield end
                continue
            foes = judgement.nearest_foes(unit, 1, at=end.at)
            wary = [Formation.CARRE] if judgement.menaced(end.at) else []
            for formation in dict.fromkeys([end.formation, *fighting, *wary]):
                with suppress(Refusal):
                    for formed in mover.changes(end, formation):
                        aimed = mover.turn(formed, facing_toward(mover, formed, foes[0])) if foes else formed
                        ways = [formed] if aimed is formed else [formed, aimed]
                        if self.field.may_stand_in_two(unit, formation) and not aimed.wing:
                            ways += mover.extensions(aimed)
                        yield from (stance for stance in ways if can_stop(mover, stance))

    def assaults(self) -> dict[Hex, list[Unit]]:
        field, assaults = self.field, {}
        idle = [unit for unit in self.units if unit.is_infantry and unit.at and not unit.disordered]
        hexes = {name for unit in idle for foe in field.foes_touching(unit) for name in foe.hexes}
        for name in sorted(hexes, key=lambda name: (-self.judgement.stake(name), name)):
            able = [unit for unit in idle if unit.at != name and reaches(field, unit, name)]
            if able and self.judgement.assault(able, name) >= _WORTH_AN_ASSAULT:
                assaults[name] = able
                idle = [unit for unit in idle if unit not in able]
        return assaults

    def fire(self, assaults: dict[Hex, list[Unit]]) -> Iterator[str]:
        field = self.field
        committed = {unit: name for name, units in assaults.items() for unit in units}
        volleys: dict[Hex, list[Unit]] = {}
        for unit in self.units:
            targets = best_targets(field, unit, range_of(field, unit), volleys) if unit.at else []
            if unit.wing and len(targets) > 1 and unit not in committed:
                yield f"{unit.name} fire {' '.join(targets)}"
            elif targets:
                volleys.setdefault(committed.get(unit, targets[0]), []).append(unit)
        yield from (f"{', '.join(unit.name for unit in units)} fire {name}" for name, units in volleys.items())


def draft(view: View[Knowledge, Event], field: Field, stream: Random) -> list[str]:
    return list(Tactician(view, field, stream).lines())
