"""Looking up the names in an order, among the pieces that its commander knows of."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Protocol, TypeVar

from msgspec import Struct

from pbem import limits
from pbem.board.hexes import Grid
from pbem.engine.refusals import ABSENT, AMBIGUOUS, NOT_YOURS, UNKNOWN_NAME
from pbem.engine.seats import ALL, Piece, Seat
from pbem.notation.text import fold, plain, printable, suggestion
from pbem.notation.words import looks_like_hex, split

RESERVED = frozenset(
    {ALL, "and", "cancel", "dispatch", "end", "except", "if", "not", "offer", "orders", "pass", "pause"}
    | {"protest", "resign", "standing", "then"}
)


class Named(Protocol):
    """A rule set's unit, as far as finding it by name goes."""

    id: str
    name: str
    side: str


U = TypeVar("U", bound=Named)


def hex_name_fault(name: str, grid: Grid) -> str | None:
    """Why a name would be read as a hex, as F1 may be on a map with letters; None if it would not."""
    if all(map(grid.find, filter(None, plain(name).split("-")))) and name.strip("-"):
        return f"{name} would be read as a hex of this map. Add to the name, as in {name}-Inf"
    return None


def name_fault(name: str, grid: Grid | None = None) -> str | None:
    """Why an order could not use this name for a unit or formation; None if it could."""
    if len(name) > 20:
        return "a name has at most 20 characters. Shorten it"
    words = split(name)
    if len(words) != 1 or fold(words[0]) != fold(name) or printable(name) != name or set(name) & set("#;:"):
        joined = "-".join(split(re.sub("[#;:]", " ", printable(name))))
        fault = "a name must be one word, without commas, brackets, # or ;"
        return f"{fault}. Try {joined}" if joined else fault
    if not name[0].isalnum() or name.partition(".")[0].isdigit() or looks_like_hex(name):
        return "a name must begin with a letter or digit, and not look like a hex or a number. Add a letter"
    if fold(name) in RESERVED:
        return f'"{name}" is a word of the order language. Choose another name'
    return hex_name_fault(name, grid) if grid else None


def naming_faults(units: Iterable[U], groups: Callable[[U], Iterable[str]], grid: Grid | None = None) -> Iterator[str]:
    """The faults of units and formations whose names an order could not use, or could not tell apart."""
    owners: dict[tuple[str, str], str] = {}
    seen: set[tuple[str, str]] = set()
    for unit in units:
        path = f"units.{unit.id}"
        named = [(unit.name, path, f"{path}:")]
        for group in groups(unit):
            if (unit.side, group) not in seen:
                named.append((group, f"the formation {group}", f"{path}.command: {group}:"))
            seen.add((unit.side, group))
        for name, owner, where in named:
            if fault := name_fault(name, grid):
                yield f"{where} {fault}"
            if (first := owners.setdefault((unit.side, fold(name)), owner)) != owner:
                yield f"{where} has the same name as {first}. Rename one"


class Subject(Struct, frozen=True):
    """A unit or formation that a line is addressed to, with those of its pieces that the commander has."""

    label: str
    pieces: tuple[Piece, ...]
    is_group: bool


class Names:
    """The names that one commander can use: his own units and formations, and the enemy that he knows of."""

    def __init__(self, pieces: Sequence[Piece], seat: Seat) -> None:
        self.pieces = pieces
        self.side = seat.side
        self._commanded = set(seat.units)
        self._suggestions = 0
        self._friends = {fold(p.name): p for p in pieces if p.side == seat.side}
        self._enemies = {fold(p.name): p for p in pieces if p.side != seat.side}
        self._groups: dict[str, tuple[str, list[Piece]]] = {ALL: (ALL, [])}
        for piece in self._friends.values():
            for group in (*piece.groups, ALL):
                self._groups.setdefault(fold(group), (group, []))[1].append(piece)

    def is_subject(self, word: str) -> bool:
        return fold(word) in self._friends or fold(word) in self._groups

    def is_target(self, word: str) -> bool:
        return fold(word) in self._enemies

    def subject(self, word: str) -> Subject:
        """The commander's unit or formation of this name, whether or not it can act now."""
        if piece := self._friends.get(fold(word)):
            found = Subject(piece.name, (piece,), is_group=False)
        elif group := self._groups.get(fold(word)):
            found = Subject(group[0], tuple(group[1]), is_group=True)
        elif self.is_target(word):
            raise UNKNOWN_NAME(what=f"{word} is an enemy unit, not one of yours.", hint="")
        else:
            known = chain(self._names(self._friends.values()), (label for label, _ in self._groups.values()))
            raise UNKNOWN_NAME(what=f'You have no unit or formation "{word}".', hint=self._suggestion(word, known))
        mine = tuple(piece for piece in found.pieces if piece.id in self._commanded)
        if not mine and found.label != ALL:
            raise NOT_YOURS(unit=found.label)
        return Subject(found.label, mine, found.is_group)

    def ready(self, subject: Subject) -> tuple[Piece, ...]:
        """The pieces of a subject that can take orders now."""
        present = tuple(piece for piece in subject.pieces if not piece.absence)
        if not present and subject.label != ALL:
            reasons = {piece.absence for piece in subject.pieces}
            absence = reasons.pop() if len(reasons) == 1 else "has no unit in play"
            raise ABSENT(unit=subject.label, absence=absence)
        return present

    def target(self, word: str) -> Piece:
        """The enemy unit of this name."""
        piece = self._enemies.get(fold(word))
        if piece is None and self.is_subject(word):
            raise UNKNOWN_NAME(what=f"{word} is on your own side.", hint="")
        if piece is None:
            hint = self._suggestion(word, self._names(p for p in self._enemies.values() if p.at))
            raise UNKNOWN_NAME(what=f'You see no enemy unit "{word}".', hint=hint)
        if piece.absence:
            raise ABSENT(unit=piece.name, absence=piece.absence)
        return piece

    def either(self, word: str, friendly: bool | None) -> Piece:
        """The unit of this name on either side. `friendly` says which, if both have one."""
        friend = self._friends.get(fold(word)) if friendly is not False else None
        enemy = self._enemies.get(fold(word)) if not friendly else None
        if friend and enemy:
            raise AMBIGUOUS(what=f"Both sides have a {word}.", hint=f'Write "own {word}" or "enemy {word}".')
        if found := friend or enemy:
            return found
        whose = "" if friendly is None else "friendly " if friendly else "enemy "
        hint = self._suggestion(word, self._names(p for p in self.pieces if friendly in (None, p.side == self.side)))
        raise UNKNOWN_NAME(what=f'You see no {whose}unit "{word}".', hint=hint)

    def _suggestion(self, word: str, known: Iterable[str]) -> str:
        """A hint that names the nearest known words.

        Searching an army is slow, so hints stop once a receipt is full. A bad line may be read twice.
        """
        self._suggestions += 1
        return suggestion(word, known) if self._suggestions <= 2 * limits.ERRORS_LISTED else ""

    @staticmethod
    def _names(pieces: Iterable[Piece]) -> Iterable[str]:
        return (piece.name for piece in pieces)
