"""Guns that attack alone at range (theissen-bombard, theissen-shifts, theissen-steady, theissen-grand)."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pbem.board.hexes import Hex
from pbem.engine.modifiers import Modifier, total
from pbem.engine.refusals import Refusal
from pbem.rules.campaign_1806 import refusals as no
from pbem.rules.campaign_1806.corrections import GRAND_BATTERY
from pbem.rules.campaign_1806.events import Bombarded
from pbem.rules.campaign_1806.leaders import withdraw_lone_leaders
from pbem.rules.campaign_1806.position import GRAND_BATTERIES, STEADY_GUNS, Field, Hit
from pbem.rules.common.hex.counters import ids
from pbem.rules.common.odds_table.combat import losses
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.tables import FACES
from pbem.rules.common.odds_table.model.units import Unit, strength_of
from pbem.rules.common.odds_table.wording.receipts import shifted

_GRAND_BATTERY_SIDE = "french"


def is_grand_battery(attack: Attack) -> bool:
    """Whether guns that bombard stand in several hexes and belong to several corps (theissen-grand)."""
    return len({unit.hex for unit in attack.units}) > 1 and len({unit.command for unit in attack.units}) > 1


def battery_fault(field: Field, attack: Attack) -> Refusal | None:
    """Why these guns cannot bombard together; None if they can (theissen-grand)."""
    hexes = {unit.hex for unit in attack.units}
    if len(hexes) == 1:
        return None
    if GRAND_BATTERIES not in field.play.options:
        return no.ONE_HEX()
    if not field.play.applies(GRAND_BATTERY):
        return _chain_fault(field, hexes)
    if not is_grand_battery(attack):
        return None
    if attack.units[0].side != _GRAND_BATTERY_SIDE:
        return no.SEVERAL_CORPS()
    if field.grand_battery and field.grand_battery not in attack.targets:
        return no.SECOND_BATTERY(hex=field.grand_battery)
    return None


def _chain_fault(field: Field, hexes: set[Hex]) -> Refusal | None:
    """Why guns in these hexes cannot combine in version 1, where they must adjoin and have a leader."""
    joined = {min(hexes)}
    while more := {name for name in hexes - joined if any(field.grid.distance(name, at) == 1 for at in joined)}:
        joined |= more
    led = any(unit.is_leader for name in hexes for unit in field.stack(name))
    return None if led and joined == hexes else no.NO_BATTERY()


def _is_massed(field: Field, attack: Attack) -> bool:
    return strength_of(field.troops(attack.targets[0])) >= field.tables.shifts.massed_from


def _shifts(field: Field, attack: Attack, massed: bool) -> Iterator[Modifier]:
    figures, terrain = field.tables.shifts, field.ground.terrain(attack.targets[0])
    if figures.bombarded.get(terrain):
        yield Modifier(terrain, figures.bombarded[terrain], "theissen-shifts")
    if massed:
        yield Modifier("massed target", figures.massed, "theissen-shifts")
    if STEADY_GUNS in field.play.options and not any(unit.moved for unit in attack.units):
        yield Modifier("steady guns", figures.steady, "theissen-steady")


def _at_most(units: Sequence[Unit], strength: int, reluctance: losses.Reluctance) -> list[Unit]:
    """The strongest set of these units that does not exceed a strength."""
    sets = losses.choices(units, reluctance)
    return sets[max(total for total in sets if total <= strength)].of(units)


def bombard(field: Field, attack: Attack) -> None:
    """Resolve an attack by guns alone on the bombardment table."""
    table, name, strength = field.tables.bombard, attack.targets[0], strength_of(attack.units)
    troops, shifts = field.troops(name), tuple(_shifts(field, attack, _is_massed(field, attack)))
    column = table.column(strength, total(shifts))
    roll = field.play.dice.roll("bombard") if column else None
    result = table.result(column, roll) if column and roll else Hit.NONE
    choose = losses.at_least if result is Hit.HEAVY else _at_most
    lost = [] if result is Hit.NONE else choose(troops, strength, losses.reluctance_in(field))
    field.emit(
        Bombarded(
            rule="theissen-bombard",
            guns=ids(attack.units),
            origins=tuple(dict.fromkeys(unit.hex for unit in attack.units)),
            target=name,
            strength=strength,
            shifts=shifts,
            column=column,
            roll=roll,
            result=result,
            lost=strength_of(lost),
            victims=ids(lost) if field.explains else (),
        )
    )
    field.spend((*attack.units, *troops))
    for unit in lost:
        field.eliminate(unit, "theissen-bombard")
    withdraw_lone_leaders(field, [name])


def forecast(field: Field, attack: Attack) -> list[str]:
    """What a receipt says of a bombardment: for a hidden target, both with and without the shift for mass."""
    table, strength = field.tables.bombard, strength_of(attack.units)
    cases = {"": _is_massed(field, attack)}
    if field.is_hidden(attack.targets[0]):
        cases = {f"If he has under {field.tables.shifts.massed_from}: ": False, "If he has more: ": True}
    said = []
    for opening, massed in cases.items():
        shifts = list(_shifts(field, attack, massed))
        column = table.column(strength, total(shifts))
        hits = Counter(table.result(column, face) if column else Hit.NONE for face in FACES)
        chances = ", ".join(f"{hit} {hits[hit] / len(FACES):.0%}" for hit in (Hit.HEAVY, Hit.LIGHT) if hits[hit])
        outcome = f"column {column}: {chances or 'no effect'}" if column else "off the table: no effect"
        said.append(f"{opening}{strength} strength{shifted(shifts)}, {outcome}.")
    return [*said, f"* takes at least {strength} strength, and L whole units up to {strength}."]
