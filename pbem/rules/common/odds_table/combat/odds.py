"""From an attack to a column of the table (odds, terrain-defence, crossing, demoralisation)."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from msgspec import Struct

from pbem.board.hexes import Hex
from pbem.engine.modifiers import Modifier, fraction, total
from pbem.rules.common.hex.counters import ids
from pbem.rules.common.odds_table.model.events import Share
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.tables import FACES, Figure, Result, ratio
from pbem.rules.common.odds_table.model.units import Unit, strength_of

Chances = dict[Result, Fraction]


class Reckoning(Struct, frozen=True):
    """The arithmetic of one attack, from each unit's strength to the column."""

    attack_shares: tuple[Share, ...]
    defence_shares: tuple[Share, ...]
    shifts: tuple[Modifier, ...]
    best: str
    """The column before the attacker lowers it."""
    odds: str

    @property
    def attack(self) -> int:
        return sum(share.value for share in self.attack_shares)

    @property
    def defence(self) -> int:
        return sum(share.value for share in self.defence_shares)


class Odds:
    """Reckons the odds of attacks. A rule set's subclass adds its own factors and shifts."""

    def __init__(self, field: Field) -> None:
        self.field = field

    def reckon(self, attack: Attack) -> Reckoning:
        ours = tuple(self.attacker(unit, attack) for unit in attack.units)
        theirs = tuple(self.sheltered(self.defender(name, attack), name, attack) for name in attack.targets)
        shifts = tuple(self.shifts(attack))
        strength, defence = (sum(share.value for share in shares) for shares in (ours, theirs))
        best = self.field.tables.combat.column(strength, defence, total(shifts))
        return Reckoning(ours, theirs, shifts, best, min(best, attack.wishes.odds or best, key=ratio))

    def result(self, odds: str, die: int) -> Result:
        return self.field.tables.combat.result(odds, die)

    def chances(self, odds: str) -> Chances:
        counts = Counter(self.result(odds, face) for face in FACES)
        return {result: Fraction(count, len(FACES)) for result, count in counts.items()}

    def attacker(self, unit: Unit, attack: Attack) -> Share:
        """What one unit counts for in an attack."""
        return self.crossing(Share((unit.id,), unit.strength, unit.strength), unit, attack)

    def crossing(self, share: Share, unit: Unit, attack: Attack) -> Share:
        """An attacker's share, reduced for the worst hexside that it attacks across (crossing)."""
        ground = self.field.ground
        adjacent = [name for name in attack.targets if name in ground.touching(unit.hex)]
        sides = [(side.attack, kind) for name in adjacent for kind, side in ground.crossed(unit.hex, name).items()]
        factor, kind = min(sides, key=lambda side: fraction(side[0]), default=(1, ""))
        return share.times(factor, f"over the {kind}", "crossing")

    def defender(self, name: Hex, attack: Attack) -> Share:
        """What the troops in one hex count for, before their cover."""
        troops = self.field.troops(name)
        return Share(ids(troops), strength_of(troops), strength_of(troops))

    def sheltered(self, share: Share, name: Hex, attack: Attack) -> Share:
        """A defender's share, raised for the best of its terrain and of any hexside that all the attackers cross."""
        field, ground, side = self.field, self.field.ground, self.field.stack(name)[0].side
        covers: list[tuple[Figure, str]] = [(ground.effects(name).defence, ground.terrain(name))]
        for kind, hexside in field.tables.hexsides.items():
            helps = hexside.defence != 1 and side in (hexside.shelters or [side])
            if helps and all(self._comes_through(kind, unit, name) for unit in attack.units):
                covers.append((hexside.defence, kind))
        factor, reason = max(covers, key=lambda cover: fraction(cover[0]))
        return share.times(factor, reason, "terrain-defence")

    def _comes_through(self, kind: str, unit: Unit, name: Hex) -> bool:
        grid = self.field.grid
        sides = (grid.neighbours(name).get(hour) for hour in grid.hexsides_toward(name, unit.hex))
        return any(outside and kind in self.field.ground.crossed(outside, name) for outside in sides)

    def shifts(self, attack: Attack) -> Iterator[Modifier]:
        """The columns that an attack is shifted by."""
        setting, score, side = self.field.setting, self.field.position.score, attack.units[0].side
        if terms := setting.demoralisation:
            if terms.attack and score[side].demoralised:
                yield Modifier("attacker demoralised", terms.attack, "demoralisation")
            if terms.defence and score[setting.opponent(side)].demoralised:
                yield Modifier("defender demoralised", terms.defence, "demoralisation")
