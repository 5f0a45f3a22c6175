"""Napoleon's side of a report, for one view."""

from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise

from pbem.engine.events import Event, Outcome, PhaseBegan
from pbem.engine.play import Play
from pbem.engine.prose import Part, Passage, Section, Table, counted
from pbem.engine.refusals import Refusal
from pbem.engine.views import View
from pbem.rules.napoleon import movement
from pbem.rules.napoleon.blocks import SIDES, Block
from pbem.rules.napoleon.field import Field
from pbem.rules.napoleon.hidden import Knowledge, imagine
from pbem.rules.napoleon.orders import COMBAT, MOVEMENT, REINFORCEMENT, RETREAT, SUPPLY
from pbem.rules.napoleon.position import date_of
from pbem.rules.napoleon.refusals import CAUSES
from pbem.rules.napoleon.setting_up import zone_of
from pbem.rules.napoleon.wording import situation
from pbem.rules.napoleon.wording.passages import Passages, brief


class CampaignNarrator:
    def __init__(self, view: View[Knowledge, Event]) -> None:
        self.view = view
        self._names = {block.id: block.name for block in view.known.blocks}
        self._passages = Passages(self.label)

    @cached_property
    def _field(self) -> Field:
        return Field(imagine(self.view.known), Play.imagined(self.view))

    @cached_property
    def _mine(self) -> list[Block]:
        return self._field.named(self.view.reader.units)

    def title(self) -> str:
        return self.view.known.setting.title

    def turn(self, number: int) -> str:
        return f"turn {number} of {self.view.known.setting.turns}, {date_of(number)}"

    def phase(self, began: PhaseBegan) -> str:
        if began.phase == SUPPLY:
            return "The end of the turn"
        return (
            f"{began.side.title()} {'battle turn' if began.phase in (RETREAT, COMBAT, REINFORCEMENT) else began.phase}"
        )

    def label(self, unit: str) -> str:
        return self._names[unit]

    def passage(self, event: Event) -> Passage:
        return self._passages.of(event)

    def lapse(self, cause: str, facts: Mapping[str, str | int]) -> str:
        return Refusal(CAUSES[cause], dict(facts)).reason

    def verdict(self, outcome: Outcome) -> str:
        return "by holding out" if outcome.by == "time" else "with the enemy beaten"

    def briefing(self) -> list[Section]:
        return situation.briefing(self._field)

    def situation(self) -> list[Section]:
        field, reader = self._field, self.view.reader
        sections = [situation.board(field, battle, reader.side or SIDES[0]) for battle in field.position.battles]
        for side in sorted(SIDES, key=lambda side: side != reader.side):
            blocks = [block for block in field.position.blocks if block.side == side]
            if side == reader.side:
                sections.append(situation.roster("Your blocks", self._mine))
                allies = [block for block in blocks if block.id not in reader.units]
                sections += [situation.roster("Your ally's blocks", allies)] * bool(allies)
            elif reader.knows_secrets_of(side):
                sections.append(situation.roster(f"{side.title()} blocks", blocks))
            else:
                sections.append(situation.enemy("The enemy" if reader.side else side.title(), blocks))
        return [*sections, situation.armies(field)]

    def form_notes(self) -> list[tuple[str, str]]:
        field = self._field
        if waiting := [block for block in self._mine if block.unplaced]:
            return [(block.name, f"{block.army.title()} {brief(block)}") for block in waiting]
        if self.view.place.phase != MOVEMENT:
            notes = ((block.name, self._in_battle(block)) for block in self._mine if block.at)
            return sorted((note for note in notes if note[1]), key=lambda note: note[1])
        return [
            note
            for town, there in situation.by_town(self._mine)
            for note in (
                (town, ", ".join(block.name for block in there)),
                ("", f"to {situation.roads_from(field, town)}"),
            )
        ]

    def _in_battle(self, block: Block) -> str:
        field = self._field
        if field.battle_at(block.at):
            engaged = "forward" if block.forward else "engaged" * bool(field.engaged_with(block))
            return ", ".join(filter(None, (f"{block.at} {block.post or ''}".strip(), brief(block), engaged)))
        near = [battle.town for battle in field.position.battles if battle.town in field.map.roads[block.town]]
        helps = near and not block.retreated and self.view.place.phase in (RETREAT, COMBAT, REINFORCEMENT)
        return f"near {' and '.join(near)}, at {block.at}, {brief(block)}" if helps else ""

    def lasting(self) -> list[str]:
        return []

    def moves(self, unit: str) -> list[Section]:
        field = self._field
        block = field.blocks[unit]
        title = f"{block.name}, {brief(block)}" + f", at {block.at}" * bool(block.at)
        if block.unplaced:
            return [Section(title, [f"It may be placed in {', '.join(zone_of(field.setting, block.army))}."])]
        if battle := field.battle_at(block.at):
            return [
                Section(title, [f"In battle: {self._in_battle(block)}."]),
                situation.board(field, battle, block.side),
            ]
        rows = []
        for town, path in sorted(
            movement.reach(field, block, forced=True).items(), key=lambda item: (len(item[1]), item[0])
        ):
            foes = len(field.foes(town, block.side))
            room = min(movement.road_limit(field, a, b, block.side) for a, b in pairwise(path))
            notes = [f"via {' '.join(path[1:-1])}"] * (len(path) > 2) + [f"attacks {counted(foes, 'block')}"] * bool(
                foes
            )
            verb = "force" if len(path) - 1 > movement.range_of(field, block) else "move"
            rows.append((verb, town, str(room), ", ".join(notes)))
        parts: list[Part] = [Table(("By", "To", "Road takes", ""), rows) if rows else "It can go nowhere."]
        return [Section(title, parts)]
