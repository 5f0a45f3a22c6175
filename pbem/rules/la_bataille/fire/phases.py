"""Who fires when: opportunity fire, and the two fire phases."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from pbem.board.hexes import Hex
from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Rehearsed, Unordered
from pbem.engine.prose import counted, listing
from pbem.engine.refusals import Refusal
from pbem.rules.common.drill.compliance import obeying
from pbem.rules.common.drill.fire_at_will import fires_at_will, own_troops, silent_guns
from pbem.rules.common.drill.orders import Fire
from pbem.rules.common.drill.standing_orders import priority_of
from pbem.rules.la_bataille.fire.batteries import may_join, must_combine
from pbem.rules.la_bataille.fire.volleys import (
    Plan,
    bearing_hexes,
    bears,
    defence_of,
    fire_of,
    increments_firing,
    must_be_armed,
    must_bear,
    paired_off,
    range_of,
    volley,
)
from pbem.rules.la_bataille.formation.fronts import front_hexes
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.events import Occasion
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Unit, opponent
from pbem.rules.la_bataille.turn.eligibility import must_not_repeat, target_hex
from pbem.rules.la_bataille.turn.pile_ups import tidy
from pbem.rules.la_bataille.wording.circumstances import explained, explaining
from pbem.rules.la_bataille.wording.receipts import fire_note

Volleys = dict[Hex, list[Unit]]


def _willing(field: Field, units: Iterable[Unit]) -> list[Unit]:
    """The units that no standing order holds back from defensive and opportunity fire."""
    return [u for u in units if field.standing_order(u, "fire") != "hold" or field.decide(u, "fire", "free") != "hold"]


def opportunity_fire(field: Field, firers: Iterable[Unit], mover: Unit) -> None:
    """Have those of these units that can and will fire at a moving one (opportunity-fire).

    If it stands in two hexes, they fire at the one that more of them bear on, and the rest at the other.
    """
    waiting, stood = list(firers), mover.hexes
    for name in sorted(stood, key=lambda name: -sum(_can_react(field, unit, name) for unit in waiting)):
        able = [unit for unit in waiting if mover.hexes == stood and _can_react(field, unit, name)]
        waiting = [unit for unit in waiting if unit not in able]
        joined: list[Unit] = []
        for unit in _willing(field, able):
            if may_join(field, unit, joined, name):
                joined.append(unit)
        volley(field, joined, [mover], name, Occasion.OPPORTUNITY, {})


def _can_react(field: Field, unit: Unit, name: Hex) -> bool:
    return bears(field, unit, name) and fire_of(field, unit, name) > 0


def best_targets(field: Field, unit: Unit, reach: int, plan: Plan | None = None) -> list[Hex]:
    """The hexes that a unit would choose to fire at (defensive-fire).

    It takes one; a carré up to three; a long line one for each of its hexes. Guns pass over a hex where they could
    not join the fire that is in the `plan`.
    """
    grid = field.grid
    if reach == 1:
        near = [name for own in unit.hexes for name in (own, *grid.neighbours(own).values())]
    else:
        near = [name for own in unit.hexes for foe in field.foes_within(own, unit.side, reach) for name in foe.hexes]
    priority = priority_of(field.standing_order(unit, "fire"))

    def merit(name: Hex) -> tuple[object, ...]:
        top = field.foes(name, unit.side)[0]
        rank = priority.index(top.arm) if top.arm in priority else len(priority)
        odds = fire_of(field, unit, name) / defence_of(field, top, name)
        return name != unit.at, rank, not top.marks.charging, -odds, grid.distance(unit.hex, name), name

    def is_open(name: Hex) -> bool:
        able = bool(field.foes(name, unit.side)) and _can_react(field, unit, name)
        return able and may_join(field, unit, (plan or {}).get(name, ()), name)

    ranked = sorted(filter(is_open, set(near)), key=merit)
    if not ranked or unit.in_carre or _most_targets(field, unit) == 1:
        return ranked[: _most_targets(field, unit)]
    idle = set(unit.hexes).difference(bearing_hexes(field, unit, ranked[0]))
    return [ranked[0], *(name for name in ranked if idle.intersection(bearing_hexes(field, unit, name)))][:2]


def _most_targets(field: Field, unit: Unit) -> int:
    if unit.in_carre:
        return field.tables.fire.carre_targets
    return len(unit.hexes) if unit.is_infantry else 1


def _fire_all(field: Field, volleys: Volleys, occasion: Occasion) -> None:
    """Resolve the volleys in turn. Earlier ones may leave later ones without a shot."""
    for name, firers in volleys.items():
        targets = field.foes(name, firers[0].side)
        able: list[Unit] = []
        for unit in firers:
            try:
                if not (targets and bears(field, unit, name)):
                    raise no.SHOT_LOST(hex=name)
                must_combine(field, [*able, unit], name)
                able.append(unit)
            except Refusal as refusal:
                if occasion is Occasion.OFFENSIVE:
                    unit.marks.fired_at.remove(name)
                    field.play.lapse(f"{unit.name} fire {name}", [unit.id], explained(field, refusal, unit))
        if able:
            volley(field, able, targets, name, occasion, volleys)
            tidy(field)


def defensive_fire(field: Field, defenders: Iterable[Unit], only: Sequence[Hex] = ()) -> None:
    """Have these units fire at the best adjacent enemy, or at `only` one of these hexes (defensive-fire)."""
    volleys: Volleys = {}
    for unit in defenders:
        if only:
            targets = [name for name in only if _can_react(field, unit, name)][:1]
        else:
            targets = best_targets(field, unit, 1, volleys)
        if targets and _willing(field, [unit]):
            for name in targets:
                volleys.setdefault(name, []).append(unit)
    _fire_all(field, volleys, Occasion.DEFENSIVE)


def defensive_fire_phase(field: Field, _: Sequence[object]) -> None:
    defensive_fire(field, field.on_map(opponent(field.side)))


def _own_choice(field: Field, unit: Unit, plan: Plan) -> list[Hex]:
    """The hexes that a unit fires at when given none. It never spoils its own assault (melee-front)."""
    target = field.assaulting.get(unit.id)
    hexes = field.hexes_of(target) if target else ()
    for name in hexes:
        if field.foes(name, unit.side) and _can_react(field, unit, name):
            return [name]
    if unit.is_infantry and any(name in front_hexes(field.grid, unit) for name in hexes):
        return []
    return best_targets(field, unit, range_of(field, unit), plan)


def _aimed_at(field: Field, order: Fire, unit: Unit) -> list[Hex]:
    """The hexes that an order has one of its units fire at.

    Of a named enemy's two hexes it is one that the unit bears on, and then the one that gets the more fire.
    """

    def merit(name: Hex) -> tuple[bool, Fraction]:
        able = [each for each in field.named(order.units) if bears(field, each, name)]
        return unit in able, sum((fire_of(field, each, name) for each in able), Fraction(0))

    return list(dict.fromkeys(target_hex(field, target, merit) for target in order.targets))


def _must_be_able(field: Field, order: Fire, unit: Unit) -> None:
    """Refuse a unit that cannot fire at all of an order's targets."""
    must_be_armed(field, unit)
    must_not_repeat(unit, ["fire"])
    hexes = _aimed_at(field, order, unit)
    if len(hexes) > (most := _most_targets(field, unit)):
        raise no.TOO_MANY_TARGETS(unit=unit.name, limit=counted(most, "hex", "hexes"))
    with explaining(field, unit):
        for name in hexes:
            must_bear(field, unit, name)
    if unit.wing and len(hexes) == 2 and not paired_off(field, unit, hexes):
        raise no.ONE_EACH(unit=unit.name, hexes=listing(hexes))


def _assign(field: Field, order: Fire, plan: Plan) -> Volleys:
    """By hex, the units that fire at it by this order, after the fire in the `plan`. They are marked as firing."""
    units = field.named(order.units)
    if not order.targets:
        for unit in units:
            if field.play.rehearsing and unit.id not in order.unnamed:
                must_be_armed(field, unit)
        return _take_aim(field, [unit for unit in units if unit.at and "fire" not in unit.marks.done], plan)
    for target in order.targets:
        target_hex(field, target)
    aims: dict[Unit, list[Hex]] = {}

    def test(unit: Unit) -> None:
        _must_be_able(field, order, unit)
        hexes = _aimed_at(field, order, unit)
        for name in hexes:
            must_combine(field, [*plan.get(name, ()), *(other for other in aims if name in aims[other]), unit], name)
        aims[unit] = hexes

    firers = obeying(field.play, order, units, test)
    if firers and not any(increments_firing(field, unit) for unit in firers):
        raise explained(field, no.NOT_ON_TOP(unit=firers[0].name), firers[0])
    return _take_aim(field, firers, plan, aims)


def _take_aim(
    field: Field, firers: Iterable[Unit], plan: Plan, aims: Mapping[Unit, list[Hex]] | None = None
) -> Volleys:
    """By hex, those of these units that fire at it: by `aims`, or else as each chooses. They are marked as firing."""
    volleys: Volleys = {}
    so_far = {name: list(units) for name, units in plan.items()}
    for unit in firers:
        unit.marks.fired_at = aims[unit] if aims else _own_choice(field, unit, so_far)
        if unit.marks.fired_at:
            unit.marks.done.append("fire")
        for name in unit.marks.fired_at:
            volleys.setdefault(name, []).append(unit)
            so_far.setdefault(name, []).append(unit)
    return volleys


def _idle(field: Field) -> list[Unit]:
    """The moving side's troops that have yet to fire."""
    return [unit for unit in own_troops(field) if "fire" not in unit.marks.done]


def _aim_at_will(field: Field, plan: Plan) -> Volleys:
    """By hex, the units that fire at it by standing order alone (choice-at-will)."""
    volleys = _take_aim(field, [unit for unit in _idle(field) if fires_at_will(field, unit)], plan)
    for unit in dict.fromkeys(unit for firers in volleys.values() for unit in firers):
        field.decide(unit, "fire", "free")
    return volleys


def _foresee(field: Field, volleys: Volleys) -> list[str]:
    """Add to the volleys of a rehearsal, and return what a receipt says of each hex that these fire at."""
    for name, firers in volleys.items():
        field.volleys[name] = field.in_order([*field.volleys.get(name, ()), *firers])
    return [fire_note(field, field.volleys[name], name) for name in volleys]


def rehearse_fire(field: Field, order: Fire) -> Rehearsed:
    notes = _foresee(field, _assign(field, order, field.volleys))
    return Rehearsed(order, notes or ["As things stand no enemy is in front, in range and in sight."])


def rehearse_unordered_fire(field: Field, _: Sequence[UnitOrder]) -> Unordered:
    notes = [f"At will: {note}" for note in _foresee(field, _aim_at_will(field, field.volleys))]
    warnings = silent_guns(field, _idle(field), lambda unit: next(iter(_own_choice(field, unit, field.volleys)), None))
    return Unordered(notes, warnings=warnings)


def offensive_fire_phase(field: Field, orders: Sequence[Fire]) -> None:
    """Gather all the fire on each hex, ordered or at will, into one volley, and resolve those (fire-once)."""
    volleys: Volleys = {}
    for order in orders:
        with field.play.lapsing(order.text, order.units):
            for name, firers in _assign(field, order, volleys).items():
                volleys.setdefault(name, []).extend(firers)
    for name, firers in _aim_at_will(field, volleys).items():
        volleys.setdefault(name, []).extend(firers)
    _fire_all(field, volleys, Occasion.OFFENSIVE)
