"""Cavalry that has routed infantry is recalled, or pursues (recall)."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, takewhile

from pbem.board.hexes import Hex
from pbem.engine.modifiers import Modifier, total
from pbem.rules.la_bataille.charge.readiness import tire
from pbem.rules.la_bataille.formation.formations import formation_on, squared
from pbem.rules.la_bataille.leaders.company import capture, overrun, take_leaders_along
from pbem.rules.la_bataille.model.events import Gait, RecallTried
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Readiness, Unit


def _is_open(field: Field, unit: Unit, here: Hex, there: Hex) -> bool:
    """Whether pursuers can take a step: into a neighbour that is open and empty."""
    ground = field.ground
    if field.occupied(there) or ground.is_rough(there) or field.grid.distance(here, there) > 1:
        return False
    return not (ground.barrier(here, there, unit.arm, marching=False) or ground.shuts_out(there, unit.arm))


def recall_or_pursue(field: Field, unit: Unit, approach: Sequence[Hex], routs: Mapping[Unit, list[Hex]]) -> None:
    """Roll to recall cavalry, and if that fails have it pursue the first infantry that routed.

    `approach` leads from the cavalry to the hex from which the routs began.
    """
    quarry = next((routed for routed in routs if routed.is_infantry), None)
    if quarry is None or not unit.at or unit.routed or not unit.is_cavalry:
        return
    figures = field.tables.recall
    modifiers = (Modifier("leader", figures.leader, "recall"),) if field.leaders_with(unit) else ()
    needs = figures.needs.get(unit.nation, figures.others)
    roll = field.dice.roll("recall")
    score = roll + total(modifiers)
    field.emit(
        RecallTried(
            rule="recall",
            unit=unit.id,
            roll=roll,
            modifiers=modifiers,
            modified=score,
            needs=needs,
            recalled=score >= needs,
        )
    )
    if score >= needs:
        return
    origin, stood = unit.at, unit.hexes
    way = [*approach, *routs[quarry]][: figures.pursuit]
    steps = takewhile(lambda step: _is_open(field, unit, *step), pairwise([origin, *way]))
    path = [name for _, name in steps]
    field.displace(unit, path, Gait.PURSUE, "recall")
    if path:
        unit.formation = formation_on(unit, unit.formation, rough=False)
        unit.facing = squared(unit.formation, field.grid.hexsides_toward([origin, *path][-2], path[-1])[0])
    capture(field, overrun(field, unit, path))
    for name in stood:
        take_leaders_along(field, unit, name)
    field.lose([quarry], figures.pursuit_loss, "recall")
    tire(field, unit, len(Readiness))
