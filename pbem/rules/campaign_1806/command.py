"""Command and initiative (command, initiative)."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine.events import Audience
from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Unordered
from pbem.engine.refusals import Refusal
from pbem.rules.campaign_1806 import refusals as no
from pbem.rules.campaign_1806.events import Commanded, Initiative
from pbem.rules.campaign_1806.position import Field, Unit
from pbem.rules.common.hex.counters import ids
from pbem.rules.common.odds_table.model import units
from pbem.rules.common.odds_table.model.tables import FACES
from pbem.rules.common.odds_table.movement.moves import Movement
from pbem.rules.common.odds_table.movement.routes import Mover, Trail

COMMAND = "command"
_PRIORITY = {"first": 0, None: 1, "last": 2}


def chosen_officers(field: Field, side: str) -> dict[Unit, list[Unit]]:
    """Each commander, with the officers that he puts in command."""
    leaders = [unit for unit in field.position.units if unit.side == side and unit.at and unit.is_leader]
    free = [leader for leader in leaders if not leader.rating]
    chosen = {}
    for commander in (leader for leader in leaders if leader.rating):
        distances = {officer: field.grid.distance(commander.hex, officer.hex) for officer in free}
        near = [officer for officer in free if distances[officer] <= field.tables.command.commander_range]
        near.sort(key=lambda officer: (_PRIORITY[field.standing_order(officer, COMMAND)], distances[officer]))
        chosen[commander] = near[: commander.rating]
        free = [officer for officer in free if officer not in chosen[commander]]
    return chosen


def mark_command(field: Field, side: str) -> None:
    """Mark which of a side's units are in command (command)."""
    chosen, span = chosen_officers(field, side), field.tables.command.officer_range
    leaders = [*chosen, *(officer for officers in chosen.values() for officer in officers)]
    for unit in (unit for unit in field.position.units if unit.side == side and not unit.fate):
        own = [leader for leader in leaders if unit.command and leader.command == unit.command and not unit.is_leader]
        unit.in_command = (
            not unit.at or unit in leaders or any(field.grid.distance(unit.hex, leader.hex) <= span for leader in own)
        )


def command_phase(field: Field, orders: Sequence[UnitOrder]) -> None:
    mark_command(field, field.side)
    own = Audience(sides=(field.side,))
    for commander, officers in chosen_officers(field, field.side).items():
        field.emit(Commanded(rule=COMMAND, audience=own, unit=commander.id, officers=ids(officers)))


def rehearse_command(field: Field, orders: Sequence[UnitOrder]) -> Unordered:
    mark_command(field, field.side)
    return Unordered()


def initiative_of(field: Field, unit: Unit) -> int:
    """The highest die on which a unit that is out of command moves (initiative)."""
    penalty = field.tables.command.demoralised_initiative if field.is_demoralised(unit) else 0
    return unit.initiative + penalty


def why_out_of_command(field: Field, unit: Unit) -> Refusal:
    """Why a unit that is on the map and has yet to move was not put in command."""
    if unit.is_leader:
        span, own = field.tables.command.commander_range, (u for u in field.position.units if u.side == unit.side)
        commanders = [field.started_at[u.id] for u in own if u.rating and u.id in field.started_at]
        if any(field.grid.distance(at, unit.hex) <= span for at in commanders):
            return no.NOT_TAKEN(unit=unit.name)
        return no.NO_COMMANDER(unit=unit.name, most=span)
    corps = (u for u in field.position.units if unit.command and (u.side, u.command) == (unit.side, unit.command))
    officers = [other for other in corps if other.is_leader and other.id in field.started_at]
    if not officers:
        return no.NO_OFFICER(unit=unit.name)
    distances = {officer: field.grid.distance(field.started_at[officer.id], unit.hex) for officer in officers}
    officer = min(officers, key=lambda officer: (not officer.in_command, distances[officer]))
    if not officer.in_command:
        return no.OFFICER_OUT(unit=unit.name, officer=officer.name)
    most = field.tables.command.officer_range
    return no.OFFICER_FAR(unit=unit.name, officer=officer.name, distance=distances[officer], most=most)


class CampaignMovement(Movement):
    field: Field

    def set_out(self, unit: units.Unit) -> None:
        """Roll for the initiative of a unit that is out of command. A receipt gives its chance instead."""
        field, counter = self.field, self.field.counter(unit)
        if counter.in_command or not unit.at:
            return
        needs = initiative_of(field, counter)
        if field.play.rehearsing:
            chance = sum(face <= needs for face in FACES) / len(FACES)
            if chance < 1 and field.is_readers(unit):
                shaken = ", its corps being demoralised" if field.is_demoralised(unit) else ""
                why = why_out_of_command(field, counter).reason
                self.notes.append(f"{why} The move needs a die of {needs} or less ({chance:.0%}){shaken}.")
            return
        roll, own = field.play.dice.roll("initiative"), Audience(sides=(unit.side,))
        throw = Initiative(rule="initiative", audience=own, unit=unit.id, roll=roll, needs=needs, passed=roll <= needs)
        field.emit(replace(throw, demoralised=field.is_demoralised(unit)) if field.explains else throw)
        if not throw.passed:
            raise why_out_of_command(field, counter) if field.explains else no.NO_INITIATIVE(unit=unit.name)

    def go(self, mover: Mover, trail: Trail, leaving: bool = False, sequel: str = "") -> None:
        if trail.path or leaving:
            self.field.counter(mover.unit).revealed = False
        super().go(mover, trail, leaving, sequel)
