"""La Bataille as the engine sees it."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine.language import Language
from pbem.engine.names import Names
from pbem.engine.place import Place
from pbem.engine.play import Play
from pbem.engine.prose import Table
from pbem.engine.ruleset import RuleSet
from pbem.rules.common.hex.scenario import on_the_map
from pbem.rules.la_bataille import scenario
from pbem.rules.la_bataille.corrections import CORRECTIONS
from pbem.rules.la_bataille.model import knowledge
from pbem.rules.la_bataille.model.dice import PURPOSES
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.knowledge import Knowledge
from pbem.rules.la_bataille.model.options import PREMIER
from pbem.rules.la_bataille.model.position import Position
from pbem.rules.la_bataille.model.units import SIDES, Unit
from pbem.rules.la_bataille.movement.moves import reach_of
from pbem.rules.la_bataille.movement.stacking import stacking_faults
from pbem.rules.la_bataille.turn import conflicts, sequence
from pbem.rules.la_bataille.verbs import ORDER_KINDS, TOPICS, BattleLanguage
from pbem.rules.la_bataille.wording.narrator import BattleNarrator


class LaBataille(RuleSet[Position, Knowledge, Field]):
    name = "la-bataille"
    corrections = CORRECTIONS
    options = (PREMIER,)
    dice_purposes = PURPOSES
    open_dice = True

    phases = sequence.PHASES
    order_kinds = ORDER_KINDS
    topics = TOPICS
    narrator_type = BattleNarrator
    position_type = Position
    knowledge_type = Knowledge
    unit_type = Unit

    read_scenario = staticmethod(scenario.read_scenario)
    write_scenario = staticmethod(scenario.write_scenario)
    field_of = staticmethod(Field)
    preview_orders = staticmethod(sequence.preview_orders)
    conflicting_orders = staticmethod(conflicts.conflicting_orders)
    next_place = staticmethod(sequence.next_place)
    known_to = staticmethod(knowledge.known_to)
    pieces_in = staticmethod(knowledge.pieces_in)
    imagine = staticmethod(knowledge.imagine)

    def position_faults(self, position: Position) -> list[str]:
        play = Play.idle(self.version, Place(1, SIDES[0], sequence.PHASE_NAMES[0]))
        grid = position.setting.map.grid()
        placed = [unit for unit in on_the_map(position.units, grid, SIDES) if all(name in grid for name in unit.hexes)]
        sound = replace(position, units=placed)
        return [*scenario.position_faults(position), *stacking_faults(Field(sound, play))]

    def sides_of(self, position: Position) -> Sequence[str]:
        return SIDES

    def units_of(self, position: Position) -> Sequence[Unit]:
        return position.units

    def destinations(self, field: Field, unit: str) -> list[str]:
        return [name for name in reach_of(field, field.units[unit]) if not field.occupied(name)]

    def language(self, known: Knowledge, names: Names) -> Language:
        return BattleLanguage(self, names, known.setting.map, known.setting.victory.objectives)

    def printed_tables(self) -> dict[str, list[Table]]:
        from pbem.rules.la_bataille.wording.charts import printed_tables

        return printed_tables()


RULES = LaBataille()
