"""What Borodino adds to a report."""

from collections.abc import Iterator

from pbem.engine.narrator import Passages
from pbem.engine.prose import Passage
from pbem.engine.refusals import Refusal
from pbem.rules.borodino import events as e
from pbem.rules.borodino.charges import ChargeOrder, charge_route
from pbem.rules.borodino.combat import BorodinoAttacks
from pbem.rules.borodino.position import CHARGES, LONG_RANGE, Field
from pbem.rules.borodino.refusals import CAUSES
from pbem.rules.common.odds_table.model.tables import Result
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.wording import passages
from pbem.rules.common.odds_table.wording.narrator import OddsTableNarrator
from pbem.rules.common.odds_table.wording.receipts import MEANINGS

PASSAGES = Passages(passages.PASSAGES)


@PASSAGES.of(e.Charged)
def _charged(narrator: OddsTableNarrator, event: e.Charged) -> Passage:
    return Passage(f"It is charging {event.target}.", consequence=True)


@PASSAGES.of(e.Square)
def _square(narrator: OddsTableNarrator, event: e.Square) -> Passage:
    throw = f" (die {event.roll}, needs {event.needs})" if event.roll else ""
    return Passage(f"{narrator.unit_label(event.unit)} {'forms square' if event.formed else 'stays in line'}{throw}.")


@PASSAGES.of(e.Canister)
def _canister(narrator: OddsTableNarrator, event: e.Canister) -> Passage:
    effect = "the charge is stopped" if event.result in (Result.AR, Result.AE) else "the charge comes on"
    return Passage(f"{narrator.unit_label(event.unit)} fires canister (die {event.roll}): {event.result}, {effect}.")


@PASSAGES.of(e.Fought)
def _fought(narrator: OddsTableNarrator, event: e.Fought) -> Passage:
    return passages.combat_passage(narrator, event, "charge" if event.charge else "attack")


@PASSAGES.of(e.Combined)
def _combined(narrator: OddsTableNarrator, event: e.Combined) -> Passage:
    first = "The guns'" if event.rule == "gibson-2.4" else "The charge's"
    return Passage(f"{first} {event.first} and that {event.second} combine: {event.result}, {MEANINGS[event.result]}.")


class BorodinoNarrator(OddsTableNarrator):
    field: Field
    attacks_type = BorodinoAttacks
    passages = PASSAGES
    causes = CAUSES

    def hints(self) -> Iterator[str]:
        tables, options = self.field.tables, self.view.options
        far = f", or at up to {tables.long_range.range} for less" if LONG_RANGE in options else ""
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

    def attacks_open(self, unit: Unit) -> Iterator[Passage]:
        yield from super().attacks_open(unit)
        for foe in self.field.on_map(self.setting.opponent(unit.side)):
            try:
                route = charge_route(self.field, unit, ChargeOrder(target=foe.hex))
            except Refusal:
                continue
            yield Passage(f"Charge {foe.name} at {foe.at} via {' '.join(route.path)}")
