"""The answer to `pbem moves`: where one unit can go, and what it could attack."""

from collections.abc import Iterator

from pbem.engine.prose import Part, Passage, Section, Table
from pbem.engine.refusals import Refusal
from pbem.rules.common.drill.orders import Move
from pbem.rules.la_bataille.charge.routes import Charger, is_straight, must_be_fit
from pbem.rules.la_bataille.fire.volleys import bears
from pbem.rules.la_bataille.formation.fronts import front_hexes
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.ground import points
from pbem.rules.la_bataille.model.units import Formation, Unit, opponent
from pbem.rules.la_bataille.movement.moves import must_be_free, reach_of
from pbem.rules.la_bataille.movement.stances import Stance, allowance
from pbem.rules.la_bataille.wording.receipts import fire_note
from pbem.rules.la_bataille.wording.situation import hexes_of, stance_of

_MARKS = {"*": "must stop there", "!": "may draw opportunity fire", "+": "joins friends", "#": "assaults a carre"}


def _marks(field: Field, unit: Unit, end: Stance) -> Iterator[str]:
    """The `_MARKS` that apply to the hex where a move ends."""
    assaults = field.foes(end.at, unit.side)
    if assaults:
        yield "#"
    elif end.halted and end.formation is not Formation.CARRE:
        yield "*"
    if end.shots:
        yield "!"
    if field.occupied(end.at) and not assaults and end.at not in unit.hexes:
        yield "+"


def unit_options(field: Field, unit: Unit) -> list[Section]:
    where = f"at {hexes_of(unit)} {stance_of(unit)}".strip() if unit.at else f"arriving at {unit.entry}"
    title = f"{unit.name}, {where}, with {points(allowance(field, unit))} MP"
    try:
        must_be_free(field, unit, Move())
    except Refusal as refusal:
        return [Section(title, [refusal.reason])]
    parts: list[Part] = []
    if unit.at and not unit.is_leader:
        parts.append(f"Its front: {' '.join(front_hexes(field.grid, unit))}.")
    limbering = unit.formation is Formation.UNLIMBERED
    by_cost: dict[int, list[str]] = {}
    for name, end in sorted(reach_of(field, unit, Formation.LIMBERED if limbering else None).items()):
        by_cost.setdefault(end.spent, []).append(name + "".join(_marks(field, unit, end)))
    rows = [(points(cost), " ".join(names)) for cost, names in sorted(by_cost.items())]
    heading = "Hexes, after limbering" if limbering else "Hexes"
    parts.append(Table(("MP", heading), rows) if rows else "It can reach no other hex.")
    if key := [f"{mark} {meaning}" for mark, meaning in _MARKS.items() if any(mark in hexes for _, hexes in rows)]:
        parts.append("; ".join(key))
    if limbering and (dragged := sorted(reach_of(field, unit))):
        parts.append(f"It can be dragged to {' '.join(dragged)}.")
    attacks = list(_attacks(field, unit)) if unit.at else []
    return [Section(title, parts), *([Section("From where it stands", attacks)] if attacks else [])]


def _attacks(field: Field, unit: Unit) -> Iterator[Passage]:
    for name in sorted({name for foe in field.on_map(opponent(unit.side)) for name in foe.hexes}):
        if bears(field, unit, name):
            yield Passage(fire_note(field, [unit], name))
        try:
            must_be_fit(field, unit)
        except Refusal:
            continue
        if not (end := Charger(field, unit, name).possible()):
            continue
        via = f" via {' '.join(end.path())}" if end.path() else ""
        straight = ", straight" if is_straight(field, end.path()) else ""
        yield Passage(f"Charge {field.foes(name, unit.side)[0].name} at {name}{via}: {points(end.spent)} MP{straight}.")
