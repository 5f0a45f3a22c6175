"""La Bataille as the engine sees it."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from pbem.engine.documents.faults import Faults
from pbem.engine.events import Audience, Change, Event
from pbem.engine.names import Names
from pbem.engine.narrator import Narrator
from pbem.engine.orders import UnitOrder
from pbem.engine.place import Place
from pbem.engine.play import Play
from pbem.engine.prose import Table
from pbem.engine.refusals import Refusal
from pbem.engine.ruleset import Document, RuleSet
from pbem.engine.seats import Piece, Seat
from pbem.engine.views import View
from pbem.rules.common.drill.orders import ORDERS
from pbem.rules.common.hex.scenario import standing
from pbem.rules.la_bataille import amendments, scenario
from pbem.rules.la_bataille.model import knowledge
from pbem.rules.la_bataille.model.dice import PURPOSES
from pbem.rules.la_bataille.model.events import EVENTS
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.ground import ground_of
from pbem.rules.la_bataille.model.knowledge import Knowledge
from pbem.rules.la_bataille.model.position import Position
from pbem.rules.la_bataille.model.units import SIDES, Unit
from pbem.rules.la_bataille.movement.moves import reach_of
from pbem.rules.la_bataille.movement.stacking import stacking_faults
from pbem.rules.la_bataille.turn import conflicts, sequence
from pbem.rules.la_bataille.verbs import TOPICS, Language
from pbem.rules.la_bataille.wording.narrator import BattleNarrator


class LaBataille(RuleSet[Position, Knowledge, Field]):
    name = "la-bataille"
    open_dice = True
    dice_purposes = PURPOSES
    topics = TOPICS
    phases = sequence.PHASES
    position_type = Position
    unit_type = Unit
    knowledge_type = Knowledge
    own_events = EVENTS
    own_orders = ORDERS

    def read_scenario(self, document: Document, options: Collection[str], faults: Faults) -> tuple[Position, Place]:
        return scenario.read_scenario(document, faults)

    def sides_of(self, position: Position) -> Sequence[str]:
        return SIDES

    def write_scenario(self, position: Position, place: Place) -> Document:
        return scenario.write_scenario(position, place)

    def position_faults(self, position: Position) -> list[str]:
        play = Play.idle(self.version, Place(1, SIDES[0], sequence.PHASE_NAMES[0]))
        placed = replace(position, units=standing(position.units, position.setting.map.grid(), SIDES))
        return [*scenario.position_faults(position), *stacking_faults(Field(placed, play))]

    def amend(self, position: Position, what: str, name: str, values: Mapping[str, str]) -> list[Change]:
        return amendments.amend(position, what, name, values)

    def field_of(self, position: Position, play: Play) -> Field:
        return Field(position, play)

    def preview_orders(self, field: Field, orders: Sequence[UnitOrder]) -> None:
        sequence.brief(field, orders)

    def next_place(self, field: Field) -> Place:
        return sequence.after(field)

    def awaited(self, position: Position, place: Place) -> Audience | None:
        return Audience(sides=(place.side,)) if place.phase == sequence.PHASE_NAMES[0] else None

    def conflicting_orders(self, field: Field, orders: Sequence[UnitOrder]) -> dict[int, Refusal]:
        return conflicts.conflicts(field, orders)

    def known_to(self, position: Position, reader: Seat) -> Knowledge:
        return knowledge.know(position, reader)

    def imagine(self, known: Knowledge) -> Position:
        return knowledge.imagine(known)

    def pieces_in(self, known: Knowledge, place: Place) -> list[Piece]:
        return knowledge.pieces(known, place.turn)

    def units_of(self, position: Position) -> Sequence[Unit]:
        return position.units

    def destinations(self, field: Field, unit: str) -> list[str]:
        return [name for name in reach_of(field, field.units[unit]) if not field.occupied(name)]

    def language(self, known: Knowledge, names: Names) -> Language:
        setting = known.setting
        objectives = {name: objective.at for name, objective in setting.victory.objectives.items()}
        return Language(ground_of(setting).grid, objectives | setting.map.places, names)

    def narrator(self, view: View[Knowledge, Event]) -> Narrator:
        return BattleNarrator(view)

    def printed_tables(self) -> dict[str, list[Table]]:
        from pbem.rules.la_bataille.wording.charts import printed_tables

        return printed_tables()


RULES = LaBataille()
