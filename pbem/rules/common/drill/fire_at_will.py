"""The offensive fire of units that have no order to fire: taken at will, or left untaken (choice-at-will)."""

from collections.abc import Callable, Iterable

from pbem.board.hexes import Hex
from pbem.rules.common.drill.field import DrillField, U
from pbem.rules.common.drill.standing_orders import AT_WILL
from pbem.rules.common.hex.silent_guns import silence_warning


def fires_at_will(field: DrillField[U], unit: U) -> bool:
    """Whether a standing order lets the unit fire in its own turn."""
    return (field.standing_order(unit, "fire") or "").startswith(AT_WILL)


def own_troops(field: DrillField[U]) -> list[U]:
    """The moving side's troops; in a rehearsal, only those of the commander whose orders it tries."""
    troops = field.on_map(field.side)
    return [unit for unit in troops if field.play.reader.commands(unit.id)] if field.play.rehearsing else troops


def silent_guns(field: DrillField[U], idle: Iterable[U], best_target: Callable[[U], Hex | None]) -> list[str]:
    """The warning for the batteries among these `idle` units that have a target and are not told to hold their fire."""
    batteries = (unit for unit in idle if unit.is_guns and field.standing_order(unit, "fire") != "hold")
    targets = {battery.name: name for battery in batteries if (name := best_target(battery))}
    return silence_warning(targets, 'Write "{} fire"')
