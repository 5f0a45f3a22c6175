"""What Borodino adds to a report."""

from collections.abc import Iterator

from pbem.engine.events import Event
from pbem.engine.prose import Passage
from pbem.engine.refusals import Refusal
from pbem.rules.borodino import events as e
from pbem.rules.borodino.charges import charge_route
from pbem.rules.borodino.position import CHARGES, LONG_RANGE, Field
from pbem.rules.borodino.refusals import CAUSES
from pbem.rules.borodino.verbs import ChargeOrder
from pbem.rules.common.odds_table.model.tables import Result
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.wording.narrator import Narrator
from pbem.rules.common.odds_table.wording.receipts import MEANINGS


class BorodinoNarrator(Narrator):
    field: Field
    causes = {**Narrator.causes, **CAUSES}

    def passage(self, event: Event) -> Passage:
        match event:
            case e.Charged():
                return Passage(f"It is charging {event.target}.", consequence=True)
            case e.Square():
                throw = f" (die {event.roll}, needs {event.needs})" * bool(event.roll)
                return Passage(
                    f"{self.unit_label(event.unit)} {'forms square' if event.formed else 'stays in line'}{throw}."
                )
            case e.Canister():
                effect = "the charge is stopped" if event.result in (Result.AR, Result.AE) else "the charge comes on"
                return Passage(
                    f"{self.unit_label(event.unit)} fires canister (die {event.roll}): {event.result}, {effect}."
                )
            case e.Combined():
                first = "The guns'" if event.rule == "gibson-2.4" else "The charge's"
                return Passage(
                    f"{first} {event.first} and that {event.second} combine: {event.result}, {MEANINGS[event.result]}."
                )
        return super().passage(event)

    def hints(self) -> Iterator[str]:
        tables, options = self.field.tables, self.view.options
        far = f", or at up to {tables.long_range.range} for less" * (LONG_RANGE in options)
        yield f"Guns may attack at {tables.combat.gun_range} hexes{far}, and risk nothing."
        if CHARGES in options:
            yield (
                '"UNIT charge HEX" strengthens cavalry that starts within half its allowance. Another attack on '
                "that hex supports it, and the two results are combined."
            )

    def remarks(self, unit: Unit) -> Iterator[str]:
        yield from super().remarks(unit)
        for charge in self.field.position.charges:
            if unit.id in charge.chargers:
                yield f"charging {charge.target}"
            elif unit.at == charge.target and charge.square:
                yield "in square"

    def options(self, unit: Unit) -> Iterator[Passage]:
        yield from super().options(unit)
        for foe in self.field.on_map(self.setting.opponent(unit.side)):
            try:
                route = charge_route(self.field, unit, ChargeOrder(target=foe.hex))
            except Refusal:
                continue
            yield Passage(f"Charge {foe.name} at {foe.at} via {' '.join(route.path)}")
