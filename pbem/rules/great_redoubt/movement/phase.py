"""The end of the movement phase: earlier marches go on, stacking is judged, and leaders follow their units."""

from collections.abc import Sequence

from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Unordered
from pbem.rules.great_redoubt.combat.captured_guns import retake
from pbem.rules.great_redoubt.corrections import RETAKEN_GUNS
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.movement.marches import followers, go_on_marching, rejoin
from pbem.rules.great_redoubt.movement.reliefs import failed_reliefs, undo_failed_reliefs


def movement_phase(field: Field, _: Sequence[UnitOrder]) -> None:
    units = [unit for unit in field.position.units if unit.side == field.side]
    leaders = followers(units)
    go_on_marching(field, units)
    undo_failed_reliefs(field)
    rejoin(field, leaders)


def rehearse_unordered(field: Field, _: Sequence[UnitOrder]) -> Unordered:
    units = field.named(field.play.reader.units)
    leaders = followers(units)
    stopped = (unit for unit in field.halted_to_attack if not unit.marks.done)
    notes = [f"{unit.name} ends its march, to attack from where it stands." for unit in stopped]
    notes += go_on_marching(field, units) + rejoin(field, leaders)
    if field.play.applies(RETAKEN_GUNS):
        notes += [f"{guns.name} is retaken." for guns in units if retake(field, guns)]
    return Unordered(notes, refused=failed_reliefs(field))
