"""1806 as the engine sees it."""

from pbem.engine.events import Event
from pbem.engine.play import Play
from pbem.engine.rulebook import Option
from pbem.engine.ruleset import Phase
from pbem.engine.seats import Seat
from pbem.engine.standing import Topic
from pbem.engine.views import View
from pbem.rules.campaign_1806 import events, hidden_forces, position
from pbem.rules.campaign_1806.combat import CampaignAttacks, CampaignCombat
from pbem.rules.campaign_1806.command import COMMAND, CampaignMovement, command_phase, rehearse_command
from pbem.rules.campaign_1806.narrator import CampaignNarrator
from pbem.rules.campaign_1806.position import Field, Knowledge, Position
from pbem.rules.common.odds_table import verbs
from pbem.rules.common.odds_table.model.events import EVENTS
from pbem.rules.common.odds_table.model.orders import ORDERS
from pbem.rules.common.odds_table.players.staff import Staff
from pbem.rules.common.odds_table.ruleset import OddsTableGame, combat_phase, movement_phase
from pbem.rules.common.odds_table.scenario import Format

TOPICS = (
    *verbs.TOPICS,
    Topic(COMMAND, "command first|last", "the nearest first", "When a commander takes this officer."),
    Topic("reorganise", "reorganise always|never", "always", "Whether it returns at night after it is lost."),
)


class _Language(verbs.Language):
    known_topics = TOPICS
    synonyms = {**verbs.Language.synonyms, "reorganize": "reorganise"}


class _Staff(Staff):
    standing_orders = (*Staff.standing_orders, "command first", "command last", "reorganise never")


class Campaign1806(OddsTableGame[Position, Knowledge, Field]):
    name = "campaign-1806"
    open_dice = False
    hides_units = True
    dice_purposes = ("combat", "bombard", "initiative", "impetus")
    options = (
        Option(position.MUST_ADVANCE, True, "A 1 at 2:1 or better forces an advance (theissen-advance)."),
        Option(position.PARTIAL_LOSSES, True, "The lower exchange costs both sides less (theissen-partial)."),
        Option(position.ARTILLERY_TABLE, True, "Guns alone use the bombardment table (theissen-bombard)."),
        Option(position.STEADY_GUNS, True, "Guns that have not moved shift a column (theissen-steady)."),
        Option(position.GRAND_BATTERIES, True, "Guns in adjoining hexes combine under a leader (theissen-grand)."),
        Option(position.IMPETUS, False, "A die governs the advance of cavalry (impetus)."),
    )
    topics = TOPICS
    phases: tuple[Phase[Field], ...] = (
        Phase(COMMAND, command_phase, unordered=rehearse_command),
        movement_phase(CampaignMovement),
        combat_phase(CampaignCombat),
    )
    position_type = Position
    unit_type = position.Unit
    knowledge_type = Knowledge
    own_events = (*EVENTS, *events.EVENTS)
    own_orders = ORDERS
    format = Format("pbem.rules.campaign_1806", Position, position.Setting, position.Tables, position.Unit)
    language_type = _Language

    def field_of(self, position: Position, play: Play) -> Field:
        return Field(position, play)

    def end_player_turn(self, field: Field) -> None:
        super().end_player_turn(field)
        hidden_forces.conceal(field)
        for unit in field.position.units:
            unit.in_command = False

    def known_to(self, position: Position, reader: Seat) -> Knowledge:
        return hidden_forces.know(position, reader)

    def imagine(self, known: Knowledge) -> Position:
        return hidden_forces.imagine(known)

    def narrator(self, view: View[Knowledge, Event]) -> CampaignNarrator:
        return CampaignNarrator(view, self.imagined(view))

    def staff(self, view: View[Knowledge, Event]) -> Staff:
        field = self.imagined(view)
        return _Staff(view, CampaignMovement(field), CampaignAttacks(field))


RULES = Campaign1806()
