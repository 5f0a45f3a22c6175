"""Who must still attack or be attacked (compulsory-combat)."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from pbem.board.hexes import Hex
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.units import Unit


class Duties(Struct, frozen=True):
    """The compulsory attacks of some units."""

    touching: Mapping[Unit, Sequence[Hex]]
    """Each unit that has yet to fight, with the hexes beside it that are yet to be attacked: at least one."""
    covered: Collection[Hex]
    """The hexes that these units need not see to, as a teammate may be attacking them."""

    def idle(self, attacks: Sequence[Attack]) -> list[Unit]:
        """The units that must attack, and are in none of these attacks."""
        busy = {unit for attack in attacks for unit in attack.units}
        return [unit for unit in self.touching if unit not in busy]

    def bound(self, attacks: Sequence[Attack]) -> list[Unit]:
        """The units whose every adjacent enemy must be attacked by someone."""
        return list(self.touching)

    def may_widen(self, attack: Attack) -> bool:
        """Whether an attack may be given another target."""
        return True

    def spared(self, attacks: Sequence[Attack]) -> list[Hex]:
        """The hexes that must be attacked, and are the target of none of these attacks."""
        covered = {name for attack in attacks for name in attack.targets}.union(self.covered)
        return sorted({name for unit in self.bound(attacks) for name in self.touching[unit]} - covered)
