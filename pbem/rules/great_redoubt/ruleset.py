"""The Great Redoubt as the engine sees it."""

from collections.abc import Collection, Sequence

from pbem.engine.documents.faults import Faults
from pbem.engine.events import Audience
from pbem.engine.language import Language
from pbem.engine.names import Names
from pbem.engine.place import Place
from pbem.engine.prose import Table, figures
from pbem.engine.ruleset import Document, RuleSet
from pbem.rules.great_redoubt import scenario
from pbem.rules.great_redoubt.command import couriers
from pbem.rules.great_redoubt.corrections import CORRECTIONS
from pbem.rules.great_redoubt.language import RedoubtLanguage
from pbem.rules.great_redoubt.model import knowledge
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.knowledge import Knowledge
from pbem.rules.great_redoubt.model.options import COMMAND_CONTROL, OPTIONS, TIMED, UMPIRED
from pbem.rules.great_redoubt.model.orders import ENTRY, SET_UP
from pbem.rules.great_redoubt.model.position import Position
from pbem.rules.great_redoubt.model.tables import standard_tables
from pbem.rules.great_redoubt.model.units import SIDES, Unit
from pbem.rules.great_redoubt.movement.moves import reach_of
from pbem.rules.great_redoubt.turn import sequence
from pbem.rules.great_redoubt.verbs import ORDER_KINDS, TOPICS
from pbem.rules.great_redoubt.wording.narrator import UmpireNarrator


class GreatRedoubt(RuleSet[Position, Knowledge, Field]):
    name = "great-redoubt"
    corrections = CORRECTIONS
    options = OPTIONS
    dice_purposes = ("fire", "melee", "morale", "pursuit", "leader", "captured", "entry", "obedience")
    open_dice = False

    phases = sequence.PHASES
    order_kinds = ORDER_KINDS
    topics = TOPICS
    narrator_type = UmpireNarrator
    position_type = Position
    knowledge_type = Knowledge
    unit_type = Unit

    write_scenario = staticmethod(scenario.write_scenario)
    field_of = staticmethod(Field)
    preview_orders = staticmethod(sequence.preview_orders)
    conflicting_orders = staticmethod(sequence.conflicting_orders)
    next_place = staticmethod(sequence.next_place)
    courier_delay = staticmethod(couriers.courier_delay)
    known_to = staticmethod(knowledge.known_to)
    pieces_in = staticmethod(knowledge.pieces_in)
    imagine = staticmethod(knowledge.imagine)

    def dice_are_open(self, options: Collection[str]) -> bool:
        return UMPIRED not in options

    def minutes_for_a_move(self, options: Collection[str]) -> int | None:
        if TIMED not in options:
            return None
        return 10 if COMMAND_CONTROL in options else 5  # gr-timed

    def read_scenario(self, document: Document, options: Collection[str], faults: Faults) -> tuple[Position, Place]:
        return scenario.read_scenario(document, self.version, options, faults)

    def position_faults(self, position: Position) -> list[str]:
        return [*scenario.position_faults(position), *scenario.ground_faults(position, self.version)]

    def sides_of(self, position: Position) -> Sequence[str]:
        return SIDES

    def units_of(self, position: Position) -> Sequence[Unit]:
        return position.units

    def awaited(self, position: Position, place: Place) -> Audience | None:
        return Audience(sides=(place.side,)) if place.phase in (SET_UP, ENTRY) else None

    def reveal_secrets(self, position: Position) -> None:
        position.ended = True  # gr-secret-points

    def destinations(self, field: Field, unit: str) -> list[str]:
        return [name for name in reach_of(field, field.units[unit]) if all(other.is_leader for other in field.at(name))]

    def language(self, known: Knowledge, names: Names) -> Language:
        return RedoubtLanguage(self, names, known.setting.map, known.setting.victory.objectives)

    def printed_tables(self) -> dict[str, list[Table]]:
        return {name: list(figures(table)) for name, table in standard_tables().items()}


RULES = GreatRedoubt()
