"""The roll that guns need in order to limber (premier-limber)."""

from pbem.engine.modifiers import Modifier, total
from pbem.rules.common.drill.paths import history
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.events import LimberTried
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.tables import Premier
from pbem.rules.la_bataille.model.units import Formation, Unit
from pbem.rules.la_bataille.movement.stances import Stance


def limbers(stance: Stance) -> bool:
    """Whether a deed is one by which guns limber."""
    was = stance.before.formation if stance.before else stance.formation
    return was is Formation.UNLIMBERED and stance.formation is not Formation.UNLIMBERED


def first_limbering(end: Stance) -> Stance | None:
    """The first deed of a move by which guns limber, if there is one."""
    return next(filter(limbers, history(end)), None)


def roll_needed(premier: Premier, unit: Unit) -> int:
    return unit.limber or (premier.limber_horse if unit.horse else premier.limber_foot)


def limber_modifiers(field: Field, premier: Premier, unit: Unit, at: Stance) -> tuple[Modifier, ...]:
    leaders = field.leaders(at.at, unit.side)
    if any(leader.is_artillery_leader for leader in leaders):
        return (Modifier("artillery leader", premier.limber_artillery_leader, "premier-limber"),)
    return (Modifier("leader", premier.limber_leader, "premier-limber"),) if leaders else ()


def must_limber(field: Field, premier: Premier, unit: Unit, stance: Stance) -> None:
    """Roll for guns to limber. If they fail, raise the `Refusal` that ends their move."""
    needs, modifiers = roll_needed(premier, unit), limber_modifiers(field, premier, unit, stance)
    roll = field.dice.roll("limber")
    score = roll + total(modifiers)
    field.emit(
        LimberTried(
            rule="premier-limber",
            unit=unit.id,
            roll=roll,
            modifiers=modifiers,
            modified=score,
            needs=needs,
            passed=score >= needs,
        )
    )
    if score < needs:
        unit.marks.tried = True
        raise no.NOT_LIMBERED(unit=unit.name)
