"""Where one unit can go, and by which way (move-cost, zoc-stop, zoc-lock, night, arrivals, exit)."""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import pairwise

from msgspec import Struct

from pbem.board.hexes import Hex
from pbem.board.search import Search
from pbem.engine.modifiers import mixed
from pbem.engine.refusals import Refusal
from pbem.rules.common.hex.caution import Caution
from pbem.rules.common.odds_table.model import diagnoses
from pbem.rules.common.odds_table.model import refusals as no
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.ground import stretch
from pbem.rules.common.odds_table.model.orders import Go
from pbem.rules.common.odds_table.model.tables import MP, twelfths
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.movement.stacking import may_yet_fit

OFF_MAP = ""


def points(cost: int) -> str:
    """A cost in movement points, as people write it."""
    return mixed(Fraction(cost, MP))


class Trail(Struct, frozen=True, order=True, gc=False):
    """A move so far. The cheapest sorts first, and of those the shortest."""

    spent: int
    length: int
    at: Hex
    path: tuple[Hex, ...] = ()

    def onto(self, name: Hex, cost: int) -> "Trail":
        """The trail with one more step."""
        return Trail(self.spent + cost, self.length + 1, name, (*self.path, name))


class Mover:
    """Plans one unit's move. It changes nothing on the field."""

    def __init__(self, field: Field, unit: Unit, enter: Hex | None = None, caution: Caution | None = None) -> None:
        """`caution` is what the unit keeps out of, if it marches safely."""
        self.caution = caution
        self.field = field
        self.unit = unit
        self.allowance = unit.move * MP
        self.zones = field.zones(unit.side)
        self.start = Trail(0, 0, unit.at or OFF_MAP)
        self._entries = stretch(field.grid, [unit.entry]) if unit.expected else []
        if enter and not unit.expected:
            raise no.NOT_ARRIVING(unit=unit.name)
        if enter and enter not in self._entries:
            raise no.BAD_ENTRY(unit=unit.name, entry=unit.entry, hex=enter)
        self._entries = [enter] if enter else self._entries

    def must_be_free(self, hopeful: bool = False) -> None:
        """Refuse if the unit cannot leave its hex. A `hopeful` leader counts on later moves to mend his stack."""
        field, unit = self.field, self.unit
        if unit.fate:
            raise diagnoses.off_map(field, unit)
        if unit.at in self.zones and not field.is_night:
            raise no.LOCKED(unit=unit.name, enemy=self.zones[unit.hex])
        stack = field.stack(self.start.at)
        rest = [other for other in stack if other is not unit]
        needed = unit.is_leader and field.fits(stack) and not field.fits(rest)
        if needed and not (hopeful and may_yet_fit(field, rest, unit)):
            raise no.LEADER_NEEDED(unit=unit.name, hex=unit.hex)

    def _ways(self, name: Hex) -> dict[Hex, int]:
        ground, unit = self.field.ground, self.unit
        if name:
            return ground.ways(name, unit.arm, unit.side)
        return {to: ground.cost(None, to, unit.arm) for to in self._entries if not ground.bar(None, to, unit.side)}

    def _price(self, name: Hex, to: Hex) -> int:
        """The cost of one of the `_ways` out of a hex; 0 if it is barred."""
        return self.field.ground.price(name, to, self.unit.arm, self.unit.side) if name else self._ways(name).get(to, 0)

    def is_halted(self, trail: Trail) -> bool:
        """Whether a trail has entered an enemy zone, and must stop (zoc-stop)."""
        return trail.length > 0 and trail.at in self.zones

    def can_stop(self, trail: Trail) -> bool:
        if self.caution and not self.caution.is_safe(trail.at):
            return False
        return trail.spent <= self.allowance and self.field.has_room(trail.at, self.unit)

    def explore(self, start: Trail, budget: int | None) -> Iterator[Trail]:
        """The cheapest trail to each hex that the budget allows, cheapest first."""
        field, side = self.field, self.unit.side
        closed = self.zones if field.is_night else ()
        search: Search[Trail] = Search()
        search.offer(start, start.at, start.spent)
        visited = set()
        for trail in search:
            yield trail
            visited.add(trail.at)
            if self.is_halted(trail):
                continue
            for to, cost in self._ways(trail.at).items():
                spent = trail.spent + cost
                if to in visited or (budget is not None and spent > budget) or not search.improves(to, spent):
                    continue
                if to in closed or field.is_hostile(to, side):
                    continue
                if not self.caution or self.caution.allows(trail.at, to):
                    onward = trail.onto(to, cost)
                    search.offer(onward, to, spent, (spent, onward.length, to))

    def reach(self) -> dict[Hex, Trail]:
        """The cheapest trail to each hex where the unit could end its move; none if it cannot move."""
        try:
            self.must_be_free()
        except Refusal:
            return {}
        return {t.at: t for t in self.explore(self.start, self.allowance) if t.length and self.can_stop(t)}

    def _leg(self, trail: Trail, go: Go) -> Trail:
        """The trail with one more hex of a written path, or the refusal of that step."""
        field, unit = self.field, self.unit
        if go.to == trail.at:
            return trail
        if self.is_halted(trail):
            raise no.MUST_STOP(unit=unit.name, hex=trail.at, enemy=self.zones[trail.at])
        if field.is_hostile(go.to, unit.side):
            raise no.ENEMY_HEX(unit=unit.name, hex=go.to)
        if field.is_night and go.to in self.zones:
            raise no.NIGHT_ZONE(unit=unit.name, hex=go.to)
        if not go.routed and (field.grid.distance(trail.at, go.to) == 1 if trail.at else go.to in self._entries):
            if cost := self._price(trail.at, go.to):
                return trail.onto(go.to, cost)
            raise no.BARRED(unit=unit.name, hex=go.to, bar=field.ground.bar(trail.at or None, go.to, unit.side))
        if found := next((each for each in self.explore(trail, None) if each.at == go.to), None):
            return found
        raise diagnoses.no_route(field, unit, trail.at, go.to)

    def walk(self, steps: Iterable[Go], leaving: bool = False) -> tuple[Trail, Refusal | None]:
        """The trail as far as the steps lead, and the reason, if any, why the move cannot end there."""
        trail, unit = self.start, self.unit
        try:
            for go in steps:
                trail = self._leg(trail, go)
            toll = self.toll(trail) if leaving else 0
        except Refusal as refusal:
            return trail, refusal
        if trail.spent + toll > self.allowance:
            items = f"{self.itemised(trail)}, exit {points(toll)}" if leaving else self.itemised(trail)
            cost = points(trail.spent + toll)
            return trail, no.TOO_FAR(unit=unit.name, cost=cost, has=unit.move, items=items, hex=trail.at)
        stack = self.field.stack(trail.at)
        if not (leaving or self.can_stop(trail) or may_yet_fit(self.field, [*stack, unit], unit)):
            return trail, no.FULL(unit=unit.name, hex=trail.at, holders=diagnoses.holders(self.field, stack))
        return trail, None

    def must_be_exit(self, name: Hex) -> None:
        """Refuse a hex from which the unit's side cannot leave the map (exit)."""
        exits = self.field.setting.exits.get(self.unit.side, [])
        if name not in stretch(self.field.grid, exits):
            raise no.NO_EXIT(unit=self.unit.name, hex=name or "its entry", exits=", ".join(exits) or "none")

    def toll(self, trail: Trail) -> int:
        """The cost of leaving the map from the end of a trail (exit)."""
        field, unit = self.field, self.unit
        self.must_be_exit(trail.at)
        if self.is_halted(trail):
            raise no.MUST_STOP(unit=unit.name, hex=trail.at, enemy=self.zones[trail.at])
        return twelfths(field.tables.movement.exit)

    def last_stop(self, trail: Trail, out_of_contact: bool = False) -> Trail:
        """The farthest point of a trail at which the unit may stay."""
        stop = so_far = self.start
        for name in trail.path:
            so_far = so_far.onto(name, self._ways(so_far.at)[name])
            if self.can_stop(so_far) and not (out_of_contact and name in self.zones):
                stop = so_far
        return stop

    def itemised(self, trail: Trail) -> str:
        """What a trail has paid for, as in "clear 3, stream 1"."""
        paid: Counter[str] = Counter()
        for a, b in pairwise((self.start.at, *trail.path)):
            for item, cost in self.field.ground.items(a or None, b, self.unit.arm):
                paid[item] += cost
        return ", ".join(f"{item} {points(cost)}" for item, cost in paid.items())
