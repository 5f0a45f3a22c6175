"""Borodino as the engine sees it."""

from copy import copy
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pbem.engine.events import Event
from pbem.engine.play import Play
from pbem.engine.prose import Table
from pbem.engine.rulebook import Option
from pbem.engine.seats import Seat
from pbem.engine.views import View
from pbem.rules.borodino.charges import BorodinoMovement, charge_faults
from pbem.rules.borodino.combat import BorodinoAttacks, BorodinoCombat
from pbem.rules.borodino.corrections import CORRECTIONS
from pbem.rules.borodino.narrator import BorodinoNarrator
from pbem.rules.borodino.position import CHARGES, LONG_RANGE, Field, Knowledge, Position, Setting, Tables
from pbem.rules.borodino.verbs import ORDER_KINDS, TOPICS, BorodinoLanguage
from pbem.rules.common.odds_table.model.orders import NO_WISHES
from pbem.rules.common.odds_table.model.position import copied
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.ruleset import OddsTableGame
from pbem.rules.common.odds_table.scenario import Format
from pbem.rules.common.odds_table.turn.sequence import combat_phase, movement_phase
from pbem.rules.common.odds_table.wording.charts import laid_out

if TYPE_CHECKING:
    from pbem.engine.adviser import Adviser
    from pbem.rules.common.odds_table.players.staff import Staff


class Borodino(OddsTableGame[Position, Knowledge, Field]):
    name = "borodino"
    corrections = CORRECTIONS
    options = (
        Option(CHARGES, True, "Cavalry charges, squares, canister and supports (gibson-1 to gibson-2.5)."),
        Option(LONG_RANGE, True, "Guns bombard at 3 or 4 hexes at half strength (gibson-c1)."),
    )
    dice_purposes = ("combat", "square", "canister")
    open_dice = True

    phases = (movement_phase(BorodinoMovement), combat_phase(BorodinoCombat))
    order_kinds = ORDER_KINDS
    topics = TOPICS
    attacks_type = BorodinoAttacks
    language_type = BorodinoLanguage
    narrator_type = BorodinoNarrator
    position_type = Position
    knowledge_type = Knowledge
    unit_type = Unit
    format = Format("pbem.rules.borodino", Position, Setting, Tables, Unit)

    def field_of(self, position: Position, play: Play) -> Field:
        return Field(position, play)

    def position_faults(self, position: Position) -> list[str]:
        return super().position_faults(position) or list(charge_faults(position))

    def known_to(self, position: Position, reader: Seat) -> Knowledge:
        """The position without the enemy's marches and wishes. All else is in plain sight (hidden)."""
        seen = _copy_of(position)
        own = {unit.id for unit in seen.units if reader.knows_secrets_of(unit.side)}
        for unit in seen.units:
            if unit.id not in own:
                unit.end_march()
        for charge in seen.charges:
            if own.isdisjoint(charge.chargers):
                charge.wishes = NO_WISHES
        return Knowledge(position=seen)

    def imagine(self, known: Knowledge) -> Position:
        return _copy_of(known.position)

    def adviser(self, view: View[Knowledge, Event]) -> "Adviser[Position, Knowledge, Field]":
        from pbem.rules.borodino import general

        return general.Adviser(self, view)

    def staff(self, view: View[Knowledge, Event]) -> "Staff":
        from pbem.rules.borodino.players import BorodinoStaff

        field = self.imagined_field(view)
        return BorodinoStaff(view, BorodinoMovement(field), BorodinoAttacks(field))

    def printed_tables(self) -> dict[str, list[Table]]:
        combined = laid_out(self.format.standard_tables["combined"], corner="second \\ first")
        return super().printed_tables() | {"combined": list(combined)}


def _copy_of(position: Position) -> Position:
    return replace(copied(position, position.units), charges=list(map(copy, position.charges)))


RULES = Borodino()
