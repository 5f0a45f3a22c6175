"""The set-up step: free set-up, the flanking force and the wing commands."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush

from pbem.board.facing import is_hexside
from pbem.board.hexes import Hex
from pbem.board.hexmap import expand
from pbem.engine.events import Audience
from pbem.engine.orders import UnitOrder
from pbem.engine.prose import listing
from pbem.engine.refusals import Refusal
from pbem.engine.ruleset import Rehearsed, Unordered
from pbem.rules.common.drill.compliance import obeying
from pbem.rules.common.hex.counters import ids
from pbem.rules.great_redoubt.model import refusals as no
from pbem.rules.great_redoubt.model.events import Displaced, Flanked, Gait, WingFormed
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.options import FLANK_ATTACK, FREE_SETUP, WING_COMMANDS
from pbem.rules.great_redoubt.model.orders import Flank, Place, Wing
from pbem.rules.great_redoubt.model.position import FlankMarch
from pbem.rules.great_redoubt.model.units import FRENCH, Formation, Unit
from pbem.rules.great_redoubt.movement.routes import Planner

SetUp = Place | Flank | Wing


def allowed_ground(field: Field, side: str) -> set[Hex]:
    """gr-free-setup"""
    if side not in field.set_up_ground:
        area = expand(field.grid, field.setting.setup.french if side == FRENCH else [])
        beside = (near for name in field.setting.placement.get(side, ()) for near in field.grid.within(name, 1))
        field.set_up_ground[side] = set(area) or set(beside)
    return field.set_up_ground[side]


def _nearest_room(field: Field, unit: Unit, name: Hex) -> Hex:
    """The search spreads hex by hex, and crosses the river only when this bank is full."""
    allowed, frontier, seen = allowed_ground(field, unit.side), [(False, 0, name)], set()
    while frontier:
        crossed, distance, here = heappop(frontier)
        if here in allowed and field.has_room(unit, here):
            return here
        if here not in seen:
            seen.add(here)
            for near in field.grid.neighbours(here).values():
                heappush(frontier, (crossed or bool(field.ground.crossing(here, near)), distance + 1, near))
    return unit.hex


def _must_suit_ground(field: Field, unit: Unit, name: Hex) -> None:
    if FREE_SETUP not in field.play.options:
        raise no.NO_FREE_SETUP()
    if not unit.at:
        raise no.GONE(unit=unit.name)
    if name not in allowed_ground(field, unit.side):
        raise (no.FRENCH_GROUND if unit.side == FRENCH else no.RUSSIAN_GROUND)(hex=name)
    if field.foes(name, unit.side):
        raise no.ENEMY_HEX(unit=unit.name, hex=name)
    if field.is_forbidden(unit, name):
        raise no.FLANK_HEX(hex=name)


def _place(field: Field, unit: Unit, order: Place) -> str:
    """Several units on one line spread out around the hex, and each takes the formation only if it can."""
    _must_suit_ground(field, unit, order.at)
    if order.facing and not is_hexside(order.facing):
        raise no.CORNER(facing=order.facing)
    several = len(order.units) > 1
    name = _nearest_room(field, unit, order.at) if several else order.at
    planner = Planner(field, unit)
    way = planner.start._replace(at=name, formation=field.ground.formation_at(unit, unit.formation, name))
    try:
        way = planner.form(way, Formation(order.formation or way.formation))
    except Refusal:
        if not several:
            raise
    field.put(unit, name)
    unit.formation, unit.facing = way.formation, order.facing or unit.facing
    return f"{unit.name}: at {name}" + f", {unit.formation} facing {unit.facing}" * (not unit.is_leader) + "."


def flank_corps(field: Field, unit: Unit) -> str:
    return next((name for name in field.chain(unit) if field.position.formations[name].flank), "")


def _send_round(field: Field, unit: Unit, order: Flank) -> str:
    """gr-flank-force"""
    position, corps, limit = field.position, flank_corps(field, unit), field.tables.flank.cavalry_corps
    if FLANK_ATTACK not in field.play.options or unit.side != FRENCH:
        raise no.NO_FLANK_ATTACK()
    if not (corps and unit.at):
        raise no.NOT_A_FLANKER(unit=unit.name)
    if position.flank and position.flank.plan != order.plan:
        raise no.ONE_PLAN(plan=position.flank.plan)
    reserve = sorted(name for name, body in position.formations.items() if body.flank == "cavalry")
    cavalry = [name for name in reserve if any(other.flanking for other in field.members[name])]
    if position.formations[corps].flank == "cavalry" and corps not in cavalry and len(cavalry) >= limit:
        raise no.TOO_MUCH_CAVALRY(limit=limit, corps=listing(cavalry))
    position.flank = position.flank or FlankMarch(plan=order.plan)
    field.put(unit, None)
    unit.flanking, unit.formation = True, Formation.LIMBERED if unit.is_guns else Formation.COLUMN
    return f"{unit.name} marches round the flank."


def _north(field: Field) -> list[Unit]:
    hexes = set(expand(field.grid, field.setting.setup.north))
    return [unit for unit in field.position.units if unit.side == FRENCH and unit.at in hexes]


def _own_corps_is_north(field: Field) -> bool:
    """Whether IV Corps is. A rehearsal leaves out a teammate's units, since he may be placing them elsewhere."""
    leader, play = field.units.get(field.setting.setup.wing_leader), field.play
    settled = (unit for unit in _north(field) if not play.rehearsing or play.reader.commands(unit.id))
    return leader is not None and any(leader.command in field.chain(unit) for unit in settled)


def _name_to_wing(field: Field, unit: Unit, named: list[Unit]) -> None:
    """gr-wing"""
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


def _nominate(field: Field, order: UnitOrder, named: list[Unit]) -> None:
    obeying(field.play, order, field.named(order.units), lambda unit: _name_to_wing(field, unit, named))


def form_wings(field: Field, named: Unit | None = None) -> None:
    """gr-wing, gr-davout"""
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


def _obey(field: Field, order: SetUp) -> list[str]:
    notes: list[str] = []

    def test(unit: Unit) -> None:
        if isinstance(order, Place):
            notes.append(_place(field, unit, order))
        elif isinstance(order, Flank):
            notes.append(_send_round(field, unit, order))

    obeying(field.play, order, field.named(order.units), test)
    return notes


def _crowded(field: Field, orders: Sequence[UnitOrder]) -> Iterator[tuple[UnitOrder, Unit, Refusal]]:
    """Stacking is judged when all are placed, so that two units can change places. The later gives way."""
    for order in (order for order in reversed(orders) if isinstance(order, Place)):
        for unit in reversed(field.named(order.units)):
            if unit.at and unit.at == order.at and (other := field.rival(unit, unit.at)):
                yield order, unit, no.OVERSTACKED(hex=unit.at, unit=unit.name, other=other.name)


def set_up_phase(field: Field, orders: Sequence[SetUp]) -> None:
    before = {unit: (unit.at, unit.formation, unit.facing) for unit in field.position.units}
    for order in orders:
        _obey(field, order)
    for line, unit, refusal in _crowded(field, orders):  # only teammates' orders can collide
        field.put(unit, _nearest_room(field, unit, unit.hex))
        unit.formation = field.ground.formation_at(unit, unit.formation, unit.hex)
        field.play.lapse(line.text, [unit.id], refusal)
    for unit, was in before.items():
        if unit.at and (unit.at, unit.formation, unit.facing) != was:
            field.emit(Displaced(rule="gr-free-setup", unit=unit.id, gait=Gait.PLACE, origin=None, path=(unit.at,)))
    if field.side != FRENCH:
        return
    if flank := field.position.flank:  # gr-flank-turn, gr-secret-entry
        field.emit(Flanked(rule="gr-flank-force", plan=flank.plan, units=ids(u for u in before if u.flanking)))
        roll = field.roll("entry", 2)
        flank.turn = roll + field.tables.flank.delay[flank.plan]
        field.record("gr-flank-turn", "entry", roll, turn=flank.turn)
        flank.ready = flank.turn <= field.play.place.turn
    named: list[Unit] = []
    for order in (order for order in orders if isinstance(order, Wing)):
        _nominate(field, order, named)
    form_wings(field, next(iter(named), None))


def rehearse_set_up(field: Field, order: SetUp) -> Rehearsed:
    flank = field.position.flank
    try:
        with field.undone(field.named(order.units)):
            return Rehearsed(order, _obey(field, order))
    except Refusal:
        field.position.flank = flank
        raise


def rehearse_rest(field: Field, orders: Sequence[UnitOrder]) -> Unordered:
    result = Unordered()
    for order, _, refusal in _crowded(field, orders):
        result.refused[order.entry] = refusal
        return result
    named: list[Unit] = []
    for order in (order for order in orders if isinstance(order, Wing)):
        try:
            _nominate(field, order, named)
        except Refusal as refusal:
            result.refused[order.entry] = refusal
    return result
