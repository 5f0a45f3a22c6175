"""Spelling out arithmetic."""

from collections.abc import Iterable

from pbem.engine.modifiers import Modifier
from pbem.rules.la_bataille.model.dice import ROLLS
from pbem.rules.la_bataille.model.units import Formation

_FORMATION_WORDS = {
    Formation.GENERAL: "general order",
    Formation.ROAD: "road march",
    Formation.SKIRMISH: "skirmish order",
}


def signed(modifiers: Iterable[Modifier]) -> str:
    return ", ".join(f"{modifier.value:+} {modifier.reason}" for modifier in modifiers if modifier.value)


def chance(rolls: int) -> str:
    """So many of the 36 rolls."""
    return f"{round(100 * rolls / len(ROLLS))}%"


def posture(formation: Formation) -> str:
    """As in "stands ..."."""
    if formation in (Formation.LIMBERED, Formation.UNLIMBERED):
        return formation
    return f"in {_FORMATION_WORDS.get(formation, formation)}"
