"""What 1806 adds to a report."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import ClassVar

from pbem.engine.narrator import Passages
from pbem.engine.prose import Part, Passage, agreeing, listing
from pbem.engine.views import AnyView
from pbem.rules.campaign_1806 import events as e
from pbem.rules.campaign_1806.command import COMMAND, initiative_of, mark_command
from pbem.rules.campaign_1806.position import ARTILLERY_TABLE, Field, Hit, Knowledge, net_score
from pbem.rules.campaign_1806.refusals import CAUSES
from pbem.rules.common.odds_table.model.position import Tally
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.wording import passages
from pbem.rules.common.odds_table.wording.narrator import OddsTableNarrator
from pbem.rules.common.odds_table.wording.receipts import shifted

_URGES = {e.Urge.FREE: "a free choice", e.Urge.NOBODY: "nobody advances", e.Urge.MUST: "cavalry must advance"}
PASSAGES = Passages(passages.PASSAGES)


@PASSAGES.of(e.Commanded)
def _commanded(narrator: OddsTableNarrator, event: e.Commanded) -> Passage:
    officers = narrator.unit_labels(event.officers) if event.officers else "no officer"
    return Passage(f"{narrator.unit_label(event.unit)} puts {officers} in command.")


@PASSAGES.of(e.Initiative)
def _initiative(narrator: OddsTableNarrator, event: e.Initiative) -> Passage:
    verdict = f"{'passes' if event.passed else 'fails'} its initiative"
    shaken = ", its corps being demoralised" if event.demoralised else ""
    throw = f"die {event.roll}, needs {event.needs} or less{shaken}"
    return Passage(f"{narrator.unit_label(event.unit)} is out of command, and {verdict} ({throw}).")


@PASSAGES.of(e.Revealed)
def _revealed(narrator: OddsTableNarrator, event: e.Revealed) -> Passage:
    seen = (f"{u.name} ({u.arm} {u.strength})" if u.strength else f"{u.name} ({u.arm})" for u in event.units)
    return Passage(f"{event.side.capitalize()} at {event.at}, revealed: {listing(seen)}.")


@PASSAGES.of(e.Bombarded)
def _bombarded(narrator: OddsTableNarrator, event: e.Bombarded) -> Passage:
    deed = f"{narrator.unit_labels(event.guns)} {agreeing('bombard', len(event.guns))} {event.target}"
    effect = "no effect" if event.result is Hit.NONE else f"{event.result}, {event.lost} strength lost"
    if event.result is Hit.LIGHT and not event.lost:
        effect = f"{event.result}, but no unit there is as weak as {event.strength}, so none is lost"
    throw = f"column {event.column}. Die {event.roll}" if event.column else "off the table"
    return Passage(f"{deed}: {effect}.", [f"{event.strength} strength{shifted(event.shifts)}: {throw}."])


@PASSAGES.of(e.Impetus)
def _impetus(narrator: OddsTableNarrator, event: e.Impetus) -> Passage:
    return Passage(f"Impetus, die {event.roll}: {_URGES[event.result]}.", consequence=True)


@PASSAGES.of(e.Reorganised)
def _reorganised(narrator: OddsTableNarrator, event: e.Reorganised) -> Passage:
    return Passage(f"{narrator.unit_label(event.unit)} returns at {event.at} with {event.strength} strength.")


class CampaignNarrator(OddsTableNarrator):
    field: Field
    known: Knowledge
    passages = PASSAGES
    causes = CAUSES
    reasons: ClassVar[Mapping[str, str]] = {
        **OddsTableNarrator.reasons,
        "theissen-partial": "in the partial exchange",
        "theissen-bombard": "to the bombardment",
        "theissen-advance": "as that die at those odds forces an advance",
        "impetus": "carried on by the impetus of the cavalry",
        "vedettes": "having no strength to fight with",
        "leaders": "having no troops to guard him",
    }

    def __init__(self, view: AnyView, imagine: Callable[[], Field]) -> None:
        super().__init__(view, imagine)
        shown = (event for event in view.events if isinstance(event, e.Revealed))
        self.cast |= {seen.id: (seen.name, event.side) for event in shown for seen in event.units}
        if view.place.phase == COMMAND:
            mark_command(self.field, view.place.side)

    def hints(self) -> Iterator[str]:
        tables = self.field.tables
        table = ", alone on the bombardment table or with an attack" if ARTILLERY_TABLE in self.view.options else ""
        yield f"Guns may bombard at {tables.combat.gun_range} hexes{table}."
        yield f"A hex holds {tables.movement.stack} units, or {tables.movement.stack_with_leader} with a leader."
        yield (
            f"Keep officers within {tables.command.commander_range} hexes of a commander and units within "
            f"{tables.command.officer_range} of their officer, or they move only on their initiative."
        )
        yield "An enemy stack is hidden until you fight it, so name targets by their hexes."

    def victory_score(self) -> Mapping[str, Tally]:
        return net_score(self.known.position, self.known.returned or {})

    def kind_of(self, unit: Unit) -> str:
        if unit.is_leader:
            known = self.view.reader.knows_secrets_of(unit.side)
            return "leader" if not known else "commander" if self.field.counter(unit).rating else "officer"
        return unit.arm if unit.strength else "vedette"

    def formation_heading(self, members: Sequence[Unit]) -> str:
        heading = super().formation_heading(members)
        return f"{heading} (demoralised)" if self.field.is_demoralised(members[0]) else heading

    def unseen(self, side: str) -> list[Part]:
        stacks = [f"{s.at} ({s.leader})" if s.leader else s.at for s in self.known.stacks if s.side == side]
        return [f"Stacks of hidden strength: {', '.join(stacks)}."] if stacks else []

    def remarks(self, unit: Unit) -> Iterator[str]:
        counter = self.field.counter(unit)
        if counter.rating:
            yield f"rating {counter.rating}"
        moving = unit.side == self.view.place.side and self.view.reader.knows_secrets_of(unit.side)
        if moving and not counter.in_command and (needs := initiative_of(self.field, counter)) < 6:
            yield f"out of command (initiative {needs})"
        if counter.reorganised:
            yield "reorganised"
        yield from super().remarks(unit)
