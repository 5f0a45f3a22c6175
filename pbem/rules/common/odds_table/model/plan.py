"""An attack, and those that are yet to be fought."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from pbem.board.hexes import Hex
from pbem.rules.common.odds_table.model.orders import NO_WISHES, Wishes
from pbem.rules.common.odds_table.model.units import Unit


class Attack(Struct, frozen=True):
    """Units, adjacent or bombarding, against whole hexes."""

    units: tuple[Unit, ...]
    targets: tuple[Hex, ...]
    wishes: Wishes = NO_WISHES
    text: str = ""
    """The text of the order that it came from; empty if the default made it."""


class Plan:
    """The attacks that are yet to be fought, in order. No unit or target is in two of them.

    They are indexed, so that one fight need not look at all the others.
    """

    def __init__(self, attacks: Iterable[Attack] = ()) -> None:
        self._attacks: dict[int, Attack] = {}
        self._numbers: dict[Unit | Hex, int] = {}
        self._added = 0
        for attack in attacks:
            self.add(attack)

    def __iter__(self) -> Iterator[Attack]:
        return iter(self._attacks.values())

    def __len__(self) -> int:
        return len(self._attacks)

    def add(self, attack: Attack) -> None:
        """Add an attack at the end, or instead of an earlier one on the same targets."""
        number = self._numbers.get(attack.targets[0], self._added)
        self._attacks[number], self._added = attack, self._added + 1
        self._numbers |= dict.fromkeys((*attack.units, *attack.targets), number)

    def involving(self, parties: Iterable[Unit | Hex]) -> list[Attack]:
        """The attacks by any of these units, or on any of these hexes."""
        numbers = {self._numbers[party] for party in parties if party in self._numbers}
        return [self._attacks[number] for number in sorted(numbers)]

    def take(self, attack: Attack) -> Attack:
        """Remove an attack from the plan, and return it."""
        del self._attacks[self._numbers[attack.targets[0]]]
        parties: list[Unit | Hex] = [*attack.units, *attack.targets]
        for party in parties:
            self._numbers.pop(party, None)
        return attack
