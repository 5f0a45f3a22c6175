"""Melee, with pursuit and captured guns; the melee phase; and reaction charges."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

from pbem.board.hexes import Hex
from pbem.engine.refusals import Refusal
from pbem.engine.ruleset import Rehearsed
from pbem.rules.common.drill.compliance import obeying
from pbem.rules.common.drill.orders import Assault
from pbem.rules.great_redoubt.combat import morale
from pbem.rules.great_redoubt.combat.hits import melee_share, prospects, strike
from pbem.rules.great_redoubt.command.obedience import must_be_able, must_obey
from pbem.rules.great_redoubt.model import refusals as no
from pbem.rules.great_redoubt.model.events import Captured, Fought, Gait
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.units import Formation, State, Unit, opponent
from pbem.rules.great_redoubt.movement.routes import Planner

Assaults = dict[Hex, list[Unit]]


def fight(field: Field, attackers: Sequence[Unit], name: Hex) -> None:
    defenders = field.foes(name, attackers[0].side)
    lead, top, origin = attackers[0], defenders[0], attackers[0].hex
    attack = strike(field, [melee_share(field, unit, top, True) for unit in attackers], "melee")
    defence = strike(field, [melee_share(field, unit, lead, False) for unit in defenders], "melee")
    dealt, taken = attack.hits or 0, defence.hits or 0
    won = dealt > taken
    field.emit(Fought(rule="melee", target=name, attack=attack, defence=defence, won=won, secret=field.setting.umpired))
    posts = {unit: unit.at for unit in (*attackers, *defenders)}
    morale.suffer(field, top, dealt)
    morale.suffer(field, lead, taken)
    margins = {unit: morale.failure(field, unit) for unit, hits in ((top, dealt), (lead, taken)) if hits and unit.at}
    routs: dict[Unit, list[Hex]] = {}
    losers = defenders if won else attackers
    for unit in losers:  # before anyone retreats, so that no leader stays behind with the guns
        if unit.at and unit.formation is Formation.UNLIMBERED:
            _capture(field, unit)
    for unit in (*defenders, *attackers):
        unit.march = None
        if unit.at and unit.is_troops and (margin := max(margins.get(unit, 0), unit in losers)):
            routs[unit] = morale.give_way(field, unit, margin, origin if unit in defenders else name)
    standing = [unit for unit in posts if unit.at == posts[unit] and unit.order is State.GOOD]
    for router, path in routs.items():
        chaser = next((u for u in standing if u.side != router.side and u.is_cavalry and u.at == posts[u]), None)
        if path and chaser:
            _pursue(field, chaser, [posts[router] or name, *path])
    if won and not field.foes(name, lead.side):
        _advance(field, [unit for unit in attackers if unit in standing and unit.at == posts[unit]], name)


def _capture(field: Field, guns: Unit) -> None:
    """captured-guns, gr-captured"""
    turns = field.roll("captured")
    guns.order, guns.due = State.CAPTURED, field.play.place.turn + turns
    field.emit(Captured(rule="captured-guns", unit=guns.id))
    field.record("gr-captured", "captured", turns, guns, guns.due)


def _pursue(field: Field, cavalry: Unit, trail: Sequence[Hex]) -> None:
    """`trail` is the rout, from the hex where it began."""
    roll = field.roll("pursuit")
    field.record("pursuit", "pursuit", roll, cavalry)
    path = list(takewhile(lambda name: not field.foes(name, cavalry.side), trail))
    while path and field.rival(cavalry, path[-1]):
        path.pop()
    if roll >= field.tables.morale.pursuit and path:
        origin = cavalry.hex
        field.displace(cavalry, path, Gait.PURSUE, "pursuit")
        cavalry.facing = field.grid.hexsides_toward([origin, *path][-2], path[-1])[0]
        morale.settle(field, cavalry, origin)


def _advance(field: Field, victors: Sequence[Unit], name: Hex) -> None:
    willing = (u for u in victors if field.has_room(u, name) and field.decide(u, "advance", "on") == "on")
    if unit := next(willing, None):
        origin = unit.hex
        field.displace(unit, [name], Gait.ADVANCE, "melee")
        unit.facing = field.grid.hexsides_toward(origin, name)[0]
        morale.settle(field, unit, origin)


def must_reach(field: Field, unit: Unit, name: Hex) -> None:
    if unit.is_guns or unit.is_leader or unit.formation is Formation.SQUARE:
        what = "artillery" if unit.is_guns else "a leader" if unit.is_leader else "in square"
        raise no.CANNOT_ASSAULT(unit=unit.name, what=what)
    if field.grid.distance(unit.hex, name) != 1:
        raise no.NOT_ADJACENT(unit=unit.name, at=unit.hex, hex=name)
    if field.ground.crossing(unit.hex, name) == "river":
        raise no.OVER_RIVER(unit=unit.name, at=unit.hex, hex=name)
    if not field.faces(unit, name):
        raise no.NOT_IN_FRONT(unit=unit.name, hex=name, at=unit.hex, facing=unit.facing)


def reaches(field: Field, unit: Unit, name: Hex) -> bool:
    with suppress(Refusal):
        must_reach(field, unit, name)
        return unit.order is State.GOOD
    return False


def _own_choice(field: Field, unit: Unit) -> Hex | None:
    """For `assault` with no target: a flank before a front, and the hex that it faces before another."""
    foes = [foe for foe in field.foes_beside(unit.hex, unit.side) if reaches(field, unit, foe.hex)]
    ahead = field.grid.neighbours(unit.hex).get(unit.facing)
    best = min(foes, key=lambda foe: (field.faces(foe, unit.hex), foe.at != ahead, foe.hex), default=None)
    return best.at if best else None


def _assign(field: Field, order: Assault, assaults: Assaults) -> list[Hex]:
    ordered = field.target_hex(order.target) if order.target else None
    chosen: dict[Unit, Hex] = {}

    def test(unit: Unit) -> None:
        must_be_able(unit, order)
        if name := ordered or _own_choice(field, unit):
            must_reach(field, unit, name)
            must_obey(field, unit)
            chosen[unit] = name

    obeying(field.play, order, field.named(order.units), test)
    for unit, name in chosen.items():
        unit.marks.done.append("assault")
        assaults.setdefault(name, []).append(unit)
    return list(dict.fromkeys(chosen.values()))


def melee_phase(field: Field, orders: Sequence[Assault]) -> None:
    assaults: Assaults = {}
    for order in orders:
        try:
            _assign(field, order, assaults)
        except Refusal as refusal:
            field.play.lapse(order.text, order.units, refusal)
    for name, units in assaults.items():
        able = [unit for unit in units if unit.at and reaches(field, unit, name)]
        if able and field.foes(name, field.side):
            fight(field, able, name)


def rehearse_assault(field: Field, order: Assault) -> Rehearsed:
    notes = []
    for name in _assign(field, order, field.assaults):
        top = field.foes(name, field.side)[0]
        shares = [melee_share(field, unit, top, True) for unit in field.assaults[name]]
        notes.append(f"Melee with {top.name} at {name}. {prospects(field, shares)} You need more than he scores.")
    return Rehearsed(order, notes or ["As things stand no enemy is adjacent and in front."])


def reaction_phase(field: Field, _: Sequence[object]) -> None:
    """reaction, gr-secret-reaction"""
    ready = {
        u: rank
        for rank, u in enumerate(field.on_map(opponent(field.side)))
        if u.is_cavalry and not u.moved and field.standing(u, "reaction") == "on"
    }
    movers = sorted(
        (unit for unit in field.on_map(field.side) if unit.marks.arrival), key=lambda unit: unit.marks.arrival
    )
    for mover, name in [(mover, mover.hex) for mover in movers if ready]:
        if mover.at != name or not mover.is_troops:
            continue
        near = (u for u in field.foes_within(name, field.side, field.tables.combat.reaction_range) if u in ready)
        if chargers := [unit for unit in sorted(near, key=ready.__getitem__) if _reacts(field, unit, name)]:
            for unit in chargers:
                del ready[unit]
            fight(field, chargers, name)


def _reacts(field: Field, unit: Unit, name: Hex) -> bool:
    """Bring the cavalry up to a hex, if it can charge that."""
    if unit.routed:
        return False
    try:
        way = Planner(field, unit).charge(name) if field.faces(unit, name) else None
    except Refusal:
        return False
    if way:
        origin = unit.hex
        field.displace(unit, way.path or [origin], Gait.REACT, "reaction")
        unit.facing = way.facing
        morale.settle(field, unit, origin)
    return way is not None
