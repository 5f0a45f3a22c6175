"""Advance after combat (advance, choice-advance-hex)."""

from collections.abc import Sequence

from pbem.board.hexes import Hex, crow_flight
from pbem.engine.refusals import Refusal
from pbem.rules.common.odds_table.model import refusals as no
from pbem.rules.common.odds_table.model.events import Advanced
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.orders import NO_WISHES, Wishes
from pbem.rules.common.odds_table.model.units import Unit


def advance_fault(field: Field, unit: Unit, name: Hex) -> Refusal | None:
    """Why a winner could not enter this neighbouring hex if it were emptied; None if it could."""
    if bar := field.ground.bar(unit.hex, name, unit.side, advancing=True):
        return no.ADVANCE_BARRED(unit=unit.name, hex=name, bar=bar)
    return field.advance_fault(unit)


class Advance:
    """One chance to advance: the adjacent winners, and the hexes that the losers stood in."""

    def __init__(self, field: Field, winners: Sequence[Unit], hexes: Sequence[Hex], wishes: Wishes = NO_WISHES) -> None:
        """`wishes` are those of the attack order, if the winners are the attackers."""
        self.field = field
        self._hexes = hexes
        self._named = wishes.advance
        self._into = wishes.into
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
            return self.field.standing_order(unit, "advance") not in (None, "never")
        return unit.id in self._named or not self._named

    def is_unwilling(self, unit: Unit) -> bool:
        """Whether a unit is under `advance never`, and the attack order does not name it."""
        return self.field.standing_order(unit, "advance") == "never" and unit.id not in (self._named or ())

    def _named_for(self, unit: Unit) -> list[Hex]:
        """The hexes that the attack order names for this unit, or for any."""
        return [name for who, name in self._into if who in (unit.id, "")]

    def _emptied(self, unit: Unit) -> list[Hex]:
        """The empty hexes that a unit touches, the one that it would soonest enter first."""
        field, point = self.field, self.field.grid.point
        own, wish = self._named_for(unit), field.standing_order(unit, "advance") or ""
        others = {name for who, name in self._into if field.units.get(who) in self._winners}
        goal = point(wish.split()[-1]) if wish.startswith("toward") else None

        def preference(name: Hex) -> tuple[int, bool, int]:
            rank = own.index(name) if name in own else len(own)
            return rank, name in others, crow_flight(point(name), goal) if goal else 0

        near = field.ground.touching(unit.hex)
        return sorted((name for name in self._hexes if name in near and not field.stack(name)), key=preference)

    def _wished_by(self, unit: Unit) -> list[Hex]:
        """The empty hexes that a unit's owner would have it enter: those that he names, if he names any."""
        if unit in self.gone or not self._wants(unit):
            return []
        own = self._named_for(unit)
        return [name for name in self._emptied(unit) if name in own or not own]

    def _open_to(self, unit: Unit, hexes: Sequence[Hex]) -> list[Hex]:
        return [name for name in hexes if not advance_fault(self.field, unit, name)]

    def able(self) -> list[Unit]:
        """The winners that could still advance, the willing first and then the strongest."""
        return [unit for unit in self._winners if unit not in self.gone and self._open_to(unit, self._emptied(unit))]

    def make(self, unit: Unit, rule: str = "advance") -> None:
        """Advance one unit; any other `rule` means that it was forced to. Leaders go along rather than stay alone."""
        field, origin, to = self.field, unit.hex, self._open_to(unit, self._emptied(unit))[0]
        leaders = [other for other in field.stack(origin) if other.is_leader and field.troops(origin) == [unit]]
        for each in (unit, *leaders):
            field.emit(Advanced(rule=rule, unit=each.id, origin=origin, to=to, forced=rule != "advance"))
            field.put(each, to)
        self.gone.append(unit)

    def as_wished(self) -> None:
        """Advance the units whose owner wants it, while there are hexes for them. Tell him of those that cannot."""
        field = self.field
        for unit in self._winners:
            if self._open_to(unit, self._wished_by(unit)):
                if field.explains and self._named is None:
                    field.play.decide(unit.id, unit.subjects, "advance", "never")
                self.make(unit)
        for unit in self._winners if field.explains else ():
            if (hexes := self._wished_by(unit)) and (fault := advance_fault(field, unit, hexes[0])):
                field.play.lapse(f"{unit.name} advance", [unit.id], fault)
