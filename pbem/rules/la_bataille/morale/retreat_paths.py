"""Choosing the path of a retreat or rout (retreat-path, lb-40i, lb-40k). Nothing here changes the field."""

from collections.abc import Sequence
from functools import cache, partial

from pbem.board.hexes import Hex, Point, span
from pbem.board.retreats import Footing, Retreat, RetreatSearch, Trail
from pbem.rules.common.drill.encirclement import ShutIn, shut_in
from pbem.rules.la_bataille.corrections import ROUT_PRIORITY
from pbem.rules.la_bataille.formation.formations import formation_on
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.ground import MP
from pbem.rules.la_bataille.model.tables import Retreat as RetreatFigures
from pbem.rules.la_bataille.model.units import Formation, Unit
from pbem.rules.la_bataille.movement.stacking import fits
from pbem.rules.la_bataille.movement.zones import zone_holders

_DETOUR = 3


class Retreater:
    """Chooses one unit's path, when it retreats in this formation from a threat. A path of None means surrender."""

    def __init__(self, field: Field, unit: Unit, formation: Formation, threat: Hex | None) -> None:
        self.field = field
        self.grid = field.grid
        self.unit = unit
        self.formation = formation
        foes = partial(field.menaces, unit.hex, unit.side)
        source = (
            self._threat_within() if field.foes(unit.hex, unit.side) else self.grid.point(threat) if threat else None
        )
        wish = field.standing_order(unit, "retreat")
        goal = wish.split()[-1] if wish else None
        lenient = field.play.applies(ROUT_PRIORITY)
        self.search = RetreatSearch(
            self.grid, unit.hex, foes, source, self._entering, self._has_room, MP, goal, lenient
        )
        self._company = cache(self._company_in)
        self.withdraw = self.search.withdraw

    def _threat_within(self) -> Point | None:
        """The point to retreat from when the enemy is in the unit's own hex.

        The unit goes back the way it came, or else away from the way he did.
        """
        if self.unit.marks.trail:
            (q, r), back = self.grid.point(self.unit.hex), self.grid.point(self.unit.marks.trail[-1])
            return 2 * q - back[0], 2 * r - back[1]
        trails = [foe.marks.trail for foe in self.field.foes(self.unit.hex, self.unit.side) if foe.marks.trail]
        return self.grid.point(trails[0][-1]) if trails else None

    def _entering(self, here: Hex, hour: int, there: Hex) -> Footing | None:
        field, unit = self.field, self.unit
        cost = field.ground.retreat_cost(here, hour, unit.arm, unit.formation is Formation.ROAD)
        return None if cost is None or field.foes(there, unit.side) else Footing(cost, *self._company(there))

    def _company_in(self, name: Hex) -> tuple[bool, bool]:
        """Whether the hex holds friends, and whether it is in an enemy's zone."""
        field, side = self.field, self.unit.side
        return bool(field.troops(name, side)), bool(zone_holders(field, name, side))

    def _has_room(self, name: Hex) -> bool:
        formation = formation_on(self.unit, self.formation, self.field.ground.is_rough(name))
        barred = self.field.ground.hex_cost(name, self.unit.arm) is None and formation is not Formation.ROAD
        return not (barred or self.field.foes(name, self.unit.side)) and fits(self.field, self.unit, name, formation)

    def rout(self, may_stay: bool) -> Retreat | None:
        """The path of a rout. `may_stay` lets a unit that is already at its depot remain there."""
        depots = self.field.setting.map.depots.get(self.unit.side, ())
        return self.search.choose(_Rout(self.search, self.field.tables.retreat, depots, may_stay).path)

    def fall_back(self) -> Retreat | None:
        """The path of a unit that falls back from melee (fall-back)."""
        return self.search.choose(self._fall_back)

    def _fall_back(self) -> Retreat | None:
        search, distance = self.search, self.field.tables.retreat.fall_back
        layers = search.layers(distance)
        trails = [t for layer in layers for t in layer if t.cost >= distance * MP and search.has_room(t.points[-1])]
        if all(search.leaves_map(trail) for trail in trails):
            return search.withdraw(distance)
        return search.best(trails, search.leaves_map)

    def retrace(self, hexes: int) -> Retreat | None:
        """The path back the way it came, if that is long enough and still open; otherwise any withdrawal."""
        back = self.unit.marks.trail[::-1][:hexes]
        is_open = not any(self.field.foes(name, self.unit.side) for name in back)
        return Retreat(back) if len(back) == hexes and is_open and self._has_room(back[-1]) else self.withdraw(hexes)

    def shut_in(self) -> ShutIn:
        """What bars the way of a unit that has no path."""
        field, unit = self.field, self.unit
        barriers = self.search.barriers(field.tables.retreat.rout)
        return shut_in(field, unit, barriers, lambda name: zone_holders(field, name, unit.side))


class _Rout:
    """The search for a rout's path, whose first concern is to end near a depot (lb-40i)."""

    def __init__(self, search: RetreatSearch, figures: RetreatFigures, depots: Sequence[Hex], may_stay: bool) -> None:
        self.search = search
        self.figures = figures
        self.may_stay = may_stay
        self.depots = [search.grid.point(name) for name in depots]
        self.full = [d for d in self.depots if not search.has_room(d) or (d == search.start and not may_stay)]
        self.gap = cache(self._gap)

    def _gap(self, point: Point) -> int:
        return min([span(point, depot) for depot in self.depots], default=0)

    def _may_stop(self, point: Point) -> bool:
        overflow = any(span(point, depot) <= self.figures.depot_overflow for depot in self.full)
        return point in self.depots or bool(overflow and self.search.grid.hex_at(point))

    def _is_whole(self, trail: Trail) -> bool:
        """Whether a rout may end with this trail."""
        end, length = trail.points[-1], len(trail.points) - 1
        stops = length == self.figures.rout or (self._may_stop(end) and (length > 0 or self.may_stay))
        return stops and self.search.has_room(end)

    def _from_depot(self, trail: Trail) -> int:
        """How far from a depot a trail counts as ending.

        It earns nothing by circling: it must stop at a depot, or end nearer one than it began.
        """
        end, before = trail.points[-1], self.gap(self.search.start)
        no_gain = before + self.figures.depot_overflow + 1
        if self.depots and self.search.leaves_map(trail):
            return no_gain + 1
        return self.gap(end) if self.gap(end) < before or self._may_stop(end) else no_gain

    def _best_ending(self, hexes: int) -> list[Trail]:
        """The trails that end so far from a depot, including the best, given that none ends nearer."""
        gap, most = self.gap, self.figures.rout + 1 + hexes
        found: list[Trail] = []

        def hopeful(trail: Trail) -> bool:
            outdone = found and (trail.nearness, trail.cost) > (found[0].nearness, found[0].cost)
            return gap(trail.points[-1]) + len(trail.points) <= most and not outdone

        for layer in self.search.layers(self.figures.rout, hopeful):
            near = (trail for trail in layer if gap(trail.points[-1]) == hexes)
            found = sorted(found + [t for t in near if self._is_whole(t) and self._from_depot(t) == hexes])
        return found

    def path(self) -> Retreat | None:
        """The best path. Most routs can run straight for a depot, so a few narrow searches come before the full one."""
        search, before = self.search, self.gap(self.search.start)
        near = (depot for depot in self.depots if span(depot, search.start) <= self.figures.rout)
        can_arrive = any(depot not in self.full and search.may_end_at(depot) for depot in near)
        least = max(before - self.figures.rout, 0 if can_arrive else 1)
        most = min(least + _DETOUR, before + self.figures.depot_overflow) if self.depots else 0
        for hexes in range(least, most + 1):
            if trails := self._best_ending(hexes):
                return search.best(trails, self._from_depot)
        trails = [trail for layer in search.layers(self.figures.rout) for trail in layer if self._is_whole(trail)]
        return search.best(trails, self._from_depot)
