"""Planning a move: steps, changes of formation and demolitions, and what they cost. Nothing here changes the field."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from pbem.board.facing import HEXSIDES, is_hexside
from pbem.board.hexes import Hex
from pbem.board.search import Search
from pbem.engine.prose import listing
from pbem.engine.refusals import Cause, Refusal
from pbem.rules.common.drill.orders import Act, Destroy, Face, Form, Go
from pbem.rules.common.drill.paths import last_stop
from pbem.rules.common.drill.receipts import in_runs
from pbem.rules.great_redoubt.model import refusals as no
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.ground import Costs
from pbem.rules.great_redoubt.model.units import FORMATIONS_OF, RUSSIAN, Formation, Unit

_IMMOBILE = (Formation.SQUARE, Formation.UNLIMBERED)
_OVERSHOOT = 6
"""How far beyond its factors a route is followed, so that a refusal can show the arithmetic."""
_LONG_WAY_ROUND = 5
"""How many times its factors a route may cost, and still be named as the reason why a hex cannot be reached."""


class Way(Struct, frozen=True, gc=False):
    """How a unit stands after part of its move. `before` leads back to the start."""

    at: Hex
    facing: int
    formation: Formation
    spent: int
    halted: bool
    path: tuple[Hex, ...] = ()
    items: Costs = ()
    destroyed: tuple[tuple[Hex, Hex], ...] = ()
    before: "Way | None" = None

    def paying(self, what: str, cost: int) -> "Way":
        """The way after a deed that costs so much, in the same hex."""
        return replace(self, spent=self.spent + cost, items=(*self.items, (what, cost)), before=self)

    def has_destroyed(self, a: Hex, b: Hex) -> bool:
        return (a, b) in self.destroyed or (b, a) in self.destroyed

    @property
    def arithmetic(self) -> str:
        return in_runs(f"{what} {cost}" for what, cost in self.items)


@cache
def _straight_on_first(facing: int) -> list[int]:
    """The hexsides in the order in which steps are tried, so that a route goes straight on if that is as cheap."""
    return sorted(HEXSIDES, key=lambda hour: hour != facing)


class Planner:
    """Works out the moves that one unit can make, and their costs."""

    def __init__(self, field: Field, unit: Unit) -> None:
        self.field = field
        self.unit = unit
        self.start = Way(unit.hex, unit.facing, unit.formation, unit.marks.spent, unit.marks.halted)
        self._zones: dict[Hex, bool] = {}

    def _stops(self, name: Hex) -> bool:
        if name not in self._zones:
            self._zones[name] = self.field.in_zone(name, self.unit.side) and not self.unit.is_leader
        return self._zones[name]

    def bar(self, way: Way, to: Hex) -> Cause | None:
        """Why a step is out of the question, whatever it would cost; None if it is not."""
        if way.formation in _IMMOBILE:
            return no.IMMOBILE
        if way.halted:
            return no.MUST_STOP
        if self.field.foes(to, self.unit.side):
            return no.ENEMY_HEX
        ground = self.field.ground
        ruined = way.destroyed and way.has_destroyed(way.at, to)
        crossing = ground.ruin(way.at, to) if ruined else ground.crossing(way.at, to)
        return no.RIVER if crossing == "river" else None

    def step(self, way: Way, hour: int, to: Hex) -> Way:
        ground = self.field.ground
        stride = ground.strides(way.at, self.unit.arm, way.formation)[hour]
        items, spent = way.items + stride.items, way.spent + stride.cost
        if way.destroyed and way.has_destroyed(way.at, to):
            (ford,) = ground.paid_in(way.formation, (("ford", ground.costs.hexsides.get("ford", 0)),))
            items, spent = (*items, ford), spent + ford[1]
        return Way(to, hour, stride.formation, spent, self._stops(to), (*way.path, to), items, way.destroyed, way)

    def explore(
        self, starts: Sequence[Way], limit: int, goes_on: Callable[[Way], bool] = lambda _: True
    ) -> Iterator[Way]:
        """The cheapest way to each hex in each formation, the cheapest first.

        Only those that `goes_on` allows lead on.
        """
        search: Search[Way] = Search()
        for start in starts:
            search.offer(start, (start.at, start.formation), start.spent)
        for way in search:
            yield way
            if way.spent >= limit or way.halted or not goes_on(way):
                continue
            strides = self.field.ground.strides(way.at, self.unit.arm, way.formation)
            for hour in _straight_on_first(way.facing):
                if (stride := strides.get(hour)) is None or (least := way.spent + stride.cost) > limit:
                    continue
                to, key = stride.to, (stride.to, stride.formation)
                if search.improves(key, least) and not self.bar(way, to):
                    onward = self.step(way, hour, to)
                    if onward.spent <= limit:
                        search.offer(onward, key, onward.spent)

    def can_stop(self, way: Way) -> bool:
        return way.spent <= self.unit.move and (way.at == self.unit.at or self.field.has_room(self.unit, way.at))

    def reach(self, starts: Sequence[Way]) -> dict[Hex, Way]:
        """The cheapest way to each hex where the unit could stop."""
        found: dict[Hex, Way] = {}
        for way in self.explore(starts, self.unit.move):
            if way.at not in found and self.can_stop(way):
                found[way.at] = way
        return found

    def go(self, way: Way, act: Go) -> Way:
        """The way after one hex of a written path: straight to a neighbour, and else by the cheapest route."""
        grid = self.field.grid
        adjacent = grid.distance(way.at, act.to) == 1
        if act.routed or not adjacent:
            routes = (each for each in self.explore([way], self.unit.move + _OVERSHOOT) if each.at == act.to)
            if found := next(routes, None):
                return found
        cause = self.bar(way, act.to) or (None if adjacent else no.NO_ROUTE)
        if cause is no.MUST_STOP and self.field.explains_in_full:
            enemies = listing(foe.name for foe in self.field.zone_holders(way.at, self.unit.side))
            raise no.STOPPED_BY(unit=self.unit.name, origin=way.at, enemy=enemies)
        if cause is no.NO_ROUTE and self.field.explains_in_full:
            raise no.NO_ROUTE_BECAUSE(unit=self.unit.name, hex=act.to, why=self._why_unreached(way, [act.to]))
        if cause:
            posture = "unlimbered" if self.unit.is_guns else "in square"
            raise cause(unit=self.unit.name, origin=way.at, hex=act.to, formation=posture)
        return self.step(way, grid.hexsides_toward(way.at, act.to)[0], act.to)

    def _why_unreached(self, way: Way, goals: Sequence[Hex]) -> str:
        """Why no route within the unit's factors leads on to any of these hexes."""
        by_terrain = [cost for goal in goals if (cost := self.field.ground.costs_to(goal).of(way.at)) is not None]
        if not by_terrain:
            return "the river lies between, with no ford or bridge"
        if (least := way.spent + min(by_terrain)) > self.unit.move:
            return f"the ground alone costs at least {least}, and it has {self.unit.move}"
        found = next((each for each in self.explore([way], _LONG_WAY_ROUND * self.unit.move) if each.at in goals), None)
        if found:
            return f"the cheapest way open to it costs {found.spent} ({found.arithmetic}), and it has {self.unit.move}"
        return "enemy troops and their zones bar the way"

    def face(self, way: Way, facing: int) -> Way:
        if not is_hexside(facing):
            raise no.CORNER(facing=facing)
        return way if facing == way.facing else replace(way, facing=facing, before=way)

    def facing_toward(self, way: Way, name: Hex | None) -> Way:
        return self.face(way, self.field.grid.hexsides_toward(way.at, name)[0]) if name and name != way.at else way

    def form(self, way: Way, formation: Formation) -> Way:
        field, unit = self.field, self.unit
        if formation is way.formation:
            return way
        if formation not in FORMATIONS_OF[unit.arm]:
            raise no.NOT_ITS_FORMATION(unit=unit.name, formation=formation)
        if field.ground.formation_at(unit, formation, way.at, field.ground.has_road(way.at)) is not formation:
            raise no.WRONG_GROUND(unit=unit.name, formation=formation, terrain=field.ground.terrain(way.at), hex=way.at)
        figures = field.tables.movement
        cost = figures.change_guns if unit.is_guns else figures.change
        if formation is Formation.ALL_AROUND:
            cost = 0
        return replace(way.paying(formation, cost), formation=formation)

    def destroy(self, way: Way, hexside: tuple[Hex, Hex]) -> Way:
        """The way after destroying the bridge at a hexside (gr-pioneers, gr-pontoon, gr-bridge)."""
        unit, (a, b) = self.unit, hexside
        if not (unit.pioneers and unit.side == RUSSIAN):
            raise no.NOT_PIONEERS()
        kind = self.field.ground.crossing(a, b)
        if kind not in ("pontoon", "bridge") or way.has_destroyed(a, b):
            raise no.NO_BRIDGE(a=a, b=b)
        if way.at not in hexside:
            raise no.NOT_AT_BRIDGE(unit=unit.name, a=a, b=b)
        cost = self.field.tables.movement.destroy["pontoon" if kind == "pontoon" else "bridge"]
        done = replace(way.paying(f"destroying the {kind}", cost), destroyed=(*way.destroyed, hexside))
        if way.spent <= unit.move < done.spent:
            raise self.too_dear(done, no.PONTOON_TOO_DEAR if kind == "pontoon" else no.BRIDGE_TOO_DEAR)
        return done

    def too_dear(self, way: Way, cause: Cause = no.TOO_FAR) -> Refusal:
        items = f"already spent {self.start.spent}, {way.arithmetic}" if self.start.spent else way.arithmetic
        return cause(unit=self.unit.name, cost=way.spent, has=self.unit.move, items=items)

    def _after(self, way: Way, act: Act) -> Way:
        match act:
            case Go():
                return self.go(way, act)
            case Form():
                formed = self.form(way, Formation(act.formation))
                return self.face(formed, act.facing) if act.facing else formed
            case Face():
                return self.face(way, act.facing) if act.facing else self.facing_toward(way, act.toward)
            case Destroy():
                return self.destroy(way, act.hexside)
        return way

    def plan(self, acts: Sequence[Act]) -> tuple[Way, Refusal | None]:
        """The way as far as these acts can legally go, and the reason, if any, why that is not all of it."""
        way, refusal = self.start, None
        try:
            for act in acts:
                way = self._after(way, act)
            if way.at != self.unit.at and way.spent <= self.unit.move:
                if self.field.may_relieve(self.unit, way.at):
                    return way, None
                self.field.must_have_room(self.unit, way.at)
        except Refusal as error:
            refusal = error
        if way.spent > self.unit.move and not (refusal and refusal.cause.firm):
            refusal = self.too_dear(way)
        return last_stop(way, self.can_stop), refusal

    def charge(self, target: Hex, via: Sequence[Hex] = ()) -> Way:
        """The cheapest move to a hex beside a target, ending faced toward it (melee)."""
        field = self.field
        way, beside = self.start, field.grid.neighbours(target).values()
        for name in (name for name in via if name != target):
            way = self.go(way, Go(to=name))
        for end in self.explore([way], self.unit.move):
            if end.at in beside and field.ground.crossing(end.at, target) != "river" and self.can_stop(end):
                return self.facing_toward(end, target)
        if way.spent > self.unit.move:
            raise self.too_dear(way)
        if not field.explains_in_full:
            raise no.NO_CHARGE(unit=self.unit.name, hex=target)
        near_bank = (name for name in beside if field.ground.crossing(name, target) != "river")
        free = [name for name in near_bank if field.has_room(self.unit, name)]
        why = self._why_unreached(way, free) if free else "each is taken, or lies across the river"
        raise no.NO_CHARGE_BECAUSE(unit=self.unit.name, hex=target, why=why)
