"""Borodino as the engine sees it."""

from copy import copy

from pbem.board.hexes import Hex
from pbem.engine.events import Event
from pbem.engine.play import Play
from pbem.engine.rulebook import Option
from pbem.engine.ruleset import Phase
from pbem.engine.seats import Seat
from pbem.engine.views import View
from pbem.rules.borodino import events, position, verbs
from pbem.rules.borodino.charges import BorodinoMovement, charge_faults
from pbem.rules.borodino.combat import BorodinoAttacks, BorodinoCombat
from pbem.rules.borodino.narrator import BorodinoNarrator
from pbem.rules.borodino.position import CHARGES, LONG_RANGE, Field, Knowledge, Position
from pbem.rules.borodino.verbs import ChargeOrder
from pbem.rules.common.hex.counters import Arm
from pbem.rules.common.odds_table.model.events import EVENTS
from pbem.rules.common.odds_table.model.orders import NO_WISHES, ORDERS
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.movement.routes import Trail
from pbem.rules.common.odds_table.players.staff import Staff
from pbem.rules.common.odds_table.ruleset import OddsTableGame, combat_phase, copied, movement_phase
from pbem.rules.common.odds_table.scenario import Format


class _Staff(Staff):
    standing_orders = (*Staff.standing_orders, "square never", "square always", "canister never", "canister always")

    def charge(self, unit: Unit, target: Hex, via: Trail | None = None) -> bool:
        path = via.path if via else ()
        line = f"{unit.name} charge {target}" + f" via {' '.join(path)}" * bool(path)
        return unit.arm is Arm.CAVALRY and self.give(ChargeOrder(units=(unit.id,), target=target, via=path), line)


class Borodino(OddsTableGame[Position, Knowledge, Field]):
    name = "borodino"
    open_dice = True
    dice_purposes = ("combat", "square", "canister")
    options = (
        Option(CHARGES, True, "Cavalry charges, squares, canister and supports (gibson-1 to gibson-2.5)."),
        Option(LONG_RANGE, True, "Guns bombard at 3 or 4 hexes at half strength (gibson-c1)."),
    )
    topics = verbs.TOPICS
    phases: tuple[Phase[Field], ...] = (movement_phase(BorodinoMovement), combat_phase(BorodinoCombat))
    position_type = Position
    unit_type = Unit
    knowledge_type = Knowledge
    own_events = (*EVENTS, *events.EVENTS)
    own_orders = (*ORDERS, ChargeOrder)
    format = Format("pbem.rules.borodino", Position, position.Setting, position.Tables, Unit)
    language_type = verbs.Language

    def field_of(self, position: Position, play: Play) -> Field:
        return Field(position, play)

    def position_faults(self, position: Position) -> list[str]:
        return super().position_faults(position) or list(charge_faults(position))

    def known_to(self, position: Position, reader: Seat) -> Knowledge:
        """All is in plain sight but what the enemy intends (hidden)."""
        seen = copied(position, position.units)
        for unit in seen.units:
            unit.march = unit.march if reader.knows_secrets_of(unit.side) else ()
        seen.charges = list(map(copy, position.charges))
        for charge in seen.charges:
            his = any(unit.id in charge.chargers and reader.knows_secrets_of(unit.side) for unit in seen.units)
            charge.wishes = charge.wishes if his else NO_WISHES
        return Knowledge(position=seen)

    def imagine(self, known: Knowledge) -> Position:
        position = copied(known.position, known.position.units)
        position.charges = list(map(copy, position.charges))
        return position

    def narrator(self, view: View[Knowledge, Event]) -> BorodinoNarrator:
        return BorodinoNarrator(view, BorodinoAttacks(self.imagined(view)))

    def staff(self, view: View[Knowledge, Event]) -> Staff:
        field = self.imagined(view)
        return _Staff(view, BorodinoMovement(field), BorodinoAttacks(field))


RULES = Borodino()
