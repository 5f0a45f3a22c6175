"""An attack, and those that are yet to be fought."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from pbem.board.hexes import Hex
from pbem.rules.common.odds_table.model.orders import NO_WISHES, Wishes
from pbem.rules.common.odds_table.model.units import Unit

Party = Unit | Hex
"""A unit that attacks, or a hex that is attacked."""


class Attack(Struct, frozen=True):
    """Units, adjacent or bombarding, against whole hexes."""

    units: tuple[Unit, ...]
    targets: tuple[Hex, ...]
    wishes: Wishes = NO_WISHES
    text: str = ""
    """The text of the order that it came from; empty if the default made it."""

    @property
    def parties(self) -> tuple[Party, ...]:
        return (*self.units, *self.targets)


class Plan:
    """The attacks that are yet to be fought, in order. No unit or target is in two of them.

    They are indexed, so that one fight need not look at all the others.
    """

    def __init__(self, attacks: Iterable[Attack] = ()) -> None:
        self._attacks: dict[int, Attack] = {}
        self._numbers: dict[Party, int] = {}
        self._added = 0
        self.unsettled: set[Party] = set()
        """The units and targets of every attack that has been added, changed or taken since the plan was settled."""
        self._settled = 0
        self._superseded: dict[int, Attack] = {}
        for attack in attacks:
            self.add(attack)

    def __iter__(self) -> Iterator[Attack]:
        return iter(self._attacks.values())

    def __len__(self) -> int:
        return len(self._attacks)

    def __contains__(self, party: Party) -> bool:
        """Whether a unit attacks, or a hex is attacked."""
        return party in self._numbers

    def add(self, attack: Attack) -> None:
        """Add an attack at the end, or instead of an earlier one on the same targets."""
        if earlier := self.involving(attack.targets[:1]):
            self.change(earlier[0], attack)
        else:
            self._file(self._added, attack)
            self._added += 1

    def change(self, attack: Attack, to: Attack) -> None:
        """Put another attack in the place of one."""
        self._file(self._unfile(attack), to)

    def take(self, attack: Attack) -> Attack:
        """Remove an attack from the plan, and return it."""
        del self._attacks[self._unfile(attack)]
        return attack

    def involving(self, parties: Iterable[Party]) -> list[Attack]:
        """The attacks by any of these units, or on any of these hexes."""
        numbers = {self._numbers[party] for party in parties if party in self._numbers}
        return [self._attacks[number] for number in sorted(numbers)]

    def settle(self) -> None:
        """Count changes afresh, from the plan as it now stands."""
        self.unsettled, self._settled, self._superseded = set(), self._added, {}

    def superseded(self) -> list[Attack]:
        """The attacks that have been changed or taken since the plan was settled, as they then were."""
        return [attack for _, attack in sorted(self._superseded.items())]

    def _file(self, number: int, attack: Attack) -> None:
        self._attacks[number] = attack
        self._numbers |= dict.fromkeys(attack.parties, number)
        self.unsettled.update(attack.parties)

    def _unfile(self, attack: Attack) -> int:
        """Drop an attack from the index, and return its number."""
        number = self._numbers[attack.targets[0]]
        if number < self._settled:
            self._superseded.setdefault(number, attack)
        for party in attack.parties:
            self._numbers.pop(party, None)
        self.unsettled.update(attack.parties)
        return number
