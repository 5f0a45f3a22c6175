"""The set-up step: units are placed, the flanking force is sent, and the wings are formed."""

from collections.abc import Sequence

from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Unordered
from pbem.engine.refusals import Refusal
from pbem.rules.great_redoubt.command.wings import form_wings, nominate
from pbem.rules.great_redoubt.model.events import Displaced, Gait
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.orders import Flank, Placement, Wing
from pbem.rules.great_redoubt.model.units import FRENCH, Unit
from pbem.rules.great_redoubt.set_up.flank_march import announce_flank_march, obey_flank
from pbem.rules.great_redoubt.set_up.placement import crowded, nearest_room, obey_placement


def set_up_phase(field: Field, orders: Sequence[Placement | Flank | Wing]) -> None:
    """Carry out a side's set-up. Only then are stacking judged, and the wings formed."""
    before = {unit: (unit.at, unit.formation, unit.facing) for unit in field.position.units}
    for order in orders:
        if isinstance(order, Placement):
            obey_placement(field, order)
        elif isinstance(order, Flank):
            obey_flank(field, order)
    for line, unit, refusal in crowded(field, orders):  # only teammates' orders can collide
        field.put(unit, nearest_room(field, unit, unit.hex))
        unit.formation = field.ground.formation_at(unit, unit.formation, unit.hex)
        field.play.lapse(line.text, [unit.id], refusal)
    for unit, was in before.items():
        if unit.at and (unit.at, unit.formation, unit.facing) != was:
            field.emit(Displaced(rule="gr-free-setup", unit=unit.id, gait=Gait.PLACED, origin=None, path=(unit.at,)))
    if field.side == FRENCH:
        announce_flank_march(field)
        named: list[Unit] = []
        for order in (order for order in orders if isinstance(order, Wing)):
            nominate(field, order, named)
        form_wings(field, next(iter(named), None))


def rehearse_set_up(field: Field, orders: Sequence[UnitOrder]) -> Unordered:
    """The refusals that can be judged only when all are placed: for stacking, and for the wing."""
    result = Unordered()
    for order, _, refusal in crowded(field, orders):
        result.refused[order.entry] = refusal
        return result
    named: list[Unit] = []
    for order in (order for order in orders if isinstance(order, Wing)):
        try:
            nominate(field, order, named)
        except Refusal as refusal:
            result.refused[order.entry] = refusal
    return result
