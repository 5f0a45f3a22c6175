"""Advance after combat (advance)."""

from collections.abc import Sequence

from pbem.board.hexes import Hex
from pbem.rules.common.odds_table.model.events import Advanced
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.units import Unit


class Advance:
    """One chance to advance: the adjacent winners, and the hexes that the losers stood in."""

    def __init__(
        self, field: Field, winners: Sequence[Unit], hexes: Sequence[Hex], named: Sequence[str] | None
    ) -> None:
        """`named` is the attack order's `Wishes.advance`."""
        self.field = field
        self._hexes = hexes
        self._named = named
        self._winners = sorted((unit for unit in winners if unit.at), key=self._precedence)
        self.gone: list[Unit] = []

    def _precedence(self, unit: Unit) -> tuple[int, bool, bool, int]:
        """Who goes first: as named, then the willing, then the strongest, with guns last."""
        named = list(self._named or ())
        return (
            named.index(unit.id) if unit.id in named else len(named),
            not self._wants(unit),
            unit.is_guns,
            -unit.strength,
        )

    def _wants(self, unit: Unit) -> bool:
        if self._named is None:
            return self.field.standing_order(unit, "advance") == "always"
        return unit.id in self._named or not self._named

    def _open_to(self, unit: Unit) -> list[Hex]:
        field = self.field
        return [
            name
            for name in self._hexes
            if name in field.ground.touching(unit.hex) and not field.stack(name)
            if not field.ground.bar(unit.hex, name, unit.side, advancing=True)
        ]

    def able(self) -> list[Unit]:
        """The winners that could still advance, the willing first and then the strongest."""
        return [unit for unit in self._winners if unit not in self.gone and self._open_to(unit)]

    def make(self, unit: Unit, rule: str = "advance") -> None:
        """Advance one unit; any other `rule` means that it was forced to. Leaders go along rather than stay alone."""
        field, origin, to = self.field, unit.hex, self._open_to(unit)[0]
        leaders = [other for other in field.stack(origin) if other.is_leader and field.troops(origin) == [unit]]
        for each in (unit, *leaders):
            field.emit(Advanced(rule=rule, unit=each.id, origin=origin, to=to, forced=rule != "advance"))
            field.put(each, to)
        self.gone.append(unit)

    def as_wished(self) -> None:
        """Advance the units whose owner wants it, while there are hexes for them."""
        while willing := [unit for unit in self.able() if self._wants(unit)]:
            self.make(willing[0])
