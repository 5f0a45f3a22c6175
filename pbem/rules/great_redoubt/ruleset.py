"""The Great Redoubt as the engine sees it."""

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
from pbem.engine.ruleset import Document, RuleSet
from pbem.engine.seats import Piece, Seat
from pbem.engine.views import View
from pbem.rules.great_redoubt import amendments, scenario
from pbem.rules.great_redoubt.command import obedience
from pbem.rules.great_redoubt.model import knowledge
from pbem.rules.great_redoubt.model.events import EVENTS
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.ground import ground_of
from pbem.rules.great_redoubt.model.knowledge import Knowledge
from pbem.rules.great_redoubt.model.options import COMMAND_CONTROL, OPTIONS, TIMED, UMPIRED
from pbem.rules.great_redoubt.model.orders import ENTRY, ORDERS, SET_UP
from pbem.rules.great_redoubt.model.position import Position
from pbem.rules.great_redoubt.model.tables import standard_tables
from pbem.rules.great_redoubt.model.units import SIDES, Unit
from pbem.rules.great_redoubt.movement import moves
from pbem.rules.great_redoubt.turn import sequence
from pbem.rules.great_redoubt.verbs import TOPICS, Language
from pbem.rules.great_redoubt.wording.narrator import UmpireNarrator


class GreatRedoubt(RuleSet[Position, Knowledge, Field]):
    name = "great-redoubt"
    open_dice = False
    dice_purposes = ("fire", "melee", "morale", "pursuit", "leader", "captured", "entry", "obedience")
    options = OPTIONS
    topics = TOPICS
    bare_verbs = ("flank",)
    phases = sequence.PHASES
    position_type = Position
    unit_type = Unit
    knowledge_type = Knowledge
    own_events = EVENTS
    own_orders = ORDERS

    def read_scenario(self, document: Document, options: Collection[str], faults: Faults) -> tuple[Position, Place]:
        return scenario.read_scenario(document, self.version, options, faults)

    def sides_of(self, position: Position) -> Sequence[str]:
        return SIDES

    def courier_delay(
        self, position: Position, place: Place, options: Collection[str], sender: Seat, recipient: Seat
    ) -> int:
        return obedience.ride(position, place, sender, recipient) if COMMAND_CONTROL in options else 0

    def reveal_secrets(self, position: Position) -> None:
        position.ended = True  # gr-secret-points

    def dice_are_open(self, options: Collection[str]) -> bool:
        return UMPIRED not in options

    def minutes_for_a_move(self, options: Collection[str]) -> int | None:
        """gr-timed"""
        return (10 if COMMAND_CONTROL in options else 5) if TIMED in options else None

    def write_scenario(self, position: Position, place: Place) -> Document:
        return scenario.write_scenario(position, place)

    def position_faults(self, position: Position) -> list[str]:
        return [*scenario.position_faults(position), *scenario.ground_faults(position, self.version)]

    def amend(self, position: Position, what: str, name: str, values: Mapping[str, str]) -> list[Change]:
        return amendments.amend(position, what, name, values)

    def field_of(self, position: Position, play: Play) -> Field:
        return Field(position, play)

    def preview_orders(self, field: Field, orders: Sequence[UnitOrder]) -> None:
        sequence.brief(field, orders)

    def next_place(self, field: Field) -> Place:
        return sequence.after(field)

    def awaited(self, position: Position, place: Place) -> Audience | None:
        return Audience(sides=(place.side,)) if place.phase in (SET_UP, ENTRY) else None

    def conflicting_orders(self, field: Field, orders: Sequence[UnitOrder]) -> dict[int, Refusal]:
        return sequence.conflicts(field, orders)

    def known_to(self, position: Position, reader: Seat) -> Knowledge:
        return knowledge.know(position, reader)

    def imagine(self, known: Knowledge) -> Position:
        return knowledge.imagine(known)

    def pieces_in(self, known: Knowledge, place: Place) -> list[Piece]:
        return knowledge.pieces(known, place.turn)

    def units_of(self, position: Position) -> Sequence[Unit]:
        return position.units

    def destinations(self, field: Field, unit: str) -> list[str]:
        hexes = moves.reach_of(field, field.units[unit])
        return [name for name in hexes if all(other.is_leader for other in field.at(name))]

    def language(self, known: Knowledge, names: Names) -> Language:
        setting = known.setting
        objectives = {name: objective.at for name, objective in setting.victory.objectives.items()}
        return Language(ground_of(setting).grid, objectives | setting.map.places, names)

    def narrator(self, view: View[Knowledge, Event]) -> Narrator:
        return UmpireNarrator(view)

    def printed_tables(self) -> dict[str, list[Table]]:
        return {name: list(figures(table)) for name, table in standard_tables().items()}


RULES = GreatRedoubt()
