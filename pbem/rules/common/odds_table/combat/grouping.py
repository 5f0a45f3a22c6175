"""The default that adds to attacks and regroups them, until every duty is met (default-attacks)."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from heapq import heappop, heappush

from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.rules.common.odds_table.combat.duties import Duties
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.plan import Attack, Party, Plan
from pbem.rules.common.odds_table.model.units import Unit


class Grouping:
    """Changes a plan to meet duties. It looks only around the duties that are unmet, however long the front is."""

    def __init__(self, field: Field, plan: Plan, duties_of: Callable[[Iterable[Unit]], Duties]) -> None:
        self.field = field
        self.plan = plan
        self._duties_of = duties_of
        self._duties_around = cache(lambda name: duties_of(self._units_among([name])))

    def meet_duties(self, parties: Iterable[Party]) -> None:
        """Meet the duties of these units, and of those beside these hexes. All others must be met already.

        Each change meets one duty. Only guns that are drawn off a bombardment can undo another, and they never go back.
        """
        touching = self._duties_of(self._units_among(parties)).touching
        self._cover_all({name for near in touching.values() for name in near})
        for unit, near in touching.items():
            if unit not in self.plan:
                self._employ(unit, near)

    def _units_among(self, parties: Iterable[Party]) -> list[Unit]:
        """The side's units that touch the enemy, among these units or beside these hexes, in the scenario's order."""
        field, units = self.field, set[Unit]()
        for party in parties:
            if isinstance(party, Unit):
                units.add(party)
            elif field.is_hostile(party, field.side):
                units.update([unit for near in field.ground.touching(party) for unit in field.stack(near)])
        zones = field.zones(field.side)
        return field.in_order([unit for unit in units if unit.at in zones and unit.side == field.side])

    def _cover_all(self, hexes: Iterable[Hex]) -> None:
        """Have each of these hexes attacked if it must be, beginning with those that the fewest units touch."""
        waiting: list[tuple[int, Hex]] = []

        def wait(names: Iterable[Hex]) -> None:
            for name in (name for name in names if name not in self.plan):
                touching = self._duties_around(name).touching
                heappush(waiting, (sum(name in near for near in touching.values()), name))

        wait(hexes)
        while waiting:
            _, name = heappop(waiting)
            duties = self._duties_around(name)
            bound = duties.bound(self.plan.involving(duties.touching))
            near = [unit for unit in bound if name in duties.touching[unit]]
            if near and name not in self.plan and name not in duties.covered:
                wait(self._cover(name, near, duties))

    def _cover(self, name: Hex, near: list[Unit], duties: Duties) -> tuple[Hex, ...]:
        """Have a hex attacked: by an idle unit, else along with another target, else by a unit drawn off.

        `near` are the units that touch it. Return the hexes that this leaves unattacked.
        """
        plan = self.plan
        if free := [unit for unit in near if unit not in plan]:
            plan.add(Attack((min(free, key=lambda u: (len(duties.touching[u]), -u.strength)),), (name,)))
            return ()
        for attack in plan.involving(near):
            touching = self._duties_of(attack.units).touching
            adjacent = [unit for unit in attack.units if attack.targets[0] in touching.get(unit, ())]
            if adjacent and duties.may_widen(attack) and all(unit in near for unit in adjacent):
                plan.change(attack, replace(attack, targets=(*attack.targets, name)))
                return ()
        weakest = min(near, key=lambda unit: unit.strength)
        (attack,) = plan.involving([weakest])
        if rest := tuple(unit for unit in attack.units if unit is not weakest):
            plan.change(attack, replace(attack, units=rest))
        else:
            plan.take(attack)
        plan.add(Attack((weakest,), (name,)))
        return () if rest else attack.targets

    def _employ(self, unit: Unit, near: Sequence[Hex]) -> None:
        """Have a unit attack one of the hexes `near` it: by joining an attack if it can, else by taking a hex over."""
        plan = self.plan
        for attack in plan.involving(near):
            if all(name in near for name in attack.targets):
                plan.change(attack, replace(attack, units=(*attack.units, unit)))
                return
        for attack in plan.involving(near[:1]):
            plan.change(attack, replace(attack, targets=tuple(name for name in attack.targets if name != near[0])))
        plan.add(Attack((unit,), (near[0],)))
