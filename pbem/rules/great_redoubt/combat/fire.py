"""The two fire phases (fire, line-of-sight)."""

from collections.abc import Sequence

from pbem.board.hexes import Hex
from pbem.board.sight import obstruction
from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Rehearsed, Unordered
from pbem.engine.refusals import passes
from pbem.rules.common.drill.compliance import obeying
from pbem.rules.common.drill.fire_at_will import fires_at_will, own_troops, silent_guns
from pbem.rules.common.drill.orders import Fire
from pbem.rules.common.drill.standing_orders import priority_of
from pbem.rules.great_redoubt.combat import morale
from pbem.rules.great_redoubt.combat.hits import fire_share, prospects, strike, total
from pbem.rules.great_redoubt.combat.retreats import give_way
from pbem.rules.great_redoubt.command.obedience import must_obey
from pbem.rules.great_redoubt.model import refusals as no
from pbem.rules.great_redoubt.model.events import Fired
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.units import SIDES, Formation, State, Unit, opponent
from pbem.rules.great_redoubt.turn.eligibility import must_be_able, still_able

Volleys = dict[Hex, list[Unit]]


def range_of(field: Field, unit: Unit) -> int:
    return field.tables.combat.gun_ranges[-1] if unit.is_guns else 1


def _must_be_armed(unit: Unit) -> None:
    if unit.is_cavalry or unit.is_leader:
        raise no.CANNOT_FIRE(unit=unit.name, what="cavalry" if unit.is_cavalry else "a leader")
    if unit.formation is Formation.LIMBERED:
        raise no.LIMBERED(unit=unit.name)


def must_bear(field: Field, unit: Unit, name: Hex) -> None:
    """Refuse unless the unit can fire at the hex."""
    _must_be_armed(unit)
    distance = field.grid.distance(unit.hex, name)
    if distance > range_of(field, unit):
        if field.explains_in_full:
            raise no.OUT_OF_RANGE_FROM(
                unit=unit.name, at=unit.hex, hex=name, distance=distance, reach=range_of(field, unit)
            )
        raise no.OUT_OF_RANGE(unit=unit.name, hex=name, distance=distance, reach=range_of(field, unit))
    if not field.faces(unit, name):
        raise no.NOT_IN_FRONT(unit=unit.name, hex=name, at=unit.hex, facing=unit.facing)
    if blocker := sight_blocker(field, unit.hex, name):
        if field.explains_in_full:
            skyline = max(field.ground.height(unit.hex), field.ground.height(name))
            raise no.SIGHT_BLOCKED(unit=unit.name, hex=name, what=_obstacle(field, blocker, skyline))
        raise no.NO_SIGHT(unit=unit.name, hex=name, blocker=blocker)


def sight_blocker(field: Field, origin: Hex, name: Hex, sides: Sequence[str] = SIDES) -> Hex | None:
    """The hex, if any, whose ground or troops cut a line of sight. Only the troops of these `sides` count."""
    ground = field.ground
    skyline = max(ground.height(origin), ground.height(name))

    def blocks(between: Hex) -> bool:
        held = any(field.troops(between, side) for side in sides)
        return held or ground.is_close(between) or ground.height(between) > skyline

    return obstruction(field.grid, origin, name, blocks)


def _obstacle(field: Field, name: Hex, skyline: int) -> str:
    """What it is in a hex that blocks a line of sight, as in "the woods at 0509"."""
    if field.ground.is_close(name):
        return f"the {field.ground.terrain(name)} at {name}"
    if field.ground.height(name) > skyline:
        return f"higher ground at {name}"
    top = next(unit for unit in field.at(name) if unit.is_troops)
    return f"{top.name}, which moves to {name} this turn" if top.marks.arrival else f"{top.name} at {name}"


def bears(field: Field, unit: Unit, name: Hex) -> bool:
    return passes(must_bear, field, unit, name)


def best_target(field: Field, unit: Unit, reach: int) -> Hex | None:
    """The hex that a unit would choose to fire at: by its commander's priority of arms, then by factors.

    Nothing hidden comes into it.
    """
    priority = priority_of(field.standing_order(unit, "fire"))

    def merit(name: Hex) -> tuple[object, ...]:
        top = field.foes(name, unit.side)[0]
        rank = priority.index(top.arm) if top.arm in priority else len(priority)
        return rank, top.routed, -total([fire_share(field, unit, top)]), field.grid.distance(unit.hex, name), name

    near = field.foes_beside(unit.hex, unit.side) if reach == 1 else field.foes_within(unit.hex, unit.side, reach)
    hexes = {foe.hex for foe in near}
    return min((name for name in hexes if bears(field, unit, name)), key=merit, default=None)


def _fire_all(field: Field, volleys: Volleys) -> None:
    """Resolve the volleys in turn. Earlier ones may leave later ones without a shot."""
    for name, firers in volleys.items():
        targets = field.foes(name, firers[0].side)
        if firers[0].side == field.side:
            able = still_able(field, firers, "fire", name, must_bear)
        else:  # defensive fire is no order, so it does not lapse
            able = [unit for unit in firers if targets and bears(field, unit, name)]
        if not able:
            continue
        target = targets[0]
        blow = strike(field, [fire_share(field, unit, target) for unit in able], "fire")
        field.emit(Fired(rule="fire", target=name, defenders=(target.id,), blow=blow, secret=field.setting.umpired))
        morale.suffer(field, target, blow.hits or 0)
        if blow.hits and target.at and (margin := morale.failure_margin(field, target)):
            give_way(field, target, margin, firers[0].at)


def defensive_fire_phase(field: Field, _: Sequence[object]) -> None:
    volleys: Volleys = {}
    for unit in field.on_map(opponent(field.side)):
        name = best_target(field, unit, 1) if unit.order is State.GOOD else None
        if name and not (field.standing_order(unit, "fire") == "hold" and field.decide(unit, "fire", "free")):
            volleys.setdefault(name, []).append(unit)
    _fire_all(field, volleys)


def _own_choice(field: Field, unit: Unit) -> Hex | None:
    """The hex that a unit fires at when given none: the one that it is to assault, if it can, else its best."""
    target = field.assaulting.get(unit.id)
    name = field.hex_of(target) if target else None
    aimed = name and field.foes(name, unit.side) and bears(field, unit, name)
    return name if aimed else best_target(field, unit, range_of(field, unit))


def _assign(field: Field, order: Fire, volleys: Volleys) -> list[Hex]:
    """Add an order's units to the volleys, and return the hexes that they fire at."""
    if len(order.targets) > 1:
        raise no.ONE_TARGET()
    ordered = field.target_hex(order.targets[0]) if order.targets else None

    def test(unit: Unit) -> None:
        _must_be_armed(unit)
        must_be_able(field, unit, order)
        if ordered:
            must_bear(field, unit, ordered)
            must_obey(field, unit)

    units = field.named(order.units)
    if not ordered:  # at will, a formation's units that cannot fire are passed over in silence
        unnamed = set(order.unnamed)
        units = [u for u in units if u.id not in unnamed or (u.at and _is_ready(u))]
    return _take_aim(field, obeying(field.play, order, units, test), ordered, volleys)


def _take_aim(field: Field, firers: Sequence[Unit], ordered: Hex | None, volleys: Volleys) -> list[Hex]:
    """Add these units to the volleys, at the `ordered` hex or else as each chooses, and return the hexes."""
    hexes = []
    for unit in firers:
        if name := ordered or _own_choice(field, unit):
            unit.marks.done.append("fire")
            volleys.setdefault(name, []).append(unit)
            hexes.append(name)
    return list(dict.fromkeys(hexes))


def _is_ready(unit: Unit) -> bool:
    armed = not (unit.is_cavalry or unit.is_leader or unit.formation is Formation.LIMBERED)
    return armed and unit.order is State.GOOD and "fire" not in unit.marks.done


def _aim_at_will(field: Field, volleys: Volleys) -> list[Hex]:
    """Add to the volleys the units that fire by standing order alone, and return their hexes (choice-at-will)."""
    willing = [unit for unit in own_troops(field) if _is_ready(unit) and fires_at_will(field, unit)]
    hexes = _take_aim(field, willing, None, volleys)
    for unit in willing:
        if "fire" in unit.marks.done:
            field.decide(unit, "fire", "free")
    return hexes


def offensive_fire_phase(field: Field, orders: Sequence[Fire]) -> None:
    volleys: Volleys = {}
    for order in orders:
        with field.play.lapsing(order.text, order.units):
            _assign(field, order, volleys)
    _aim_at_will(field, volleys)
    _fire_all(field, volleys)


def _fire_note(field: Field, name: Hex) -> str:
    """What a receipt says of all the fire on a hex so far."""
    target = field.foes(name, field.side)[0]
    shares = [fire_share(field, unit, target) for unit in field.volleys[name]]
    return f"Fire on {target.name} at {name}. {prospects(field, shares)}"


def rehearse_unordered_fire(field: Field, _: Sequence[UnitOrder]) -> Unordered:
    if field.setting_up:
        return Unordered()
    notes = [f"At will: {_fire_note(field, name)}" for name in _aim_at_will(field, field.volleys)]
    idle = filter(_is_ready, own_troops(field))
    return Unordered(notes, warnings=silent_guns(field, idle, lambda unit: _own_choice(field, unit)))


def rehearse_fire(field: Field, order: Fire) -> Rehearsed:
    notes = [_fire_note(field, name) for name in _assign(field, order, field.volleys)]
    return Rehearsed(order, notes or ["As things stand no enemy is in front, in range and in sight."])
