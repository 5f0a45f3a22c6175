"""The melee phase, and one melee with its pursuit and advance (melee, pursuit)."""

from collections.abc import Sequence
from itertools import takewhile

from pbem.board.hexes import Hex
from pbem.engine.phases import Rehearsed
from pbem.engine.refusals import passes
from pbem.rules.common.drill.compliance import obeying
from pbem.rules.common.drill.orders import Assault
from pbem.rules.great_redoubt.combat import morale
from pbem.rules.great_redoubt.combat.captured_guns import capture
from pbem.rules.great_redoubt.combat.hits import melee_share, prospects, strike
from pbem.rules.great_redoubt.combat.retreats import give_way, settle
from pbem.rules.great_redoubt.command.obedience import must_obey
from pbem.rules.great_redoubt.model import refusals as no
from pbem.rules.great_redoubt.model.events import Fought, Gait
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.units import Formation, State, Unit
from pbem.rules.great_redoubt.turn.eligibility import must_be_able, still_able

Assaults = dict[Hex, list[Unit]]


def fight(field: Field, attackers: Sequence[Unit], name: Hex) -> None:
    """Fight one melee for a hex: both sides strike, the loser gives way, and the winner follows up."""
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
    margins = {
        unit: morale.failure_margin(field, unit) for unit, hits in ((top, dealt), (lead, taken)) if hits and unit.at
    }
    routs: dict[Unit, list[Hex]] = {}
    losers = defenders if won else attackers
    for unit in losers:  # before anyone retreats, so that no leader stays behind with the guns
        if unit.at and unit.formation is Formation.UNLIMBERED:
            capture(field, unit)
    for unit in (*defenders, *attackers):
        field.break_off_march(unit, "it has been in a melee")
        margin = margins.get(unit) or (1 if unit in losers else 0)  # a loser retires even if he passes his check
        if unit.at and unit.is_troops and margin:
            routs[unit] = give_way(field, unit, margin, origin if unit in defenders else name)
    steady = [unit for unit in posts if unit.at == posts[unit] and unit.order is State.GOOD]
    for router, path in routs.items():
        chaser = next((u for u in steady if u.side != router.side and u.is_cavalry and u.at == posts[u]), None)
        if path and chaser:
            _pursue(field, chaser, [posts[router] or name, *path])
    if won and not field.foes(name, lead.side):
        _advance(field, [unit for unit in attackers if unit in steady and unit.at == posts[unit]], name)


def _pursue(field: Field, cavalry: Unit, trail: Sequence[Hex]) -> None:
    """Roll for cavalry to pursue along `trail`, the path of a rout from the hex where it began (pursuit)."""
    roll = field.roll("pursuit")
    field.record("pursuit", "pursuit", roll, cavalry)
    path = list(takewhile(lambda name: not field.foes(name, cavalry.side), trail))
    while path and field.rival(cavalry, path[-1]):
        path.pop()
    if roll >= field.tables.morale.pursuit and path:
        origin = cavalry.hex
        field.displace(cavalry, path, Gait.PURSUE, "pursuit")
        cavalry.facing = field.grid.hexsides_toward([origin, *path][-2], path[-1])[0]
        settle(field, cavalry, origin)


def _advance(field: Field, victors: Sequence[Unit], name: Hex) -> None:
    willing = (u for u in victors if field.has_room(u, name) and field.decide(u, "advance", "on") == "on")
    if unit := next(willing, None):
        origin = unit.hex
        field.displace(unit, [name], Gait.ADVANCE, "melee")
        unit.facing = field.grid.hexsides_toward(origin, name)[0]
        settle(field, unit, origin)


def must_reach(field: Field, unit: Unit, name: Hex) -> None:
    """Refuse unless the unit is placed and formed to assault the hex."""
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
    return unit.order is State.GOOD and passes(must_reach, field, unit, name)


def _own_choice(field: Field, unit: Unit) -> Hex | None:
    """The hex that a unit assaults when given none: a flank before a front, then the hex that it faces."""
    foes = [foe for foe in field.foes_beside(unit.hex, unit.side) if reaches(field, unit, foe.hex)]
    ahead = field.grid.neighbours(unit.hex).get(unit.facing)
    best = min(foes, key=lambda foe: (field.faces(foe, unit.hex), foe.at != ahead, foe.hex), default=None)
    return best.at if best else None


def _assign(field: Field, order: Assault, assaults: Assaults) -> list[Hex]:
    """Add an order's units to the assaults, and return the hexes that they assault."""
    ordered = field.target_hex(order.target) if order.target else None
    chosen: dict[Unit, Hex] = {}

    def test(unit: Unit) -> None:
        must_be_able(field, unit, order)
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
        with field.play.lapsing(order.text, order.units):
            _assign(field, order, assaults)
    for name, units in assaults.items():
        if able := still_able(field, units, "assault", name, must_reach):
            fight(field, able, name)


def rehearse_assault(field: Field, order: Assault) -> Rehearsed:
    notes = []
    for name in _assign(field, order, field.assaults):
        top = field.foes(name, field.side)[0]
        shares = [melee_share(field, unit, top, True) for unit in field.assaults[name]]
        notes.append(f"Melee with {top.name} at {name}. {prospects(field, shares)} You need more than he scores.")
    return Rehearsed(order, notes or ["As things stand no enemy is adjacent and in front."])
