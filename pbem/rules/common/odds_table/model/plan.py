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
    """The order that it came from, if any."""
    charge: bool = False


class Plan:
    """In order, and indexed so that one fight need not look at all the others. No unit or target is in two."""

    def __init__(self, attacks: Iterable[Attack] = ()) -> None:
        self._attacks: dict[int, Attack] = {}
        self._places: dict[Unit | Hex, int] = {}
        self._added = 0
        for attack in attacks:
            self.add(attack)

    def __iter__(self) -> Iterator[Attack]:
        return iter(self._attacks.values())

    def __len__(self) -> int:
        return len(self._attacks)

    def add(self, attack: Attack) -> None:
        """An attack on the targets of an earlier one takes its place."""
        place = self._places.get(attack.targets[0], self._added)
        self._attacks[place], self._added = attack, self._added + 1
        self._places |= dict.fromkeys((*attack.units, *attack.targets), place)

    def involving(self, parties: Iterable[Unit | Hex]) -> list[Attack]:
        """The attacks by any of these units, or on any of these hexes."""
        places = {self._places[party] for party in parties if party in self._places}
        return [self._attacks[place] for place in sorted(places)]

    def take(self, attack: Attack) -> Attack:
        del self._attacks[self._places[attack.targets[0]]]
        parties: list[Unit | Hex] = [*attack.units, *attack.targets]
        for party in parties:
            self._places.pop(party, None)
        return attack
