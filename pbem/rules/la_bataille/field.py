"""The battlefield while a step runs: a position, indexed by hex, and the few ways to change it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from pbem.board.hexes import Hex
from pbem.board.whereabouts import Whereabouts
from pbem.engine.events import Audience
from pbem.engine.play import Play
from pbem.engine.refusals import Refusal
from pbem.rules.drill.orders import Target
from pbem.rules.la_bataille.events import Displaced, Gait, Lost, Removed
from pbem.rules.la_bataille.ground import ground_of
from pbem.rules.la_bataille.hidden import duplicate
from pbem.rules.la_bataille.position import Position, chain_of_command
from pbem.rules.la_bataille.units import SIDES, Fate, Unit, opponent


def own_side(unit: Unit) -> Audience:
    return Audience(sides=(unit.side,))


class Field:
    def __init__(self, position: Position, play: Play) -> None:
        self.position = position
        self.play = play
        self.emit = play.emit
        self.dice = play.dice
        self.setting = position.setting
        self.tables = position.setting.tables
        self.ground = ground_of(position.setting)
        self.grid = self.ground.grid
        self.units = {unit.id: unit for unit in position.units}
        self.touched: set[Hex] = set()
        """Hexes whose stacks have changed since they were last put in order."""
        self.moving: set[str] = set()
        """The units that have a move or march among this step's orders."""
        self.assaulting: dict[str, Target] = {}
        """What each unit is ordered to assault in this step."""
        self.volleys: dict[Hex, list[Unit]] = {}
        """Who has been told to fire at each hex, as far as a rehearsal has got."""
        self._stacks: dict[Hex, list[Unit]] = {}
        self._whereabouts = {side: Whereabouts(self.grid) for side in SIDES}
        self._ranks = {unit: rank for rank, unit in enumerate(self.units)}
        for unit in position.units:
            self._list(unit)
            for name in unit.marks.fired_at:
                self.volleys.setdefault(name, []).append(unit)

    @property
    def side(self) -> str:
        """Whose player turn it is."""
        return self.play.place.side

    def named(self, unit_ids: Iterable[str]) -> list[Unit]:
        return [self.units[unit] for unit in unit_ids]

    def on_map(self, side: str) -> list[Unit]:
        """A side's troops, without its leaders."""
        return [u for u in self.position.units if u.at and u.side == side and not u.is_leader]

    def troops_within(self, name: Hex, side: str, radius: int) -> list[Unit]:
        hexes = self._whereabouts[side].within(name, radius)
        return self.in_order(unit for there in hexes for unit in self.troops(there, side))

    def in_order(self, units: Iterable[Unit]) -> list[Unit]:
        """As the scenario lists them."""
        return sorted(units, key=lambda unit: self._ranks[unit.id])

    def occupied(self, name: Hex) -> bool:
        return any(not unit.is_leader for unit in self._stacks.get(name, ()))

    def troops(self, name: Hex, side: str) -> list[Unit]:
        """A side's troops in a hex, from the top down."""
        stack = self._stacks.get(name)
        return [unit for unit in stack if unit.side == side and not unit.is_leader] if stack else []

    def foes(self, name: Hex, side: str) -> list[Unit]:
        stack = self._stacks.get(name)
        return [unit for unit in stack if unit.side != side and not unit.is_leader] if stack else []

    def foes_beside(self, name: Hex, side: str) -> list[Unit]:
        stacks = filter(None, map(self._stacks.get, self.grid.neighbours(name).values()))
        return [unit for stack in stacks for unit in stack if unit.side != side and not unit.is_leader]

    def nearest_foe(self, name: Hex, side: str) -> Hex | None:
        """The nearest other hex with unrouted enemy troops."""
        foes = self._whereabouts[opponent(side)]
        return foes.nearest(name, lambda there: there != name and self._menaces(there, side))

    def menaces(self, name: Hex, side: str, hexes: int) -> list[Hex]:
        """Every hex of unrouted enemy troops that could be the nearest, for one who goes so many hexes from here."""
        return self._whereabouts[opponent(side)].ever_nearest(name, hexes, lambda there: self._menaces(there, side))

    def _menaces(self, name: Hex, side: str) -> bool:
        return any(not foe.routed for foe in self.foes(name, side))

    def leaders(self, name: Hex, side: str) -> list[Unit]:
        return [unit for unit in self._stacks.get(name, ()) if unit.side == side and unit.is_leader]

    def inside_carre(self, unit: Unit) -> bool:
        """Whether the unit has entered an enemy carré's hex."""
        return bool(unit.at and not unit.in_carre and self.foes(unit.at, unit.side))

    def _list(self, unit: Unit) -> None:
        if unit.at:
            stack = self._stacks.setdefault(unit.at, [])
            stack.append(unit)
            self._whereabouts[unit.side].add(unit.at)
            stack.sort(key=lambda other: (other.is_guns, other.pile, other.id))

    def _unlist(self, unit: Unit) -> None:
        if unit.at:
            self._stacks[unit.at].remove(unit)
            self.touched.add(unit.at)

    def put(self, unit: Unit, name: Hex) -> None:
        """Place a unit in a hex, beneath any that are there."""
        if unit.at != name:
            self._unlist(unit)
            unit.pile = max((other.pile + 1 for other in self._stacks.get(name, ())), default=0)
            unit.at = name
            self._list(unit)
        self.touched.add(name)

    def displace(self, unit: Unit, path: Sequence[Hex], gait: Gait, rule: str) -> None:
        """Move a unit by some rule other than its own movement."""
        self.emit(Displaced(rule=rule, unit=unit.id, gait=gait, origin=unit.at, path=tuple(path)))
        unit.marks.charging = None
        if path:
            self.put(unit, path[-1])

    def remove(self, unit: Unit, fate: Fate, rule: str) -> None:
        self.take_off(unit, fate)
        self.emit(Removed(rule=rule, unit=unit.id, fate=fate))

    def take_off(self, unit: Unit, fate: Fate) -> None:
        self._unlist(unit)
        unit.at, unit.pile, unit.fate, unit.march = None, 0, fate, None

    def lose(self, units: Iterable[Unit], increments: int, rule: str) -> list[tuple[Unit, int]]:
        """Take a loss from the first unit, then the next; return who lost how many."""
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
        return taken

    def _names(self, unit: Unit) -> tuple[str, ...]:
        return (unit.name, *chain_of_command(self.position.formations, unit))

    def standing(self, unit: Unit, topic: str) -> str | None:
        return self.play.standing(unit.id, self._names(unit), topic)

    def decide(self, unit: Unit, topic: str, default: str) -> str:
        return self.play.decide(unit.id, self._names(unit), topic, default)

    def _memory_of(self, units: Sequence[Unit]) -> Callable[[], None]:
        """A function that puts these units back as they are now."""
        saved = [duplicate(unit) for unit in units]

        def restore() -> None:
            for unit, before in zip(units, saved, strict=True):
                self._unlist(unit)
                for name in Unit.__struct_fields__:
                    setattr(unit, name, getattr(before, name))
                self._list(unit)

        return restore

    @contextmanager
    def undone_if_refused(self, units: Sequence[Unit]) -> Iterator[None]:
        """In a rehearsal, a line that fails for one of its units leaves all of them as they were."""
        restore = self._memory_of(units)
        try:
            yield
        except Refusal:
            restore()
            raise

    @contextmanager
    def tentatively(self, units: Sequence[Unit]) -> Iterator[None]:
        restore = self._memory_of(units)
        try:
            yield
        finally:
            restore()
