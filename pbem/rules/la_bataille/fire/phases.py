"""Who fires when: opportunity fire, and the two fire phases."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from pbem.board.hexes import Hex
from pbem.engine.modifiers import product
from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Rehearsed, Unordered
from pbem.engine.prose import counted
from pbem.rules.common.drill.compliance import obeying
from pbem.rules.common.drill.fire_at_will import fires_at_will, own_troops, silent_guns
from pbem.rules.common.drill.orders import Fire
from pbem.rules.common.drill.standing_orders import priority_of
from pbem.rules.la_bataille.fire.volleys import (
    bears,
    defence_of,
    increments_firing,
    must_be_armed,
    must_bear,
    range_of,
    share_of,
    volley,
)
from pbem.rules.la_bataille.formation.fronts import front_hexes
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.events import Occasion
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Unit, opponent
from pbem.rules.la_bataille.turn.eligibility import must_not_repeat, target_hex
from pbem.rules.la_bataille.turn.pile_ups import tidy
from pbem.rules.la_bataille.wording.receipts import fire_note

Volleys = dict[Hex, list[Unit]]


def _willing(field: Field, units: Iterable[Unit]) -> list[Unit]:
    """The units that no standing order holds back from defensive and opportunity fire."""
    return [u for u in units if field.standing_order(u, "fire") != "hold" or field.decide(u, "fire", "free") != "hold"]


def opportunity_fire(field: Field, firers: Iterable[Unit], mover: Unit) -> None:
    """Have those of these units that can and will fire at a moving one (opportunity-fire)."""
    able = [unit for unit in firers if _can_react(field, unit, mover.hex)]
    volley(field, _willing(field, able), [mover], Occasion.OPPORTUNITY)


def _can_react(field: Field, unit: Unit, name: Hex) -> bool:
    return bears(field, unit, name) and share_of(field, unit, name) is not None


def best_targets(field: Field, unit: Unit, reach: int) -> list[Hex]:
    """The hexes that a unit would choose to fire at: one, or for a carré up to three (defensive-fire)."""
    grid = field.grid
    if reach == 1:
        near = [unit.hex, *grid.neighbours(unit.hex).values()]
    else:
        near = [foe.hex for foe in field.foes_within(unit.hex, unit.side, reach)]
    priority = priority_of(field.standing_order(unit, "fire"))

    def merit(name: Hex) -> tuple[object, ...]:
        top, share = field.foes(name, unit.side)[0], share_of(field, unit, name)
        rank = priority.index(top.arm) if top.arm in priority else len(priority)
        odds = product(share.factors) / defence_of(field, top) if share else Fraction(0)
        return name != unit.at, rank, not top.marks.charging, -odds, grid.distance(unit.hex, name), name

    open_to_it = [name for name in set(near) if field.foes(name, unit.side) and _can_react(field, unit, name)]
    return sorted(open_to_it, key=merit)[: _most_targets(field, unit)]


def _most_targets(field: Field, unit: Unit) -> int:
    return field.tables.fire.carre_targets if unit.in_carre else 1


def _fire_all(field: Field, volleys: Volleys, occasion: Occasion) -> None:
    """Resolve the volleys in turn. Earlier ones may leave later ones without a shot."""
    for name, firers in volleys.items():
        targets = field.foes(name, firers[0].side)
        able = [unit for unit in firers if targets and bears(field, unit, name)]
        if occasion is Occasion.OFFENSIVE:
            for unit in firers:
                if unit not in able:
                    unit.marks.fired_at.remove(name)
                    field.play.lapse(f"{unit.name} fire {name}", [unit.id], no.SHOT_LOST(hex=name))
        if able:
            volley(field, able, targets, occasion)
            tidy(field)


def defensive_fire(field: Field, defenders: Iterable[Unit], only: Hex | None = None) -> None:
    """Have these units fire at the best adjacent enemy, or at `only` that hex (defensive-fire)."""
    volleys: Volleys = {}
    for unit in defenders:
        if only and not _can_react(field, unit, only):
            continue
        targets = [only] if only else best_targets(field, unit, 1)
        if targets and _willing(field, [unit]):
            for name in targets:
                volleys.setdefault(name, []).append(unit)
    _fire_all(field, volleys, Occasion.DEFENSIVE)


def defensive_fire_phase(field: Field, _: Sequence[object]) -> None:
    defensive_fire(field, field.on_map(opponent(field.side)))


def _own_choice(field: Field, unit: Unit) -> list[Hex]:
    """The hexes that a unit fires at when given none. It never spoils its own assault (melee-front)."""
    target = field.assaulting.get(unit.id)
    name = field.hex_of(target) if target else None
    if name and field.foes(name, unit.side) and _can_react(field, unit, name):
        return [name]
    if name and unit.is_infantry and name in front_hexes(field.grid, unit):
        return []
    return best_targets(field, unit, range_of(field, unit))


def _assign(field: Field, order: Fire) -> Volleys:
    """By hex, the units that fire at it by this order. They are marked as having fired."""
    hexes = list(dict.fromkeys(target_hex(field, target) for target in order.targets))

    def test(unit: Unit) -> None:
        must_be_armed(unit)
        must_not_repeat(unit, ["fire"])
        if len(hexes) > (most := _most_targets(field, unit)):
            raise no.TOO_MANY_TARGETS(unit=unit.name, limit=counted(most, "hex", "hexes"))
        for name in hexes:
            must_bear(field, unit, name)

    if hexes:
        firers = obeying(field.play, order, field.named(order.units), test)
        if firers and not any(increments_firing(field, unit) for unit in firers):
            raise no.NOT_ON_TOP(unit=firers[0].name)
    else:
        for unit in field.named(order.units):
            if field.play.rehearsing and unit.id not in order.unnamed:
                must_be_armed(unit)
        firers = [unit for unit in field.named(order.units) if unit.at and "fire" not in unit.marks.done]
    return _take_aim(field, firers, hexes)


def _take_aim(field: Field, firers: Iterable[Unit], hexes: Sequence[Hex] = ()) -> Volleys:
    """By hex, those of these units that fire at it: at `hexes`, or else as each chooses. They are marked as firing."""
    volleys: Volleys = {}
    for unit in firers:
        unit.marks.fired_at = list(hexes) or _own_choice(field, unit)
        if unit.marks.fired_at:
            unit.marks.done.append("fire")
        for name in unit.marks.fired_at:
            volleys.setdefault(name, []).append(unit)
    return volleys


def _idle(field: Field) -> list[Unit]:
    """The moving side's troops that have yet to fire."""
    return [unit for unit in own_troops(field) if "fire" not in unit.marks.done]


def _aim_at_will(field: Field) -> Volleys:
    """By hex, the units that fire at it by standing order alone (choice-at-will)."""
    volleys = _take_aim(field, [unit for unit in _idle(field) if fires_at_will(field, unit)])
    for unit in dict.fromkeys(unit for firers in volleys.values() for unit in firers):
        field.decide(unit, "fire", "free")
    return volleys


def _foresee(field: Field, volleys: Volleys) -> list[str]:
    """Add to the volleys of a rehearsal, and return what a receipt says of each hex that these fire at."""
    for name, firers in volleys.items():
        field.volleys[name] = field.in_order([*field.volleys.get(name, ()), *firers])
    return [fire_note(field, field.volleys[name], name) for name in volleys]


def rehearse_fire(field: Field, order: Fire) -> Rehearsed:
    notes = _foresee(field, _assign(field, order))
    return Rehearsed(order, notes or ["As things stand no enemy is in front, in range and in sight."])


def rehearse_unordered_fire(field: Field, _: Sequence[UnitOrder]) -> Unordered:
    notes = [f"At will: {note}" for note in _foresee(field, _aim_at_will(field))]
    warnings = silent_guns(field, _idle(field), lambda unit: next(iter(_own_choice(field, unit)), None))
    return Unordered(notes, warnings=warnings)


def offensive_fire_phase(field: Field, orders: Sequence[Fire]) -> None:
    """Gather all the fire on each hex, ordered or at will, into one volley, and resolve those (fire-once)."""
    volleys: Volleys = {}
    for order in orders:
        with field.play.lapsing(order.text, order.units):
            for name, firers in _assign(field, order).items():
                volleys.setdefault(name, []).extend(firers)
    for name, firers in _aim_at_will(field).items():
        volleys.setdefault(name, []).extend(firers)
    _fire_all(field, volleys, Occasion.OFFENSIVE)
