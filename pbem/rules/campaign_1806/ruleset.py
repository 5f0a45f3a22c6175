"""1806 as the engine sees it."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from pbem.engine.events import Event
from pbem.engine.phases import Phase
from pbem.engine.place import Place
from pbem.engine.play import Play
from pbem.engine.rulebook import Option
from pbem.engine.seats import Piece, Seat
from pbem.engine.standing import Topic
from pbem.engine.views import View
from pbem.rules.campaign_1806 import hidden_forces, position
from pbem.rules.campaign_1806.combat import CampaignAttacks, CampaignCombat
from pbem.rules.campaign_1806.command import COMMAND, CampaignMovement, command_phase, rehearse_command
from pbem.rules.campaign_1806.corrections import CORRECTIONS, REBUILT_LOSSES
from pbem.rules.campaign_1806.narrator import CampaignNarrator
from pbem.rules.campaign_1806.position import Field, Knowledge, Position
from pbem.rules.common.odds_table import language
from pbem.rules.common.odds_table.ruleset import OddsTableGame
from pbem.rules.common.odds_table.scenario import Format
from pbem.rules.common.odds_table.turn.sequence import combat_phase, movement_phase
from pbem.rules.common.odds_table.verbs import shared_orders

if TYPE_CHECKING:
    from pbem.engine.adviser import Adviser
    from pbem.rules.common.odds_table.players.staff import Staff
TOPICS = (
    *language.TOPICS,
    Topic(COMMAND, "command first|last", "the nearest first", "When a commander takes this officer."),
    Topic(
        "reorganise",
        "reorganise always|never",
        "always",
        "Whether it returns at night after it is lost.",
        synonyms=("reorganize",),
    ),
)


class Campaign1806(OddsTableGame[Position, Knowledge, Field]):
    name = "campaign-1806"
    corrections = CORRECTIONS
    open_dice = False
    hides_units = True
    dice_purposes = ("combat", "bombard", "initiative", "impetus")
    options = (
        Option(position.MUST_ADVANCE, True, "A 1 at 2:1 or better forces an advance (theissen-advance)."),
        Option(position.PARTIAL_LOSSES, True, "The lower exchange costs both sides less (theissen-partial)."),
        Option(position.ARTILLERY_TABLE, True, "Guns alone use the bombardment table (theissen-bombard)."),
        Option(position.STEADY_GUNS, True, "Guns that have not moved shift a column (theissen-steady)."),
        Option(position.GRAND_BATTERIES, True, "Guns in several hexes combine on that table (theissen-grand)."),
        Option(position.IMPETUS, False, "A die governs the advance of cavalry (impetus)."),
    )
    topics = TOPICS
    attacks_type = CampaignAttacks
    phases = (
        Phase(COMMAND, run=command_phase, rehearse=rehearse_command),
        movement_phase(CampaignMovement),
        combat_phase(CampaignCombat),
    )
    position_type = Position
    unit_type = position.Unit
    knowledge_type = Knowledge
    order_kinds = shared_orders(CampaignMovement, CampaignAttacks)
    format = Format("pbem.rules.campaign_1806", Position, position.Setting, position.Tables, position.Unit)
    narrator_type = CampaignNarrator

    def field_of(self, position: Position, play: Play) -> Field:
        return Field(position, play)

    def known_to(self, position: Position, reader: Seat) -> Knowledge:
        known, returned = hidden_forces.known_to(position, reader), position.returned()
        if returned and self.applies(REBUILT_LOSSES):
            return replace(known, returned=returned)
        return known

    def imagine(self, known: Knowledge) -> Position:
        return hidden_forces.imagine(known)

    def pieces_in(self, known: Knowledge, place: Place) -> list[Piece]:
        stacks = [Piece(stack.id, stack.leader or stack.id, stack.side, stack.at) for stack in known.stacks]
        return super().pieces_in(known, place) + stacks

    def adviser(self, view: View[Knowledge, Event]) -> "Adviser[Position, Knowledge, Field]":
        from pbem.rules.campaign_1806 import general

        return general.Adviser(self, view)

    def staff(self, view: View[Knowledge, Event]) -> "Staff":
        from pbem.rules.campaign_1806.players import CampaignStaff

        field = self.imagined_field(view)
        return CampaignStaff(view, CampaignMovement(field), CampaignAttacks(field))


RULES = Campaign1806()
