"""Who stands where, and the standing orders that reach a unit through its formations."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from pbem.board.hexes import Grid, Hex
from pbem.board.whereabouts import Whereabouts
from pbem.engine.play import Play
from pbem.rules.common.drill.command import Body, chain_of_command
from pbem.rules.common.drill.orders import Target
from pbem.rules.common.drill.troops import Troops
from pbem.rules.common.hex.field import HexField

U = TypeVar("U", bound=Troops)


class DrillField(HexField[U]):
    """A hex field with leaders, routed units and a chain of command."""

    def __init__(
        self, units: Sequence[U], formations: Mapping[str, Body], sides: Sequence[str], grid: Grid, play: Play
    ) -> None:
        super().__init__(units, grid, play)
        self.assaulting: dict[str, Target] = {}
        """What each unit is ordered to assault in this step."""
        self.volleys: dict[Hex, list[U]] = {}
        """Who has been told to fire at each hex, as far as a rehearsal has got."""
        self._formations = formations
        self._whereabouts = {side: Whereabouts(grid) for side in sides}
        self._enemy = dict(zip(sides, reversed(sides), strict=True))
        for unit in units:
            self._set_down(unit)

    def _depth_in_stack(self, unit: U) -> tuple[int | str, ...]:
        return unit.is_guns, unit.id

    def _set_down(self, unit: U) -> None:
        super()._set_down(unit)
        if unit.at:
            self._whereabouts[unit.side].add(unit.at)

    def on_map(self, side: str) -> list[U]:
        """A side's troops, without its leaders."""
        return [unit for unit in self.units.values() if unit.at and unit.side == side and unit.is_troops]

    def troops(self, name: Hex, side: str) -> list[U]:
        """A side's troops in a hex, from the top down."""
        stack = self._stacks.get(name)
        return [unit for unit in stack if unit.side == side and unit.is_troops] if stack else []

    def leaders(self, name: Hex, side: str) -> list[U]:
        return [unit for unit in self._stacks.get(name, ()) if unit.side == side and unit.is_leader]

    def foes(self, name: Hex, side: str) -> list[U]:
        """The troops in a hex that are enemies of this side, from the top down."""
        stack = self._stacks.get(name)
        return [unit for unit in stack if unit.side != side and unit.is_troops] if stack else []

    def may_touch_foes(self, name: Hex, side: str) -> bool:
        """A quick test that most hexes fail: whether an enemy of this side has stood beside a hex in this step."""
        return name in self._whereabouts[self._enemy[side]].surroundings

    def foes_beside(self, name: Hex, side: str) -> list[U]:
        """The enemies of this side in the hexes around one."""
        if not self.may_touch_foes(name, side):
            return []
        stacks = filter(None, map(self._stacks.get, self.grid.neighbours(name).values()))
        return [unit for stack in stacks for unit in stack if unit.side != side and unit.is_troops]

    def foes_within(self, name: Hex, side: str, radius: int) -> list[U]:
        """The enemies of this side up to so many hexes away, the nearest first."""
        hexes = self._whereabouts[self._enemy[side]].within(name, radius)
        return [foe for there in hexes for foe in self.foes(there, side)]

    def in_contact(self, unit: U, name: Hex) -> bool:
        """Whether a unit in that hex would touch an unrouted enemy, which ends a march."""
        return not unit.is_leader and any(not foe.routed for foe in self.foes_beside(name, unit.side))

    def holders(self, name: Hex) -> list[str]:
        """The sides that have unrouted troops in a hex."""
        return [side for side in self._enemy if any(not unit.routed for unit in self.troops(name, side))]

    def hex_of(self, target: Target) -> Hex | None:
        """The hex of a target; None if it is a unit that has left the map."""
        return self.units[target.unit].at if target.unit else target.at

    def hexes_of(self, target: Target) -> Sequence[Hex]:
        """Every hex in which a target can be attacked."""
        name = self.hex_of(target)
        return [name] if name else []

    def nearest_friend(self, name: Hex, side: str) -> Hex | None:
        return self._whereabouts[side].nearest(name, lambda there: self.troops(there, side))

    def nearest_foe(self, name: Hex, side: str) -> Hex | None:
        """The nearest other hex with unrouted enemy troops."""
        foes = self._whereabouts[self._enemy[side]]
        return foes.nearest(name, lambda there: there != name and self._menaces(there, side))

    def menaces(self, name: Hex, side: str, hexes: int) -> list[Hex]:
        """Every hex of unrouted enemy troops that could be the nearest, for one who goes so many hexes from here."""
        return self._whereabouts[self._enemy[side]].ever_nearest(name, hexes, lambda there: self._menaces(there, side))

    def _menaces(self, name: Hex, side: str) -> bool:
        return any(not foe.routed for foe in self.foes(name, side))

    def chain(self, unit: U) -> tuple[str, ...]:
        """The formations that a unit belongs to, smallest first."""
        return chain_of_command(self._formations, unit.command)

    def standing_order(self, unit: U, topic: str) -> str | None:
        """The value of the unit's standing order on a topic, if it has one."""
        return self.play.standing_order(unit.id, (unit.name, *self.chain(unit)), topic)

    def decide(self, unit: U, topic: str, default: str) -> str:
        """The value of the unit's standing order, or else the default. Its owner is told which it was."""
        return self.play.decide(unit.id, (unit.name, *self.chain(unit)), topic, default)
