"""The battlefield while a step runs: a position, indexed by hex, and the few ways to change it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

from pbem.board.facing import hours_apart
from pbem.board.hexes import Hex
from pbem.engine.events import Audience, only
from pbem.engine.orders import UnitOrder
from pbem.engine.play import Play
from pbem.engine.prose import listing
from pbem.engine.refusals import Refusal
from pbem.rules.common.drill.field import DrillField
from pbem.rules.common.drill.orders import Target
from pbem.rules.common.undo import Restore
from pbem.rules.great_redoubt.corrections import ENTRY_HEXES, SWAP, TRUE_CAUSES
from pbem.rules.great_redoubt.model import refusals as no
from pbem.rules.great_redoubt.model.events import Displaced, Gait, MarchEnded, Removed, SecretRoll
from pbem.rules.great_redoubt.model.ground import ground_of
from pbem.rules.great_redoubt.model.options import FLANK_ATTACK
from pbem.rules.great_redoubt.model.orders import SET_UP
from pbem.rules.great_redoubt.model.position import Position
from pbem.rules.great_redoubt.model.units import ALL_ROUND, RUSSIAN, SIDES, Fate, Formation, State, Unit

_UMPIRE_ALONE = Audience()


class Waypoint(NamedTuple):
    """How a unit stood at one point of a move that it has made."""

    at: Hex
    formation: Formation
    facing: int


class Field(DrillField[Unit]):
    """A position indexed for play."""

    def __init__(self, position: Position, play: Play) -> None:
        self.position = position
        self.setting = position.setting
        self.tables = position.setting.tables
        self.ground = ground_of(position.setting)
        super().__init__(position.units, position.formations, SIDES, self.ground.grid, play)
        self.setting_up = play.place.phase == SET_UP
        """Whether this step is a set-up, in which nothing moves or fires."""
        self.assaults: dict[Hex, list[Unit]] = {}
        """Who has been told to assault each hex, as far as a rehearsal has got."""
        self.arrivals = count(1 + max((unit.marks.arrival for unit in position.units), default=0))
        """Numbers the units in the order in which they end their moves."""
        self.to_move: set[str] = set()
        """The ids of the units that have a move, march or charge among this step's orders."""
        self.trails: dict[Unit, list[Waypoint]] = {}
        """The moves made in this phase, each from its start to its end."""
        self.reliefs: dict[Unit, UnitOrder] = {}
        """The units that have moved into the hex of a friend who has yet to leave it, each with its order."""
        self.halted_to_attack: list[Unit] = []
        """The units whose marches this step's orders to fire or assault have ended."""
        self.set_up_ground: dict[str, set[Hex]] = {}
        """By side, where it may place units, once that has been worked out."""

    @cached_property
    def members(self) -> dict[str, list[Unit]]:
        """The units of each formation, those of its parts included."""
        members: dict[str, list[Unit]] = {name: [] for name in self.position.formations}
        for unit in self.position.units:
            for name in self.chain(unit):
                members[name].append(unit)
        return members

    @property
    def explains_in_full(self) -> bool:
        """Whether a refusal may have its fullest cause. The cause of a lapse is stored, so that needs a correction."""
        return self.play.rehearsing or self.play.applies(TRUE_CAUSES)

    def at(self, name: Hex) -> list[Unit]:
        return [*self._stacks.get(name, ())]

    def faces(self, unit: Unit, name: Hex) -> bool:
        """Whether a hex lies to the unit's front (facing)."""
        hours = self.grid.hexsides_toward(unit.hex, name)
        return unit.formation in ALL_ROUND or any(hours_apart(unit.facing, hour) <= 2 for hour in hours)

    def front_of(self, unit: Unit) -> list[Hex]:
        """The hexes next to a unit that lie to its front."""
        return [near for near in self.grid.neighbours(unit.hex).values() if self.faces(unit, near)]

    def zone_holders(self, name: Hex, side: str) -> list[Unit]:
        """The enemies of `side` whose zone of control covers a hex (zone)."""
        return [
            foe
            for foe in self.foes_beside(name, side)
            if not foe.routed
            and (foe.formation in ALL_ROUND or self.grid.neighbours(foe.hex).get(foe.facing) == name)
            and self.ground.crossing(foe.hex, name) != "river"
        ]

    def in_zone(self, name: Hex, side: str) -> bool:
        return self.may_touch_foes(name, side) and bool(self.zone_holders(name, side))

    def is_forbidden(self, unit: Unit, name: Hex) -> bool:
        """Whether a hex is one of the flank entries, where no Russian may stop (gr-flank-hexes)."""
        if unit.side != RUSSIAN or FLANK_ATTACK not in self.play.options:
            return False
        if self.play.applies(ENTRY_HEXES) and not (self.position.flank or self.setting_up):
            return False
        return any(name in hexes for hexes in self.tables.flank.hexes.values())

    def rival(self, unit: Unit, name: Hex) -> Unit | None:
        """The friend that would keep a unit from stopping in a hex, even if it is captured guns (stacking)."""
        for other in self._stacks.get(name, ()):
            is_friend = other is not unit and other.side == unit.side
            if is_friend and not (other.is_leader or unit.is_leader) and other.is_guns == unit.is_guns:
                return other
        return None

    def may_relieve(self, unit: Unit, name: Hex) -> bool:
        """Whether a hex is full only of a friend who has yet to move or march in this phase (stacking)."""
        if not (self.play.applies(SWAP) and self.rival(unit, name)) or self.is_forbidden(unit, name):
            return False
        return all(
            other.order is State.GOOD and "move" not in other.marks.done and (other.id in self.to_move or other.march)
            for other in self.at(name)
            if not other.is_leader and other.side == unit.side and other.is_guns == unit.is_guns
        )

    def must_have_room(self, unit: Unit, name: Hex) -> None:
        if other := self.rival(unit, name):
            cause = no.FORESTALLED if other.marks.arrival and self.explains_in_full else no.OVERSTACKED
            raise cause(hex=name, unit=unit.name, other=other.name)
        if self.is_forbidden(unit, name):
            raise no.FLANK_HEX(hex=name)

    def has_room(self, unit: Unit, name: Hex) -> bool:
        is_taken = self._stacks.get(name) and (self.rival(unit, name) or self.foes(name, unit.side))
        return not (is_taken or self.is_forbidden(unit, name))

    def displace(self, unit: Unit, path: Sequence[Hex], gait: Gait, rule: str) -> None:
        """Move a unit by some rule other than its own movement."""
        self.emit(Displaced(rule=rule, unit=unit.id, gait=gait, origin=unit.at, path=tuple(path)))
        self.put(unit, path[-1])
        unit.formation = self.ground.formation_at(unit, unit.formation, path[-1])

    def remove(self, unit: Unit, rule: str) -> None:
        """Take a unit out of play, and tell of it."""
        self.emit(Removed(rule=rule, unit=unit.id, fate=self.take_off(unit)))

    def take_off(self, unit: Unit) -> Fate:
        """Take a unit out of play with no event, and return its fate."""
        self.put(unit, None)
        unit.fate = Fate.FALLEN if unit.is_leader else Fate.LOST
        unit.march = unit.follows = unit.due = None
        return unit.fate

    def break_off_march(self, unit: Unit, why: str) -> None:
        """End any march of a unit that combat has overtaken, and tell its commander why."""
        if unit.march and self.play.applies(TRUE_CAUSES):
            self.emit(MarchEnded(rule="march", audience=only(self.play.commanders[unit.id]), unit=unit.id, why=why))
        unit.march = None

    def told(self, unit: Unit) -> Audience | None:
        """Who learns of a unit's losses and checks; None for everybody (gr-secret-hits, gr-subordinate)."""
        return only(self.play.commanders[unit.id]) if self.setting.umpired else None

    def roll(self, purpose: str, dice: int = 1) -> int:
        return sum(self.play.dice.roll(purpose) for _ in range(dice))

    def record(self, rule: str, purpose: str, roll: int, unit: Unit | None = None, turn: int | None = None) -> None:
        """Make the event for a roll that an umpire keeps to himself."""
        audience = _UMPIRE_ALONE if self.setting.umpired else None
        self.emit(
            SecretRoll(
                rule=rule, audience=audience, purpose=purpose, unit=unit.id if unit else "", roll=roll, turn=turn
            )
        )

    def target_hex(self, target: Target) -> Hex:
        """The hex of enemy troops that an order is aimed at, or a `Refusal` if there are none."""
        name = self.hex_of(target)
        if not (name and self.foes(name, self.side)):
            raise self._no_target(target, name)
        return name

    def _no_target(self, target: Target, name: Hex | None) -> Refusal:
        if name is None:
            gone = self.units[target.unit or ""].name
            return no.TARGET_GONE(target=gone) if self.explains_in_full else no.NO_TARGET(target=f"the place of {gone}")
        others = [unit for unit in self.at(name) if unit.side != self.side]
        if others and self.explains_in_full:
            what = (f"{unit.name}, {'a leader' if unit.is_leader else 'which is captured'}" for unit in others)
            return no.NO_TROOPS(hex=name, others=listing(what))
        return no.NO_TARGET(target=name)

    def checkpoint(self, units: Sequence[Unit]) -> Restore:
        restore_units, flank = super().checkpoint(units), self.position.flank

        def restore() -> None:
            restore_units()
            self.position.flank = flank

        return restore
