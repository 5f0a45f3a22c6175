"""Napoleon as the engine sees it."""

from collections.abc import Collection, Mapping, Sequence

from pbem.engine.language import Language
from pbem.engine.names import Names
from pbem.engine.prose import Table, figures
from pbem.engine.rulebook import Option
from pbem.engine.ruleset import RuleSet
from pbem.rules.napoleon import scenario
from pbem.rules.napoleon.battle import rehearsals
from pbem.rules.napoleon.battle.phases import preview_orders
from pbem.rules.napoleon.campaign import sequence
from pbem.rules.napoleon.corrections import CORRECTIONS
from pbem.rules.napoleon.language import CampaignLanguage
from pbem.rules.napoleon.model import knowledge
from pbem.rules.napoleon.model.blocks import SIDES, Army, Block
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.knowledge import Knowledge
from pbem.rules.napoleon.model.position import Position
from pbem.rules.napoleon.model.standing_orders import TOPICS
from pbem.rules.napoleon.movement.routes import reach
from pbem.rules.napoleon.verbs import ORDER_KINDS
from pbem.rules.napoleon.wording.narrator import CampaignNarrator

THREE_PLAYERS = Option("three-players", False, "The Anglo-Dutch and the Prussians each have their own commander.")


class Napoleon(RuleSet[Position, Knowledge, Field]):
    name = "napoleon"
    corrections = CORRECTIONS
    options = (THREE_PLAYERS,)
    dice_purposes = ("fire", "march", "lot")
    open_dice = False
    on_hexes = False

    phases = sequence.PHASES
    order_kinds = ORDER_KINDS
    topics = TOPICS
    narrator_type = CampaignNarrator
    position_type = Position
    knowledge_type = Knowledge
    unit_type = Block

    read_scenario = staticmethod(scenario.read_scenario)
    write_scenario = staticmethod(scenario.write_scenario)
    field_of = staticmethod(Field)
    preview_orders = staticmethod(preview_orders)
    conflicting_orders = staticmethod(rehearsals.conflicting_orders)
    next_place = staticmethod(sequence.next_place)
    awaited = staticmethod(sequence.awaited)
    known_to = staticmethod(knowledge.known_to)
    pieces_in = staticmethod(knowledge.pieces_in)
    imagine = staticmethod(knowledge.imagine)

    def default_commands(self, options: Collection[str]) -> Mapping[str, Sequence[str]]:
        allies = (Army.ANGLO_DUTCH.value, Army.PRUSSIAN.value) if THREE_PLAYERS.name in options else ()
        return {army: [army] for army in allies}

    def position_faults(self, position: Position) -> list[str]:
        return [*scenario.position_faults(position), *scenario.map_faults(position)]

    def sides_of(self, position: Position) -> Sequence[str]:
        return SIDES

    def units_of(self, position: Position) -> Sequence[Block]:
        return position.blocks

    def destinations(self, field: Field, unit: str) -> list[str]:
        occupied = {block.at for block in field.position.blocks}
        return [town for town in reach(field, field.blocks[unit], forced=False) if town not in occupied]

    def language(self, known: Knowledge, names: Names) -> Language:
        return CampaignLanguage(self, names, known)

    def printed_tables(self) -> dict[str, list[Table]]:
        meanings = {"hits": "lowest die that hits: normally, against a square"}
        tables = scenario.standard_tables()
        return {name: list(figures(table, meanings.get(name, "value"))) for name, table in tables.items()}


RULES = Napoleon()
