"""The battlefield while a step runs: a position, indexed by hex, and the few ways to change it."""

from collections.abc import Iterable, Sequence

from msgspec import UNSET

from pbem.board.hexes import Hex
from pbem.engine.events import Audience
from pbem.engine.play import Play
from pbem.rules.common.drill.field import DrillField
from pbem.rules.common.drill.orders import Target
from pbem.rules.la_bataille.formation.formations import least_for_two_hexes
from pbem.rules.la_bataille.model.events import ClosedUp, Closing, Displaced, Gait, Lost, Removed
from pbem.rules.la_bataille.model.ground import ground_of
from pbem.rules.la_bataille.model.position import Position
from pbem.rules.la_bataille.model.units import SIDES, Fate, Forcing, Formation, Unit


def own_side(unit: Unit) -> Audience:
    return Audience(sides=(unit.side,))


class Field(DrillField[Unit]):
    """A position indexed for play. A unit that stands in two hexes is in the stacks of both."""

    def __init__(self, position: Position, play: Play) -> None:
        self.position = position
        self.setting = position.setting
        self.tables = position.setting.tables
        self.premier = position.setting.tables.premier
        """The figures of the option `premier`; None in a game without it."""
        self.ground = ground_of(position.setting)
        super().__init__(position.units, position.formations, SIDES, self.ground.grid, play)
        self.dice = play.dice
        self.touched: set[Hex] = set()
        """Hexes whose stacks have changed since they were last put in order."""
        self.moving: set[str] = set()
        """The units that have a move or march among this step's orders."""
        self._ranks = {unit: rank for rank, unit in enumerate(self.units)}
        for unit in position.units:
            for name in unit.marks.fired_at:
                self.volleys.setdefault(name, []).append(unit)

    def _depth_in_stack(self, unit: Unit) -> tuple[int | str, ...]:
        return unit.is_guns, unit.pile, unit.id

    def in_order(self, units: Iterable[Unit]) -> list[Unit]:
        """These units in the order in which the scenario lists them."""
        return sorted(units, key=lambda unit: self._ranks[unit.id])

    def occupied(self, name: Hex) -> bool:
        """Whether a hex holds troops of either side."""
        return any(not unit.is_leader for unit in self._stacks.get(name, ()))

    def inside_carre(self, unit: Unit) -> bool:
        """Whether the unit has entered an enemy carré's hex."""
        return bool(unit.at and not unit.in_carre and self.foes(unit.at, unit.side))

    def foes_beside(self, name: Hex, side: str) -> list[Unit]:
        foes = super().foes_beside(name, side)
        return list(dict.fromkeys(foes)) if self.premier else foes

    def foes_within(self, name: Hex, side: str, radius: int) -> list[Unit]:
        return list(dict.fromkeys(super().foes_within(name, side, radius)))

    def foes_touching(self, unit: Unit) -> list[Unit]:
        """The enemies beside any hex of a unit."""
        return list(dict.fromkeys(foe for name in unit.hexes for foe in self.foes_beside(name, unit.side)))

    def leaders_with(self, unit: Unit) -> list[Unit]:
        """The leaders of its side in any hex of a unit."""
        return [leader for name in unit.hexes for leader in self.leaders(name, unit.side)]

    def nearest_hex(self, unit: Unit, name: Hex) -> Hex:
        """The hex of a unit that is nearest to another hex; of two as near, `at`."""
        return min(unit.hexes, key=lambda own: self.grid.distance(own, name)) if unit.wing else unit.hex

    def hexes_of(self, target: Target) -> Sequence[Hex]:
        return self.units[target.unit].hexes if target.unit else super().hexes_of(target)

    def is_screen(self, unit: Unit) -> bool:
        """Whether a unit is skirmishing cavalry that fires and cannot charge (premier-cavalry-screen)."""
        return bool(self.premier) and unit.is_cavalry and unit.formation is Formation.SKIRMISH

    def is_forced(self, unit: Unit) -> bool:
        """Whether a unit bears the penalties of a forced march, which last until its side's next turn."""
        return bool(unit.forced) and (unit.side != self.side or unit.marks.forcing is Forcing.PASSED)

    def has_fire(self, unit: Unit) -> bool:
        """Whether a unit is of a kind that fires."""
        return self.is_screen(unit) or not (unit.is_cavalry or unit.is_leader)

    def may_stand_in_two(self, unit: Unit, formation: Formation) -> bool:
        """Whether a unit is strong enough to stand in two hexes in a formation."""
        least = least_for_two_hexes(self.premier, unit, formation)
        return least is not None and unit.increments >= least

    def _lift(self, unit: Unit) -> None:
        for name in unit.hexes:
            self._stacks[name].remove(unit)
            self.touched.add(name)

    def _set_down(self, unit: Unit) -> None:
        super()._set_down(unit)
        if unit.at and unit.wing:
            self._stack_in(unit, unit.wing)
            self._whereabouts[unit.side].add(unit.wing)

    def put(self, unit: Unit, name: Hex | None, wing: Hex = "") -> None:
        """Put a unit in a hex and any wing, beneath those that are there; or with None, take it off the map."""
        if unit.at != name or (unit.wing or "") != wing:
            self._lift(unit)
            entered = [there for there in (name, wing) if there and there not in unit.hexes]
            beneath = [other.pile + 1 for there in entered for other in self._stacks.get(there, ())]
            unit.pile = max([*beneath, unit.pile if unit.at == name else 0])
            unit.at, unit.wing = name, wing or UNSET
            self._set_down(unit)
        self.touched.update(unit.hexes)

    def displace(self, unit: Unit, path: Sequence[Hex], gait: Gait, rule: str, wing: Hex = "") -> None:
        """Move a unit by some rule other than its own movement. It goes in one hex, unless a `wing` is given."""
        if path and not wing:
            self.close_up(unit, Closing.LEAVING)
        self.emit(Displaced(rule=rule, unit=unit.id, gait=gait, origin=unit.at, path=tuple(path), wing=wing or None))
        unit.marks.charging = None
        if path:
            self.put(unit, path[-1], wing)

    def close_up(self, unit: Unit, why: Closing) -> None:
        """Have a unit that stands in two hexes shrink to `at`, with the leaders that it would leave alone."""
        if not (wing := unit.wing):
            return
        self.emit(ClosedUp(rule="premier-long-line", unit=unit.id, at=unit.hex, left=wing, why=why))
        self.put(unit, unit.at)
        if self.troops(wing, unit.side):
            return
        for leader in self.leaders(wing, unit.side):
            self.displace(leader, [unit.hex], Gait.ESCORT, "leader-alone")
        for foe in self.foes_beside(unit.hex, unit.side):
            if foe.marks.charging == wing:
                foe.marks.charging = unit.hex
            if wing in foe.marks.fired_at and unit.hex not in foe.marks.fired_at:
                foe.marks.fired_at.append(unit.hex)  # so that it may still assault the unit that it fired at

    def remove(self, unit: Unit, fate: Fate, rule: str) -> None:
        """Take a unit out of play, and tell of it."""
        self.take_off(unit, fate)
        self.emit(Removed(rule=rule, unit=unit.id, fate=fate))

    def take_off(self, unit: Unit, fate: Fate) -> None:
        """Take a unit out of play, with no event."""
        self.put(unit, None)
        unit.fate, unit.march = fate, None

    def lose(self, units: Iterable[Unit], increments: int, rule: str) -> list[tuple[Unit, int]]:
        """Take a loss from the first unit, then from the next, and return who lost how many increments."""
        taken = []
        for unit in units:
            if lost := min(increments, unit.increments if unit.at else 0):
                increments -= lost
                unit.increments -= lost
                unit.losses += lost
                taken.append((unit, lost))
                self.emit(Lost(rule=rule, unit=unit.id, side=unit.side, lost=lost, left=unit.increments))
                if not unit.increments:
                    self.remove(unit, Fate.DESTROYED, rule)
                elif unit.wing and not self.may_stand_in_two(unit, unit.formation):
                    self.close_up(unit, Closing.LOSSES)
        return taken
