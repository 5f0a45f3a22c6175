"""Choosing the path of a retreat or rout (retreat-path, lb-40i, lb-40k). Nothing here changes the field."""

from functools import cache, partial

from pbem.board.hexes import Hex, Point, span
from pbem.board.retreats import Footing, Retreat, RetreatSearch, Trail
from pbem.rules.la_bataille.facing import formation_on
from pbem.rules.la_bataille.field import Field
from pbem.rules.la_bataille.ground import MP
from pbem.rules.la_bataille.stacking import fits
from pbem.rules.la_bataille.units import Formation, Unit
from pbem.rules.la_bataille.zones import zone_holders

_DETOURS = (0, 1, 3)


class Retreater:
    def __init__(self, field: Field, unit: Unit, formation: Formation, threat: Hex | None) -> None:
        self.field = field
        self.grid = field.grid
        self.unit = unit
        self.formation = formation
        foes = partial(field.menaces, unit.hex, unit.side)
        source = (
            self._threat_within() if field.foes(unit.hex, unit.side) else self.grid.point(threat) if threat else None
        )
        wish = field.standing(unit, "retreat")
        goal = wish.split()[-1] if wish else None
        self.search = RetreatSearch(self.grid, unit.hex, foes, source, self._entering, self._has_room, MP, goal)
        self._company = cache(self._company_in)
        self.withdraw = self.search.withdraw

    def _threat_within(self) -> Point | None:
        """With the enemy in its own hex, a unit goes back the way it came, or away from the way he did."""
        if self.unit.marks.trail:
            (q, r), back = self.grid.point(self.unit.hex), self.grid.point(self.unit.marks.trail[-1])
            return 2 * q - back[0], 2 * r - back[1]
        trails = [foe.marks.trail for foe in self.field.foes(self.unit.hex, self.unit.side) if foe.marks.trail]
        return self.grid.point(trails[0][-1]) if trails else None

    def _entering(self, here: Hex, hour: int, there: Hex) -> Footing | None:
        field, unit = self.field, self.unit
        cost = field.ground.edges(here, unit.arm, unit.formation is Formation.ROAD)[hour].cost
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
        """`may_stay` lets a unit that is already at its depot remain there."""
        search, figures = self.search, self.field.tables.retreat
        depots = [self.grid.point(name) for name in self.field.setting.map.depots.get(self.unit.side, ())]
        full = [depot for depot in depots if not search.has_room(depot) or (depot == search.start and not may_stay)]

        @cache
        def may_stop(point: Point) -> bool:
            overflow = self.grid.hex_at(point) and any(span(point, d) <= figures.depot_overflow for d in full)
            return point in depots or bool(overflow)

        @cache
        def gap(point: Point) -> int:
            return min((span(point, depot) for depot in depots), default=0)

        def from_depot(trail: Trail) -> int:
            """A path earns nothing by circling: it must stop at a depot, or end nearer one than it began."""
            end, no_gain = trail.points[-1], gap(search.start) + figures.depot_overflow + 1
            if depots and search.leaves_map(trail):
                return no_gain + 1
            return gap(end) if may_stop(end) or gap(end) < gap(search.start) else no_gain

        def ending_within(hexes: int) -> list[Trail]:
            """The paths that can stop. Those that cannot end so near a depot are not followed."""
            most = figures.rout + 1 + hexes
            layers = search.layers(figures.rout, lambda trail: gap(trail.points[-1]) + len(trail.points) <= most)
            return [
                trail
                for length, layer in enumerate(layers)
                for trail in layer
                if (length == figures.rout or (may_stop(trail.points[-1]) and (length or may_stay)))
                and search.has_room(trail.points[-1])
            ]

        # Nearness to a depot counts first, and most routs can run straight for one: so try the narrow searches first.
        least = max(gap(search.start) - figures.rout, 0)
        for hexes in (least + detour for detour in _DETOURS if least + detour <= gap(search.start)):
            if trails := [trail for trail in ending_within(hexes) if from_depot(trail) <= hexes]:
                return search.best(trails, from_depot)
        return search.best(ending_within(gap(search.start) + figures.rout), from_depot)

    def fall_back(self) -> Retreat | None:
        search, distance = self.search, self.field.tables.retreat.fall_back
        layers = search.layers(distance)
        trails = [t for layer in layers for t in layer if t.cost >= distance * MP and search.has_room(t.points[-1])]
        if all(search.leaves_map(trail) for trail in trails):
            return search.withdraw(distance)
        return search.best(trails, search.leaves_map)

    def retrace(self, hexes: int) -> Retreat | None:
        """Back the way it came, if that is long enough and still open; otherwise as any withdrawal."""
        back = self.unit.marks.trail[::-1][:hexes]
        is_open = not any(self.field.foes(name, self.unit.side) for name in back)
        return Retreat(back) if len(back) == hexes and is_open and self._has_room(back[-1]) else self.withdraw(hexes)
