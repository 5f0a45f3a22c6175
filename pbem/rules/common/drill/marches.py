"""Marches: orders that spread a formation around a goal, and last from turn to turn (march)."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from pbem.board.hexes import Grid, Hex
from pbem.board.spread import share_out, slots
from pbem.engine.orders import UnitOrder
from pbem.rules.common.drill.corrections import MARCH_TARGET
from pbem.rules.common.drill.field import DrillField, U
from pbem.rules.common.drill.orders import MOVEMENT, Assault, Fire, March, MarchOrder, Target
from pbem.rules.common.hex.caution import Caution, safety_advice
from pbem.rules.common.hex.marches import Goals, MarchEnd, Stop

S = TypeVar("S", bound=Stop)
F = TypeVar("F", bound=DrillField[Any])
Remainder = March | MarchEnd
"""What is left of a march after this turn, or why it is over."""


class Marcher(ABC, Generic[U, S]):
    """Plans one unit's march. `S` is the rule set's type for how a unit stands after part of a move."""

    def __init__(self, field: DrillField[U], unit: U, caution: Caution) -> None:
        self._field = field
        self._unit = unit
        self._caution = caution

    def caution_for(self, march: March) -> Caution | None:
        """What the unit keeps out of on this march; None if it goes wherever it can."""
        return self._caution if march.safely else None

    def leg(self, start: S, march: March) -> tuple[S, Remainder]:
        """Where this turn's part of a march ends, and what remains of the march."""
        end, goals = self.travel(start, march)
        if goals and end is start and not self._unit.expected:
            is_deterred = march.safely and self.travel(start, replace(march, safely=False))[0] is not start
            return end, MarchEnd.UNSAFE if is_deterred else MarchEnd.BLOCKED
        if not goals:
            if ready := self.deployed(end, march):
                return ready, MarchEnd.ARRIVED
            goals = march.goals[-1:]
        return end, MarchEnd.CONTACT if self._field.in_contact(self._unit, end.at) else replace(march, goals=goals)

    @abstractmethod
    def travel(self, start: S, march: March) -> tuple[S, Goals]:
        """How far the unit gets in its marching formation, and the goals that it has yet to reach."""

    @abstractmethod
    def deployed(self, end: S, march: March) -> S | None:
        """The unit at its last goal, formed and faced as ordered; None if that must wait for the next turn."""


def ends_march(
    field: F, unit: U, order: UnitOrder, can_fire: Callable[[F, U, Hex], bool], can_assault: Callable[[F, U, Hex], bool]
) -> bool:
    """Whether an order ends the unit's march before the turn's moves are made (march).

    A new move does, and so does an attack that names the unit and that it can make from where it stands. Leave to fire
    at will does not, nor does a conditional line.
    """
    if order.condition or (isinstance(order, Fire) and not order.targets):
        return False
    if unit.id in order.unnamed:
        return order.slot == MOVEMENT
    if not (unit.march and isinstance(order, Fire | Assault) and field.play.applies(MARCH_TARGET)):
        return True

    def can_attack(target: Target, can: Callable[[F, U, Hex], bool]) -> bool:
        held = (name for name in field.hexes_of(target) if field.foes(name, unit.side))
        return bool(unit.at) and any(can(field, unit, name) for name in held)

    if isinstance(order, Fire):
        return all(can_attack(target, can_fire) for target in order.targets)
    if order.target:
        return can_attack(order.target, can_assault)
    beside = field.foes_beside(unit.hex, unit.side) if unit.at else []
    return any(can_attack(Target(unit=foe.id), can_assault) for foe in beside)


def caution_of(field: F, unit: U, in_zone: Callable[[Hex], object], can_fire: Callable[[F, U, Hex], bool]) -> Caution:
    """What a unit keeps out of if it marches safely: enemy zones, and where enemy guns can fire as they now stand."""

    @cache
    def batteries() -> list[U]:
        return [foe for foe in field.units.values() if foe.at and foe.is_guns and foe.side != unit.side]

    def under_fire(name: Hex) -> bool:
        with field.without(unit):  # it cannot hide behind itself
            return any(battery.is_troops and can_fire(field, battery, name) for battery in batteries())

    return Caution(lambda name: bool(field.foes(name, unit.side) or in_zone(name)), under_fire)


def advice_on(field: DrillField[U], units: Sequence[U], order: MarchOrder) -> list[str]:
    """A receipt's suggestion of `safely`, if guns or a lone leader among these units are to march toward the enemy."""
    if order.march.safely or not (order.lasting and field.play.rehearsing):
        return []
    grid, goal = field.grid, order.march.goals[-1]

    def nears_enemy(unit: U) -> bool:
        foe = goal if field.foes(goal, unit.side) else field.nearest_foe(goal, unit.side)
        return foe is not None and grid.distance(goal, foe) < grid.distance(unit.origin, foe)

    helpless = [unit.name for unit in units if (unit.is_guns or unit.is_leader) and nears_enemy(unit)]
    return [safety_advice(helpless)] if helpless else []


def follow(field: DrillField[U], leader: U, troops: Sequence[U]) -> str:
    """Have a leader keep with one of these units from now on, and return what a receipt says of it."""
    leader.keep_with(troops)
    return f"{leader.name} keeps with {field.units[leader.follows or ''].name}, until he has another order."


def attach_leaders(field: DrillField[U], units: Sequence[U]) -> tuple[list[U], list[str]]:
    """Have the leaders among these units follow the troops. Return those who are left to march, and the notes."""
    troops = [unit for unit in units if not unit.is_leader]
    if not troops:
        return list(units), []
    return troops, [follow(field, leader, troops) for leader in units if leader.is_leader]


def spread(
    field: DrillField[U],
    units: Sequence[U],
    march: March,
    *,
    heading: int,
    abreast: bool,
    suits: Callable[[U, Hex], object],
    is_free: Callable[[Hex], bool] = lambda _: True,
) -> dict[U, March]:
    """Each unit's own march, to a free hex near the goal that suits it. A single unit goes to the goal itself.

    Units that go `abreast` form a rank across their facing: the one ordered, else toward the nearest enemy, else
    `heading`. Lines that are to extend get every second hex.
    """
    grid, goal = field.grid, march.goals[-1]
    if len(units) < 2 or units[0].is_leader:
        return dict.fromkeys(units, march)
    foe = field.nearest_foe(goal, units[0].side)
    facing = march.facing or (grid.bearing(goal, foe) if foe else heading)
    pitch = 2 if march.extend else 1
    around = slots(grid, goal, pitch * len(units), facing if abreast else None)
    free = [name for name in around if grid.distance(name, goal) % pitch == 0 and is_free(name)]
    given = share_out(grid, [unit.origin for unit in units], free, lambda index, name: suits(units[index], name))
    return {unit: replace(march, goals=(*march.goals[:-1], given.get(index, goal))) for index, unit in enumerate(units)}


def foremost_first(grid: Grid, marches: Mapping[U, March]) -> list[tuple[U, March]]:
    """The units with their marches, those nearest to their next goals first, so that they make room for the rest."""
    return sorted(marches.items(), key=lambda item: grid.distance(item[0].origin, item[1].goals[0]))
