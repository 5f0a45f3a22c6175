"""Retreat and displacement (retreat, displacement)."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Sequence

from pbem.board.hexes import Hex, crow_flight
from pbem.rules.common.odds_table.model.events import Closed, Gait, Hindrance, Retreated
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.units import Unit


class Retreat:
    """The retreats that one result brings."""

    def __init__(
        self, field: Field, winners: Sequence[Unit], push: Sequence[Hex] = (), attackers: Collection[Unit] = ()
    ) -> None:
        """The `winners` may have named hexes to `push` into. `attackers` are all who made the attack, if it failed."""
        self.field = field
        self.winners = winners
        self.push = push if field.tables.combat.retreats == "winner" else ()
        self._immovable = () if field.tables.combat.displace_attackers else attackers
        self._threats = [field.grid.point(unit.hex) for unit in winners]

    def of(self, units: Iterable[Unit], gait: Gait = Gait.RETREAT, rule: str = "retreat") -> None:
        """Retreat these units one by one. Leaders go with the first of their stack, if all its troops go."""
        field, going = self.field, list(units)
        for unit in going:
            stack = field.stack(unit.hex)
            deserted = not unit.is_leader and all(other in going or other.is_leader for other in stack)
            self._one(unit, [other for other in stack if deserted and other.is_leader], gait, rule)

    def _one(self, unit: Unit, escort: Sequence[Unit], gait: Gait, rule: str) -> None:
        chain = self.chain(unit, escort)
        if not chain:
            self.field.eliminate(unit, "retreat", shut_in=self._closed_to(unit))
            return
        (_, refuge), *displaced = chain
        for each in (unit, *escort):
            self._step(each, refuge, gait, rule)
        for (newcomer, _), (friend, to) in zip(chain, displaced, strict=False):
            self._step(friend, to, Gait.DISPLACED, "displacement", newcomer)

    def _closed_to(self, unit: Unit) -> list[Closed]:
        """What closes each hex around a unit that has no retreat."""
        field, zones = self.field, self.field.zones(unit.side)

        def closed(name: Hex) -> Closed:
            if field.is_hostile(name, unit.side):
                return Closed(name, Hindrance.ENEMY)
            if bar := field.ground.bar(unit.hex, name, unit.side):
                return Closed(name, Hindrance.GROUND, bar)
            if name in zones:
                return Closed(name, Hindrance.ZONE, zones[name])
            if any(friend in self._immovable for friend in field.stack(name)):
                return Closed(name, Hindrance.ATTACKERS)
            return Closed(name, Hindrance.FRIENDS)

        return [closed(name) for name in sorted(field.grid.neighbours(unit.hex).values())]

    def _step(self, unit: Unit, to: Hex, gait: Gait, rule: str, newcomer: Unit | None = None) -> None:
        """Move a unit one hex. A displaced unit is making way for a `newcomer`."""
        field, seen = self.field, self.field.witnesses(unit)
        cause = newcomer.id if newcomer and field.explains and field.witnesses(newcomer) in (None, seen) else ""
        field.emit(
            Retreated(rule=rule, audience=seen, unit=unit.id, origin=unit.hex, to=to, gait=gait, making_way_for=cause)
        )
        field.put(unit, to)
        field.gave_ground[unit.id] = gait
        unit.fought = True
        unit.end_march()

    def chain(self, unit: Unit, escort: Sequence[Unit] = ()) -> list[tuple[Unit, Hex]]:
        """The steps of a unit's retreat and of the friends who make way; empty if it has no retreat.

        It is the shortest chain that ends in a hex with room, and uses no hex twice (displacement).
        """
        field = self.field
        waiting: deque[tuple[Unit, list[tuple[Unit, Hex]]]] = deque([(unit, [])])
        seen = {unit.hex}
        while waiting:
            mover, before = waiting.popleft()
            ways = [name for name in self._ways(mover) if name not in seen]
            ways.sort(key=self._preference(mover, told=not before and len(ways) > 1))
            for name in ways:
                if field.fits([*field.stack(name), mover, *(() if before else escort)]):
                    return [*before, (mover, name)]
            seen.update(ways)
            for name in ways:
                friends = [u for u in field.stack(name) if not (u.is_leader or u in self._immovable)]
                friends.sort(key=lambda friend: friend.strength)
                waiting += [(friend, [*before, (mover, name)]) for friend in friends]
        return []

    def _ways(self, unit: Unit) -> list[Hex]:
        field, zones = self.field, self.field.zones(unit.side)
        ways = field.ground.ways(unit.hex, unit.arm, unit.side)
        return [name for name in ways if name not in zones and not field.is_hostile(name, unit.side)]

    def _preference(self, unit: Unit, told: bool) -> Callable[[Hex], tuple[int, int, int, Hex]]:
        """A key that sorts hexes: the chooser's wish first, then the farthest from the winners, then by number.

        The chooser is `told` of a standing order that he gave, if there is a choice for it to settle.
        """
        field, point = self.field, self.field.grid.point
        pushed = field.tables.combat.retreats == "winner" and self.winners
        chooser, topic = (self.winners[0], "push") if pushed else (unit, "retreat")
        wish = field.standing_order(chooser, topic)
        if wish and told and not self.push:
            field.play.decide(chooser.id, chooser.subjects, topic, wish)
        goal = point(wish.split()[-1]) if wish else None

        def key(name: Hex) -> tuple[int, int, int, Hex]:
            rank = self.push.index(name) if name in self.push else len(self.push)
            away = sum(crow_flight(point(name), threat) for threat in self._threats)
            return rank, crow_flight(point(name), goal) if goal else 0, -away, name

        return key
