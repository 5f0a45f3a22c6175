"""What Borodino adds to a report."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from pbem.engine.narrator import Passages
from pbem.engine.prose import Passage
from pbem.rules.borodino import events as e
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
    unit = narrator.unit_label(event.unit)
    if event.roll is None:
        return Passage(f"{unit} does not try for a square, and stays in line.")
    deed = "forms square" if event.formed else "fails to form square, and stays in line"
    return Passage(f"{unit} {deed} (die {event.roll}, needs {event.needs}).")


@PASSAGES.of(e.SupportSeen)
def _support_seen(narrator: OddsTableNarrator, event: e.SupportSeen) -> Passage:
    near = narrator.unit_labels(event.supports)
    return Passage(f"The charge could be supported by {near}. [{event.rule}]", consequence=True)


@PASSAGES.of(e.Canister)
def _canister(narrator: OddsTableNarrator, event: e.Canister) -> Passage:
    effect = "the charge is stopped" if event.result in (Result.AR, Result.AE) else "the charge comes on"
    target = f" at {narrator.unit_labels(event.chargers)}" if event.chargers else ""
    throw = f"die {event.roll} on the {event.odds} column"
    return Passage(f"{narrator.unit_label(event.unit)} fires canister{target} ({throw}): {event.result}, {effect}.")


@PASSAGES.of(e.Fought)
def _fought(narrator: OddsTableNarrator, event: e.Fought) -> Passage:
    return passages.combat_passage(narrator, event, "charge" if event.charge else "attack")


@PASSAGES.of(e.Combined)
def _combined(narrator: OddsTableNarrator, event: e.Combined) -> Passage:
    first = "The guns'" if event.rule == "gibson-2.4" else "The charge's"
    return Passage(f"{first} {event.first} and that {event.second} combine: {event.result}, {MEANINGS[event.result]}.")


class BorodinoNarrator(OddsTableNarrator):
    field: Field
    passages = PASSAGES
    causes = CAUSES
    reasons: ClassVar[Mapping[str, str]] = {**OddsTableNarrator.reasons, "gibson-1.6": "to the canister"}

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
