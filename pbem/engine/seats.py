"""Who plays: commanders, the pieces they order, and everyone else who may read a report."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from pbem.engine.prose import listing
from pbem.errors import PbemError
from pbem.notation.text import fold, suggestion

ALL = "all"


class Seat(Struct, frozen=True, dict=True, forbid_unknown_fields=True):
    """A commander, with his side and the ids of his units; or another reader of reports."""

    name: str
    side: str = ""
    units: tuple[str, ...] = ()
    resigned: bool = False

    def knows_secrets_of(self, side: str) -> bool:
        return self.side == side or self.name == UMPIRE.name

    def commands(self, unit: str) -> bool:
        """Whether the unit with this id is his. The umpire counts as commanding all."""
        return unit in self._commanded or self.name == UMPIRE.name

    @cached_property
    def _commanded(self) -> frozenset[str]:
        return frozenset(self.units)


UMPIRE = Seat("umpire")
PUBLIC = Seat("")
"""A spectator, who knows only what every commander knows."""

_RESERVED = (UMPIRE.name, "orders", ALL)
_DEVICES = ("con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in range(10)))


class Piece(Struct, frozen=True):
    """What the engine needs to know of a unit, whatever the rule set."""

    id: str
    name: str
    side: str
    at: str | None
    groups: tuple[str, ...] = ()
    """The formations that it belongs to, smallest first."""
    states: tuple[str, ...] = ()
    """The words that a condition may test it for."""
    absence: str = ""
    """Why it can take no orders now, as in "is destroyed"; empty if it can."""
    wing: str = ""
    """The second hex of a unit that stands in two."""

    def stands_in(self, location: str) -> bool:
        return location in (self.at, self.wing)


def seat_named(seats: Sequence[Seat], name: str, game: str) -> Seat:
    for seat in seats:
        if fold(seat.name) == fold(name):
            return seat
    raise PbemError(f'{game} has no commander "{name}". It has {listing(seat.name for seat in seats)}.')


def commander_of(seats: Iterable[Seat]) -> dict[str, str]:
    """By unit id, the name of its commander."""
    return {unit: seat.name for seat in seats for unit in seat.units}


def seat_players(sides: Sequence[str], pieces: Sequence[Piece], commands: Mapping[str, Sequence[str]]) -> list[Seat]:
    """One seat for each named command, and one named as its side for whatever is left."""
    holders: dict[tuple[str, str], str] = {}
    side_of: dict[str, str] = {}
    for name, formations in commands.items():
        _check_name(name, side_of)
        groups = [_find_group(formation, pieces) for formation in formations]
        if len({side for side, _ in groups}) != 1:
            raise PbemError(f"Commander {name} needs formations of one side.")
        side_of[name] = groups[0][0]
        if fold(name) in sides and name != side_of[name]:
            raise PbemError(f"Commander {name} is named like a side; only {side_of[name]} would do for him.")
        for group in groups:
            if holders.setdefault(group, name) != name:
                raise PbemError(f"{group[1]} is given to both {holders[group]} and {name}.")

    def holder(piece: Piece) -> str:
        return next((holders[piece.side, g] for g in piece.groups if (piece.side, g) in holders), piece.side)

    seats = []
    for side in sides:
        named = [name for name in commands if side_of[name] == side and name != side]
        for name in (side, *named):
            units = tuple(piece.id for piece in pieces if piece.side == side and holder(piece) == name)
            if units or name in named or not named:
                seats.append(Seat(name, side, units))
    return seats


def _check_name(name: str, taken: Iterable[str]) -> None:
    """Refuse a commander's name that could not be a word in his orders, and a folder on any system."""
    if not (name[:1].isalpha() and name.replace("-", "").isalnum() and name[-1] != "-" and len(name) <= 20):
        raise PbemError(f'"{name}" cannot name a commander: use up to 20 letters, digits and dashes.')
    if fold(name) in _RESERVED + _DEVICES:
        raise PbemError(f'"{name}" is reserved, and cannot name a commander.')
    if fold(name) in map(fold, taken):
        raise PbemError(f"Two commanders are named {name}.")


def _find_group(word: str, pieces: Sequence[Piece]) -> tuple[str, str]:
    groups = {(piece.side, group) for piece in pieces for group in piece.groups}
    for side, group in sorted(groups):
        if fold(group) == fold(word):
            return side, group
    hint = suggestion(word, (group for _, group in groups))
    raise PbemError(f'The scenario has no formation "{word}". {hint}'.strip())
