"""The wing commands of Eugene and Davout (gr-wing, gr-davout)."""

from pbem.board.hexmap import expand
from pbem.engine.events import Audience
from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Rehearsed
from pbem.rules.common.drill.compliance import obeying
from pbem.rules.common.hex.counters import ids
from pbem.rules.great_redoubt.model import refusals as no
from pbem.rules.great_redoubt.model.events import WingFormed
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.options import FREE_SETUP, WING_COMMANDS
from pbem.rules.great_redoubt.model.orders import Wing
from pbem.rules.great_redoubt.model.units import FRENCH, Unit


def _north(field: Field) -> list[Unit]:
    """The French units north of the Kalatsha."""
    hexes = set(expand(field.grid, field.setting.setup.north))
    return [unit for unit in field.position.units if unit.side == FRENCH and unit.at in hexes]


def _own_corps_is_north(field: Field) -> bool:
    """Whether any of the wing leader's own corps is north of the Kalatsha.

    A rehearsal leaves out a teammate's units, since he may be placing them elsewhere.
    """
    leader, play = field.units.get(field.setting.setup.wing_leader), field.play
    settled = (unit for unit in _north(field) if not play.rehearsing or play.reader.commands(unit.id))
    return leader is not None and any(leader.command in field.chain(unit) for unit in settled)


def _name_to_wing(field: Field, unit: Unit, named: list[Unit]) -> None:
    """Add a leader to those `named` to the northern wing, or refuse him (gr-wing)."""
    body = field.position.formations.get(unit.command)
    faults = {
        "that needs wing-commands and free-setup": not {WING_COMMANDS, FREE_SETUP} <= field.play.options,
        "he is no French corps commander": not (
            unit.is_leader and unit.side == FRENCH and body and body.level == "corps"
        ),
        "he is not north of the Kalatsha": unit not in _north(field),
        "IV Corps is there, so Eugene commands": _own_corps_is_north(field),
        "another is already named": bool(named),
    }
    if why := next((why for why, applies in faults.items() if applies), ""):
        raise no.NO_WING(unit=unit.name, why=why)
    named.append(unit)


def nominate(field: Field, order: UnitOrder, named: list[Unit]) -> None:
    obeying(field.play, order, field.named(order.units), lambda unit: _name_to_wing(field, unit, named))


def form_wings(field: Field, named: Unit | None = None) -> None:
    """Put the northern troops and the flanking force under their leaders. `named` is the player's choice, if any."""
    if WING_COMMANDS not in field.play.options:
        return
    setup = field.setting.setup
    by_right = FREE_SETUP not in field.play.options or _own_corps_is_north(field)
    northern = field.units.get(setup.wing_leader) if by_right else named
    flankers = [unit for unit in field.position.units if unit.flanking]
    for leader, units, rule in (
        (northern, _north(field), "gr-wing"),
        (field.units.get(setup.flank_leader), flankers, "gr-davout"),
    ):
        if leader and units:
            for unit in units:
                unit.wing = leader.id
            field.emit(WingFormed(rule=rule, audience=Audience(sides=(FRENCH,)), unit=leader.id, units=ids(units)))


def rehearse_wing(field: Field, order: Wing) -> Rehearsed:
    """Accept the order for now. Where its leader stands is judged when all are placed."""
    return Rehearsed(order, [])
