"""Lines that rule each other out, whatever their phases. The later one is refused."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from pbem.board.hexes import Hex
from pbem.engine.orders import UnitOrder
from pbem.engine.refusals import Refusal
from pbem.rules.common.drill.orders import MOVEMENT, Assault, Charge, Fire, Go, Move, Target, deeds
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.field import Field

Claim = tuple[str, str]
"""A deed and who does it, or an attack and the hex that suffers it."""

_ATTACKED_TWICE = {"fire at": no.FIRED_AT_TWICE, "assault on": no.ASSAULTED_TWICE, "charge on": no.CHARGED_TWICE}
_ON_FOOT = ("assault on", "entry into")


def conflicting_orders(field: Field, orders: Sequence[UnitOrder]) -> dict[int, Refusal]:
    """By entry, the refusals of lines that an earlier one rules out (one-order).

    A conditional line claims nothing, since it may not apply; but it cannot undo an earlier claim.
    """
    held: set[Claim] = set()
    attacks: dict[Claim, UnitOrder] = {}
    refused: dict[int, Refusal] = {}
    for entry, line in groupby(orders, key=lambda order: order.entry):
        parts = list(line)
        own: set[Claim] = set()
        try:
            for order in parts:
                for claim in list(_claims(field, order)):
                    _must_be_open(field, claim, own, held)
                    own.add(claim)
            if len(parts) == 1 and not (parts[0].condition or parts[0].unnamed):
                _must_be_first(field, parts[0], own, attacks)
        except Refusal as refusal:
            refused[entry] = refusal
        else:
            if not parts[0].condition:
                held |= own
    return refused


def _must_be_first(field: Field, order: UnitOrder, own: set[Claim], attacks: dict[Claim, UnitOrder]) -> None:
    """Refuse a second line that does nothing but attack a hex: the two should be one (fire-once, melee-front)."""
    claims = sorted(claim for claim in own if claim[0] in _ATTACKED_TWICE)
    for what, name in claims:
        if earlier := attacks.get((what, name)):
            names = ", ".join(dict.fromkeys(unit.name for unit in field.named(earlier.units + order.units)))
            raise _ATTACKED_TWICE[what](hex=name, units=names)
    attacks |= dict.fromkeys(claims, order)


def _claims(field: Field, order: UnitOrder) -> Iterator[Claim]:
    """What an order claims: its units' deeds, and the attacks on its targets."""
    units = field.named(order.units)
    for unit in units:
        named = unit.id not in order.unnamed
        if isinstance(order, Assault) and unit.is_cavalry and named:
            raise no.CAVALRY_ASSAULT(unit=unit.name)
        if named or order.phase == MOVEMENT or (isinstance(order, Charge) and unit.is_cavalry):
            yield from ((deed, unit.id) for deed in deeds(order))
    attacks: list[tuple[str, Hex | None]] = []
    match order:
        case Fire():
            attacks = [("fire at", _only_hex(field, target)) for target in order.targets]
        case Assault(target=target) if target:
            attacks = [("assault on", _only_hex(field, target))]
        case Charge():
            attacks = [("charge on", _only_hex(field, order.target))]
        case Move() if any(unit.is_infantry for unit in units):
            goals = [act.to for act in order.acts if isinstance(act, Go)]
            held = (name for name in goals[-1:] if any(foe.is_infantry for foe in field.foes(name, field.side)))
            attacks = [("entry into", name) for name in held]  # it is a carré, or a charge may make it one
    yield from dict.fromkeys((attack, name) for attack, name in attacks if name and units)


def _only_hex(field: Field, target: Target) -> Hex | None:
    """The hex of a target; None if it has two, between which only its attacker's position decides."""
    hexes = field.hexes_of(target)
    return hexes[0] if len(hexes) == 1 else None


def _must_be_open(field: Field, claim: Claim, own: set[Claim], held: set[Claim]) -> None:
    """Refuse a claim that clashes with one of the line's `own`, or with one `held` by an earlier line."""
    what, whose = claim

    def taken(*kinds: str) -> bool:
        return any((kind, whose) in held or (kind, whose) in own for kind in kinds)

    if what in (*_ATTACKED_TWICE, *_ON_FOOT):
        if (what == "charge on" and taken(*_ON_FOOT)) or (what in _ON_FOOT and taken("charge on")):
            first = "infantry" if what == "charge on" else "cavalry"
            raise no.MIXED_ASSAULT(hex=whose).because(f"Your orders already send {first} at it.")
        return
    unit = field.units[whose]
    moves = ("move", "form", "face", "extend")
    if (what == "charge" and taken(*moves)) or (what in moves and taken("charge")):
        raise no.MOVE_AND_CHARGE(unit=unit.name)
    if claim in held:
        raise no.ALREADY(unit=unit.name, verb=what)
