"""Short phrases for modifiers, chances and formations."""

from collections.abc import Iterable

from pbem.engine.modifiers import Modifier, Number
from pbem.rules.la_bataille.model.dice import ROLLS
from pbem.rules.la_bataille.model.units import Formation

_FORMATION_WORDS = {
    Formation.GENERAL: "general order",
    Formation.ROAD: "road march",
    Formation.SKIRMISH: "skirmish order",
}


def signed(modifiers: Iterable[Modifier]) -> str:
    """Modifiers in words, as in "+3 leader, -6 routed"."""
    return ", ".join(f"{modifier.value:+} {modifier.reason}" for modifier in modifiers if modifier.value)


def chance(rolls: int) -> str:
    """The chance of so many of the 36 rolls, as a percentage."""
    return f"{round(100 * rolls / len(ROLLS))}%"


def posture(formation: Formation) -> str:
    """A formation in the words that follow "stands": "in line", or "limbered"."""
    if formation in (Formation.LIMBERED, Formation.UNLIMBERED):
        return formation
    return f"in {_FORMATION_WORDS.get(formation, formation)}"


def fire_column(odds: str, shifted: bool) -> str:
    """A column of the fire chart, and that it was shifted if it was."""
    return f"{odds}, with a column for guns adjacent" if shifted else odds


def fire_defence(defence: Number, cover: str, terrain: str, enfilade: bool, shelter: Iterable[Modifier]) -> str:
    """A fire defence with its reasons, as in "9 (line, clear)"."""
    reasons = ["a line fired on through its flank" if enfilade else cover, terrain, signed(shelter)]
    return f"{defence} ({', '.join(filter(None, reasons))})"
