"""What the enemy does to a moving unit in each hex: where it must stop, and where it draws fire."""

from collections.abc import Sequence
from functools import cache, partial

from msgspec import Struct

from pbem.board.hexes import Hex
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.ground import MP
from pbem.rules.la_bataille.model.units import Formation, Unit
from pbem.rules.la_bataille.movement.stances import Deed, Stance, allowance
from pbem.rules.la_bataille.movement.zones import carres_beside, stops, zone_holders


class _Hazards(Struct, frozen=True):
    """What the enemy does to a moving unit in one hex."""

    foes: Sequence[Unit]
    stops: bool
    fire_on_turning: bool
    fire_on_leaving: bool


_NONE = _Hazards((), False, False, False)


def _hazards_in(field: Field, unit: Unit, name: Hex) -> _Hazards:
    foes = field.foes(name, unit.side)
    if not field.may_touch_foes(name, unit.side) or unit.is_leader:
        return _Hazards(foes, False, False, False) if foes else _NONE
    holders = zone_holders(field, name, unit.side)
    turning = any(map(field.has_fire, holders))
    leaving = turning or any(map(field.has_fire, carres_beside(field, name, unit.side)))
    return _Hazards(foes, any(stops(foe, unit) for foe in holders), turning, leaving)


class BaseMover:
    """One unit about to move, among its enemies."""

    def __init__(self, field: Field, unit: Unit) -> None:
        self.field = field
        self.ground = field.ground
        self.unit = unit
        self.allowance = allowance(field, unit)
        self.turn_cost = 0 if unit.is_leader else field.tables.movement.turn * MP
        self.veer_cost = 0
        """What it pays to step through a front hexside that is not the one it faces."""
        self.hazards = cache(partial(_hazards_in, field, unit))

    def _in_place(self, stance: Stance, deed: Deed, item: tuple[str, int], facing: int, to: Formation) -> Stance:
        """The stance after a deed that leaves the unit in `at` alone."""
        watched = self.hazards(stance.at).fire_on_turning or (stance.wing and self.hazards(stance.wing).fire_on_turning)
        shots = stance.shots + 1 if watched else stance.shots
        return Stance(stance.at, facing, to, stance.spent + item[1], stance.halted, shots, deed, (item,), stance)

    def _must_be_free(self, stance: Stance) -> None:
        if self.hazards(stance.at).foes:
            raise no.ENGAGED(unit=self.unit.name, hex=stance.at)
