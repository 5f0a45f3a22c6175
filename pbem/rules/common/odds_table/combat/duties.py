"""Who must still attack or be attacked, and the default that sees to it (compulsory-combat, default-attacks)."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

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

    def completed(self, given: Sequence[Attack]) -> list[Attack]:
        """The attacks with every duty met.

        Each change meets one duty. Only guns that are drawn off a bombardment can undo another, and they never go back.
        """
        attacks = list(given)
        while spared := self.spared(attacks):
            self._cover(attacks, min(spared, key=lambda name: sum(name in near for near in self.touching.values())))
        for unit in self.idle(attacks):
            self._employ(attacks, unit)
        return attacks

    def _cover(self, attacks: list[Attack], name: Hex) -> None:
        """Have a hex attacked: by an idle unit, else along with another target, else by a unit drawn off."""
        near = [unit for unit in self.bound(attacks) if name in self.touching[unit]]
        if free := [unit for unit in self.idle(attacks) if unit in near]:
            attacks.append(Attack((min(free, key=lambda u: (len(self.touching[u]), -u.strength)),), (name,)))
            return
        for index, attack in enumerate(attacks):
            adjacent = [unit for unit in attack.units if attack.targets[0] in self.touching.get(unit, ())]
            if adjacent and self.may_widen(attack) and all(unit in near for unit in adjacent):
                attacks[index] = replace(attack, targets=(*attack.targets, name))
                return
        weakest = min(near, key=lambda unit: unit.strength)
        index, attack = next((index, attack) for index, attack in enumerate(attacks) if weakest in attack.units)
        if rest := tuple(unit for unit in attack.units if unit is not weakest):
            attacks[index] = replace(attack, units=rest)
        else:
            del attacks[index]
        attacks.append(Attack((weakest,), (name,)))

    def _employ(self, attacks: list[Attack], unit: Unit) -> None:
        """Have a unit attack: by joining an attack if it can, else by taking a hex over from one."""
        near = self.touching[unit]
        for index, attack in enumerate(attacks):
            if all(name in near for name in attack.targets):
                attacks[index] = replace(attack, units=(*attack.units, unit))
                return
        for index, attack in enumerate(attacks):
            if near[0] in attack.targets:
                attacks[index] = replace(attack, targets=tuple(name for name in attack.targets if name != near[0]))
        attacks.append(Attack((unit,), (near[0],)))
