"""Planning a whole move: filling the gaps in a path, and finding all that a unit can reach."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import cache

from msgspec import Struct

from pbem.board.facing import hours_apart
from pbem.board.hexes import Grid, Hex
from pbem.board.search import Search
from pbem.engine.prose import counted
from pbem.engine.refusals import Refusal
from pbem.rules.common.drill.orders import Act, Enter, Extend, Face, Form, Go
from pbem.rules.common.drill.paths import history, last_stop
from pbem.rules.la_bataille.formation.formations import suits
from pbem.rules.la_bataille.formation.fronts import side_of
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.ground import MP, points
from pbem.rules.la_bataille.model.units import Formation, Unit
from pbem.rules.la_bataille.movement.stacking import crowding, fits
from pbem.rules.la_bataille.movement.stances import Deed, Stance, itemised, moves_in_line
from pbem.rules.la_bataille.movement.steps import Mover
from pbem.rules.la_bataille.wording.phrases import posture

OVERSHOOT = 8 * MP
"""How far beyond its allowance a route is followed, so that a refusal can show the arithmetic."""
_Steps = dict[tuple[int, int], tuple[int, int]]
"""By a step's hexside and the facing kept in it, the points spent and the shots drawn by its end."""
_MOST_TURNS = 2
"""How many turns of 60 degrees a column can need, to bring a hexside in front."""


class _Explorer:
    """The search behind `explore`. A hex is come to in six facings, so most steps are priced and never worked out."""

    def __init__(
        self, mover: Mover, limit: int, estimate: Callable[[Hex], int | None], variant: Callable[[Stance], Hashable]
    ) -> None:
        self.mover = mover
        self.limit = limit
        self.estimate = estimate
        self.variant = variant
        self.search: Search[Stance] = Search()
        self._steps_from: dict[Hashable, _Steps] = {}
        """The cheapest steps so far out of each hex in each formation. Other facings there mostly repeat them."""
        self._too_dear: dict[tuple[Hex, Formation, int], int] = {}
        """By hex, formation and kept facing, the cost at which coming there once more can gain nothing."""

    def offer(self, stance: Stance) -> None:
        remaining = self.estimate(stance.at) if stance.spent <= self.limit else None
        if remaining is not None and stance.spent + remaining <= self.limit:
            key = stance.at, stance.facing, stance.formation, stance.halted, stance.wing, self.variant(stance)
            self.search.offer(stance, key, (stance.spent, stance.shots), (stance.spent + remaining, stance.shots))

    def go_on_from(self, stance: Stance) -> None:
        """Offer each step from a stance that could be the best way to where it ends."""
        mover, limit, spent, shots, formation = self.mover, self.limit, stance.spent, stance.shots, stance.formation
        variant, headings, hazards = self.variant(stance), mover.headings(stance), mover.hazards
        steps = {} if stance.wing else self._steps_from.setdefault((stance.at, formation, variant), {})
        too_dear = {} if stance.wing else self._too_dear
        if variant is None and not (stance.wing or shots):
            self._note_arrival(stance)
        for hour, edge in mover.edges(stance).items():
            kept, turning = headings[hour]
            to = edge.to
            least = spent if hazards(to).foes else spent + turning + (edge.cost or 0)
            if least > limit or least >= too_dear.get((to, formation, kept), limit + 1):
                continue
            if (best := steps.get((hour, kept))) and best <= (least, shots):
                continue
            remaining = self.estimate(to)
            if remaining is None or least + remaining > limit or mover.bar(stance, edge):
                continue
            following = mover.advance(stance, edge)
            cost = following.spent, following.shots
            if not best or cost < best:
                steps[hour, kept] = cost
                self.offer(following)

    def _note_arrival(self, stance: Stance) -> None:
        """Note the cost above which no other way to a hex is wanted, since this one could turn for less."""
        mover = self.mover
        keeps_facing = mover.keeps_facing(stance.formation)
        key = stance.at, stance.formation, stance.facing if keeps_facing else 0
        if key in self._too_dear or stance.deed is not Deed.STEP or mover.ground.is_rough(stance.at):
            return
        if keeps_facing:
            self._too_dear[key] = stance.spent
        elif not mover.hazards(stance.at).fire_on_turning:
            self._too_dear[key] = stance.spent + max(_MOST_TURNS * mover.turn_cost, 1)


def explore(
    mover: Mover,
    starts: Iterable[Stance],
    limit: int,
    estimate: Callable[[Hex], int | None] = lambda _: 0,
    goes_on: Callable[[Stance], bool] = lambda _: True,
    variant: Callable[[Stance], Hashable] = lambda _: None,
) -> Iterator[Stance]:
    """Every way to stand whose cost plus estimate is within the limit: the cheapest first, then the safest.

    `estimate` is the least that it can cost from a hex to the goal. Only stances that `goes_on` allows lead
    farther. Two that stand alike count as one, unless their `variant` differs. A way is left out if it
    would cost two turns more than another to its hex, and be no safer.
    """
    explorer = _Explorer(mover, limit, estimate, variant)
    for start in starts:
        explorer.offer(start)
    for stance in explorer.search:
        yield stance
        if not stance.halted and goes_on(stance):
            explorer.go_on_from(stance)


def can_stop(mover: Mover, stance: Stance, absent: Collection[Unit] = ()) -> bool:
    """Whether the unit can afford a stance and has room there, with the `absent` units out of the way."""
    if stance.spent > mover.allowance or mover.is_too_thick(stance):
        return False
    return fits(mover.field, mover.unit, stance.at, stance.formation, absent, stance.wing)


def last_legal(mover: Mover, end: Stance, absent: Collection[Unit] = ()) -> Stance:
    """The last point of a move at which the unit could stop; at worst, its start."""
    return last_stop(end, lambda stance: can_stop(mover, stance, absent))


def reach(mover: Mover, starts: Iterable[Stance]) -> dict[Hex, Stance]:
    """The cheapest way to each hex where the unit could stop."""
    found: dict[Hex, Stance] = {}
    for stance in explore(mover, starts, mover.allowance):
        if stance.at not in found and can_stop(mover, end := mover.joined(stance)):
            found[stance.at] = end
    return found


def _ways_to(mover: Mover, starts: Sequence[Stance], goal: Hex) -> list[Stance]:
    """The cheapest routes to a hex, in each facing that might save a turn afterwards."""
    on_road = any(mover.on_road(start.formation) for start in starts)
    costs = mover.ground.costs_to(goal, mover.unit.arm, on_road)
    cheapest = mover.allowance + OVERSHOOT
    found: list[Stance] = []
    for stance in explore(mover, starts, cheapest, costs.of):
        if stance.spent + (costs.of(stance.at) or 0) > cheapest + mover.turn_cost:
            break
        if stance.at == goal:
            found.append(stance)
            cheapest = found[0].spent
    return found


def go(mover: Mover, starts: Sequence[Stance], act: Go) -> list[Stance]:
    """The ways to take one hex of a written path: straight to a neighbour, and else by the cheapest routes."""
    grid, unit, first = mover.field.grid, mover.unit, starts[0]
    if act.dragged and not mover.field.premier:
        raise no.NEEDS_PREMIER(verb="drag")
    if act.dragged and first.formation is not Formation.UNLIMBERED:
        raise no.NOT_DRAGGED(unit=unit.name, what="a leader" if unit.is_leader else posture(first.formation))
    if act.to == first.at:
        return list(starts)
    adjacent = grid.distance(first.at, act.to) == 1
    if (act.routed or not adjacent) and (found := _ways_to(mover, starts, act.to)):
        return found
    if adjacent:
        hour = grid.hexsides_toward(first.at, act.to)[0]
        bars = [mover.bar(start, mover.edges(start)[hour]) for start in starts]
        if steps := [mover.advance(s, mover.edges(s)[hour]) for s, bar in zip(starts, bars, strict=True) if not bar]:
            return steps
        raise mover.refusal(bars[0] or no.BARRED, first, act.to)
    # Name the plain obstacle, at either end, if there is one.
    last_step = mover.ground.way_in(None, 12, act.to, unit.arm, mover.on_road(first.formation))
    slow = {Formation.CARRE: no.CARRE_SLOW, Formation.UNLIMBERED: no.DRAG_SLOW}.get(first.formation)
    if cause := mover.bar(first, last_step) or slow:
        raise mover.refusal(cause, first, act.to)
    distance = counted(grid.distance(first.at, act.to), "hex", "hexes")
    raise no.NO_ROUTE(unit=unit.name, hex=act.to, distance=distance, has=points(mover.allowance))


def facing_toward(mover: Mover, stance: Stance, name: Hex) -> int:
    """The facing that its formation allows and that is most nearly toward a hex."""
    if name == stance.at:
        return stance.facing
    return _facing_nearest(mover.field.grid.bearing(stance.at, name), stance.formation, stance.facing)


@cache
def _facing_nearest(bearing: int, formation: Formation, facing: int) -> int:
    hours = [hour for hour in range(1, 13) if suits(formation, hour)]
    return min(hours, key=lambda hour: (hours_apart(hour, bearing), hours_apart(hour, facing)))


def _after(mover: Mover, stances: Sequence[Stance], act: Act) -> list[Stance]:
    """Each way in which an act might leave the unit; later acts decide between them."""
    if isinstance(act, Go):
        return go(mover, stances, act)
    found: list[Stance] = []
    refusals: list[Refusal] = []
    for stance in stances:
        try:
            match act:
                case Form():
                    found += mover.changes(stance, Formation(act.formation), act.facing)
                case Face():
                    facing = act.facing or facing_toward(mover, stance, act.toward or "")
                    found.append(mover.face(stance, facing, act.pivot))
                case Extend():
                    found.append(mover.extend(stance, act.side))
                case Enter():
                    raise no.NOT_ARRIVING(unit=mover.unit.name)
        except Refusal as refusal:
            refusals.append(refusal)
    if not found:
        raise refusals[0]
    return found


def cheapest(mover: Mover, stances: Sequence[Stance]) -> Stance:
    """The cheapest and safest of these stances; of equals, the one that faces the nearest enemy."""
    least = min((stance.spent, stance.shots) for stance in stances)
    equals = [stance for stance in stances if (stance.spent, stance.shots) == least]
    foe = mover.field.nearest_foe(equals[0].at, mover.unit.side) if len(equals) > 1 else None
    if foe is None:
        return equals[0]
    bearing = mover.field.grid.bearing(equals[0].at, foe)
    return min(equals, key=lambda stance: hours_apart(stance.facing, bearing))


def squared_up(mover: Mover, end: Stance) -> Stance:
    """The stance turned toward the nearest enemy, if the unit has the points and that draws no fire."""
    foe = mover.field.nearest_foe(end.at, mover.unit.side)
    try:
        turned = mover.turn(end, facing_toward(mover, end, foe)) if foe else end
    except Refusal:  # its wing cannot follow
        return end
    if turned.wing and not can_stop(mover, turned):
        return end
    return turned if turned.spent <= mover.allowance and turned.shots == end.shots else end


class Plan(Struct, frozen=True):
    """A move as far as it can be made."""

    end: Stance
    """The last stance to which it can legally go."""
    refusal: Refusal | None
    """Why that is not all the way, if it is not."""


def plan(mover: Mover, start: Stance, acts: Sequence[Act], absent: Collection[Unit] = ()) -> Plan:
    """The best way to make these acts. `absent` are the units of the same line that have yet to move."""
    stances = [start]
    refusal: Refusal | None = None
    for act in acts:
        try:
            stances = _thinned(_after(mover, stances, act))
        except Refusal as error:
            refusal = error
            break
    end = cheapest(mover, stances)
    if not refusal:
        end = mover.joined(end)
    if end.spent > mover.allowance and not (refusal and refusal.cause.firm):
        refusal = _too_far(mover, end, absent)
    elif not refusal and mover.is_too_thick(end):
        refusal = no.TOO_THICK(unit=mover.unit.name, increments=mover.unit.increments)
    elif not refusal and end.before:
        refusal = crowding(mover.field, mover.unit, end.at, end.formation, absent, end.wing)
    return Plan(last_legal(mover, end, absent), refusal)


def _thinned(stances: Iterable[Stance]) -> list[Stance]:
    """The cheapest of these stances in each facing and formation."""
    best: dict[object, Stance] = {}
    for stance in sorted(stances, key=lambda stance: (stance.spent, stance.shots)):
        best.setdefault((stance.facing, stance.formation, stance.halted, stance.wing), stance)
    return list(best.values())


def _too_far(mover: Mover, end: Stance, absent: Collection[Unit]) -> Refusal:
    unit = mover.unit
    has = points(mover.allowance)
    if mover.allowance != unit.move * MP:
        less = f", less {mover.field.tables.movement.line_penalty} in line" if moves_in_line(unit) else ""
        halved = ", halved in disorder" if unit.disordered else ""
        forced = ", more for a forced march" if unit.marks.forcing else ""
        has += f" ({unit.move}{less}{forced}{halved})"
    stop = last_legal(mover, end, absent)
    mend = (
        f"Its way is {' '.join(end.path())}. It can get as far as {stop.at}."
        if stop.path() and stop.at != end.at
        else ""
    )
    return no.TOO_FAR(unit=unit.name, cost=points(end.spent), has=has, items=itemised(end), mend=mend)


def spelled_out(grid: Grid, end: Stance) -> tuple[Act, ...]:
    """The acts that make exactly this move, with no gap left to fill."""
    acts: list[Act] = []
    for stance in history(end):
        if stance.deed is Deed.STEP:
            acts.append(Go(to=stance.at) if stance.before and stance.before.at else Enter(at=stance.at))
        elif stance.deed is Deed.CHANGE:
            acts.append(Form(formation=stance.formation, facing=stance.facing))
        elif stance.deed is Deed.EXTEND:
            acts.append(Extend(side=side_of(grid, stance.at, stance.facing, stance.wing) if stance.wing else None))
        else:
            on_wing = stance.before and stance.before.at != stance.at
            acts.append(Face(facing=stance.facing, pivot=stance.at if on_wing else None))
    return tuple(acts)
