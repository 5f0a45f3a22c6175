"""What 1806 adds to a report."""

from collections.abc import Iterator, Sequence

from pbem.engine.events import Event
from pbem.engine.prose import Passage, listing
from pbem.engine.views import View
from pbem.rules.campaign_1806 import events as e
from pbem.rules.campaign_1806.combat import CampaignAttacks
from pbem.rules.campaign_1806.command import COMMAND, initiative_of, mark_command
from pbem.rules.campaign_1806.position import ARTILLERY_TABLE, Field, Hit, Knowledge
from pbem.rules.campaign_1806.refusals import CAUSES
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.wording.narrator import Narrator
from pbem.rules.common.odds_table.wording.receipts import shifted

_URGES = {e.Urge.FREE: "a free choice", e.Urge.NOBODY: "nobody advances", e.Urge.MUST: "cavalry must advance"}


class CampaignNarrator(Narrator):
    field: Field
    causes = {**Narrator.causes, **CAUSES}

    def __init__(self, view: View[Knowledge, Event], field: Field) -> None:
        super().__init__(view, CampaignAttacks(field))
        shown = (event for event in view.events if isinstance(event, e.Revealed))
        self.cast |= {seen.id: (seen.name, event.side) for event in shown for seen in event.units}
        if view.place.phase == COMMAND:
            mark_command(field, view.place.side)

    def passage(self, event: Event) -> Passage:
        match event:
            case e.Commanded():
                officers = self.labels(event.officers) if event.officers else "no officer"
                return Passage(f"{self.unit_label(event.unit)} puts {officers} in command.")
            case e.Initiative():
                verdict = f"{'passes' if event.passed else 'fails'} its initiative"
                return Passage(
                    f"{self.unit_label(event.unit)} {verdict} (die {event.roll}, needs {event.needs} or less)."
                )
            case e.Revealed():
                seen = listing(
                    f"{each.name} ({f'{each.arm} {each.strength}'.removesuffix(' 0')})" for each in event.units
                )
                return Passage(f"{event.side.capitalize()} at {event.at}, revealed: {seen}.")
            case e.Bombarded():
                effect = "no effect" if event.result is Hit.NONE else f"{event.result}, {event.lost} strength lost"
                throw = f"column {event.column}. Die {event.roll}" if event.column else "off the table"
                verb = "bombard" + "s" * (len(event.guns) == 1)
                working = f"{event.strength} strength{shifted(event.shifts)}: {throw}."
                return Passage(f"{self.labels(event.guns)} {verb} {event.target}: {effect}.", [working])
            case e.Impetus():
                return Passage(f"Impetus, die {event.roll}: {_URGES[event.result]}.", consequence=True)
            case e.Reorganised():
                return Passage(f"{self.unit_label(event.unit)} returns at {event.at} with {event.strength} strength.")
        return super().passage(event)

    def hints(self) -> Iterator[str]:
        tables = self.field.tables
        table = ", alone on the bombardment table or with an attack" * (ARTILLERY_TABLE in self.view.options)
        yield f"Guns may bombard at {tables.combat.gun_range} hexes{table}."
        yield f"A hex holds {tables.movement.stack} units, or {tables.movement.stack_with_leader} with a leader."
        yield (
            f"Keep officers within {tables.command.commander_range} hexes of a commander and units within "
            f"{tables.command.officer_range} of their officer, or they move only on their initiative."
        )
        yield "An enemy stack is hidden until you fight it, so name targets by their hexes."

    def kind(self, unit: Unit) -> str:
        if unit.is_leader:
            known = self.view.reader.knows_secrets_of(unit.side)
            return "leader" if not known else "commander" if self.field.counter(unit).rating else "officer"
        return unit.arm if unit.strength else "vedette"

    def formation(self, members: Sequence[Unit]) -> str:
        return super().formation(members) + " (demoralised)" * self.field.is_demoralised(members[0])

    def remarks(self, unit: Unit) -> Iterator[str]:
        counter = self.field.counter(unit)
        yield from [f"rating {counter.rating}"] * bool(counter.rating)
        moving = unit.side == self.view.place.side and self.view.reader.knows_secrets_of(unit.side)
        if moving and not counter.in_command and (needs := initiative_of(self.field, counter)) < 6:
            yield f"out of command (initiative {needs})"
        yield from ["reorganised"] * counter.reorganised
        yield from super().remarks(unit)
