"""Napoleon as the engine sees it."""

from collections.abc import Collection, Mapping, Sequence

from pbem.engine.documents.faults import Faults
from pbem.engine.events import Audience, Change, Event
from pbem.engine.names import Names
from pbem.engine.narrator import Narrator
from pbem.engine.orders import UnitOrder
from pbem.engine.place import Place
from pbem.engine.play import Play
from pbem.engine.prose import Table, figures
from pbem.engine.refusals import Refusal
from pbem.engine.rulebook import Option
from pbem.engine.ruleset import Document, RuleSet
from pbem.engine.seats import Piece, Seat
from pbem.engine.views import View
from pbem.rules.napoleon import amendments, scenario
from pbem.rules.napoleon.battle import phases, rehearsals
from pbem.rules.napoleon.campaign import sequence
from pbem.rules.napoleon.model import knowledge
from pbem.rules.napoleon.model.blocks import SIDES, Army, Block
from pbem.rules.napoleon.model.events import EVENTS
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.knowledge import Knowledge
from pbem.rules.napoleon.model.orders import ORDERS
from pbem.rules.napoleon.model.position import Position
from pbem.rules.napoleon.model.standing_orders import TOPICS
from pbem.rules.napoleon.movement import moves
from pbem.rules.napoleon.verbs import Language
from pbem.rules.napoleon.wording.narrator import CampaignNarrator

THREE_PLAYERS = Option("three-players", False, "The Anglo-Dutch and the Prussians each have their own commander.")


class Napoleon(RuleSet[Position, Knowledge, Field]):
    name = "napoleon"
    open_dice = False
    dice_purposes = ("fire", "march", "lot")
    options = (THREE_PLAYERS,)
    topics = TOPICS
    phases = sequence.PHASES
    on_hexes = False
    position_type = Position
    unit_type = Block
    knowledge_type = Knowledge
    own_events = EVENTS
    own_orders = ORDERS

    def read_scenario(self, document: Document, options: Collection[str], faults: Faults) -> tuple[Position, Place]:
        return scenario.read_scenario(document, faults)

    def sides_of(self, position: Position) -> Sequence[str]:
        return SIDES

    def default_commands(self, options: Collection[str]) -> Mapping[str, Sequence[str]]:
        allies = (Army.ANGLO_DUTCH.value, Army.PRUSSIAN.value) if THREE_PLAYERS.name in options else ()
        return {army: [army] for army in allies}

    def write_scenario(self, position: Position, place: Place) -> Document:
        return scenario.write_scenario(position, place)

    def position_faults(self, position: Position) -> list[str]:
        return [*scenario.position_faults(position), *scenario.map_faults(position)]

    def amend(self, position: Position, what: str, name: str, values: Mapping[str, str]) -> list[Change]:
        return amendments.amend(position, what, name, values)

    def field_of(self, position: Position, play: Play) -> Field:
        return Field(position, play)

    def preview_orders(self, field: Field, orders: Sequence[UnitOrder]) -> None:
        phases.note_orders(field, orders)

    def next_place(self, field: Field) -> Place:
        return sequence.after(field)

    def awaited(self, position: Position, place: Place) -> Audience | None:
        return sequence.asks(position, place)

    def conflicting_orders(self, field: Field, orders: Sequence[UnitOrder]) -> dict[int, Refusal]:
        return rehearsals.conflicts(field, orders)

    def known_to(self, position: Position, reader: Seat) -> Knowledge:
        return knowledge.know(position, reader)

    def imagine(self, known: Knowledge) -> Position:
        return knowledge.imagine(known)

    def pieces_in(self, known: Knowledge, place: Place) -> list[Piece]:
        return knowledge.pieces(known)

    def units_of(self, position: Position) -> Sequence[Block]:
        return position.blocks

    def destinations(self, field: Field, unit: str) -> list[str]:
        occupied = {block.at for block in field.position.blocks}
        return [town for town in moves.reach(field, field.blocks[unit], forced=False) if town not in occupied]

    def language(self, known: Knowledge, names: Names) -> Language:
        return Language(known, names)

    def narrator(self, view: View[Knowledge, Event]) -> Narrator:
        return CampaignNarrator(view)

    def printed_tables(self) -> dict[str, list[Table]]:
        meanings = {"hits": "lowest die that hits: normally, against a square"}
        return {
            name: list(figures(table, meanings.get(name, "value")))
            for name, table in scenario.standard_tables().items()
        }


RULES = Napoleon()
