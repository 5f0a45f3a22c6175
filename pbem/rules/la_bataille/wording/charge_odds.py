"""What a receipt says of a charge's chances: that of a carré, and the melee with and without one (choice-pull-up)."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from pbem.board.hexes import Hex
from pbem.engine.prose import counted
from pbem.rules.common.drill.paths import history
from pbem.rules.la_bataille.charge.carre import Attempt, alarmed, attempt, hindrance
from pbem.rules.la_bataille.charge.routes import is_straight
from pbem.rules.la_bataille.model.dice import ROLLS
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Formation, Unit
from pbem.rules.la_bataille.movement.stances import Deed, Stance
from pbem.rules.la_bataille.wording.phrases import chance, signed
from pbem.rules.la_bataille.wording.receipts import melee_note, melee_odds


class Alarm(NamedTuple):
    """Where a charger will be when its target may first try for a carré, and on what terms."""

    at: Hex
    terms: Attempt


def first_alarm(field: Field, unit: Unit, end: Stance, target: Hex) -> Alarm | None:
    """The first point of a charge at which its target may try for a carré; None if there is none."""
    hexes = field.foes(target, unit.side)[0].hexes
    with field.always_undone([unit]):
        for stance in (None, *(stance for stance in history(end) if stance.deed is Deed.STEP)):
            if stance:
                field.put(unit, stance.at, stance.wing)
            if name := next((name for name in alarmed(field, unit, target) if name in hexes), None):
                return Alarm(unit.hex, attempt(field, name, unit))
    return None


def _chance_of_carre(terms: Attempt) -> str:
    results = Counter(map(terms.result, ROLLS))
    modifiers = f" ({signed(terms.modifiers)})" if terms.modifiers else ""
    return (
        f"He may try for a carre at {counted(terms.distance, 'hex', 'hexes')}{modifiers}. If he does, and is no worse "
        f"than he looks: carre {chance(results['carre'])}, disorder {chance(results['disorder'])}, "
        f"rout {chance(results['rout'])}."
    )


def _odds_against_carre(field: Field, ends: Mapping[Unit, Stance], target: Hex) -> str:
    infantry = [unit for unit in field.foes(target, field.side) if unit.is_infantry]
    with field.always_undone([*ends, *infantry]):
        for unit in infantry:
            unit.formation = Formation.CARRE
        for unit, end in ends.items():
            unit.marks.straight = is_straight(field, [*end.path(), target])
            field.put(unit, unit.at)
        return melee_odds(field, list(ends), target)


def outcome_notes(
    field: Field, ends: Mapping[Unit, Stance], target: Hex, alarm: Alarm | None, unless_square: bool
) -> list[str]:
    """The notes on what may come of a charge that has been rehearsed up to contact."""
    chargers, top = list(ends), field.foes(target, field.side)[0]
    if field.premier and top.is_infantry and top.formation is Formation.SKIRMISH and not field.ground.is_rough(target):
        return [f"{top.name} cannot stand or form carre. He will step into cover beside him, or else rout."]
    if not alarm:
        notes = [melee_note(field, chargers, target)]
        if top.is_infantry and not (top.in_carre or top.routed):
            notes.append(f"No chance of a carre: {hindrance(field, target, chargers[0]) or 'he sees you too late'}.")
        return notes
    with_carre = f"{_odds_against_carre(field, ends, target)} His fire comes first."
    if unless_square:
        with_carre = f"you pull up at {alarm.at}, tired, and fight no melee. Had you ridden on: {with_carre}"
    without = melee_odds(field, chargers, target)
    return [_chance_of_carre(alarm.terms), f"With no carre: {without}", f"With a carre: {with_carre}"]
