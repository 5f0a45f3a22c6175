"""What a unit may be told in Borodino: all that it may in any odds-table game, and to charge."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from pbem.engine.refusals import Refusal
from pbem.engine.unit_options import Choice, Kind, UnitOptions
from pbem.rules.borodino.charges import ChargeOrder, charge_route
from pbem.rules.borodino.combat import BorodinoAttacks
from pbem.rules.borodino.position import Field
from pbem.rules.common.odds_table.model.orders import MOVEMENT
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.unit_options import Prospects, advances, army_choices, formation_choices

__all__ = ["army_choices", "formation_choices", "unit_options"]


def unit_options(field: Field, unit: str) -> UnitOptions:
    own = field.units[unit]
    options = Prospects(BorodinoAttacks(field), own).options()
    charges = _charges(field, own) if own.is_cavalry and field.play.place.phase == MOVEMENT else ()
    return replace(options, choices=[*options.choices, *charges])


def _charges(field: Field, unit: Unit) -> Iterator[Choice]:
    for foe in field.on_map(field.setting.opponent(unit.side)):
        with suppress(Refusal):
            path = charge_route(field, unit, ChargeOrder(target=foe.hex)).path
            yield Choice(
                kind=Kind.ATTACK,
                group="Charge",
                words=f"charge {foe.hex}",
                label=f"{foe.name} at {foe.hex}",
                at=foe.hex,
                path=path,
                notes=(f"It charges {foe.name} by way of {' '.join(path) or unit.hex}.",),
                then=partial(advances, unit, [foe.hex]),
            )
