"""Two dice read as 11 to 66 (dice-11-66)."""

from collections.abc import Iterable

from pbem.engine.dice import Dice
from pbem.engine.modifiers import Modifier, total

PURPOSES = ("fire", "melee", "morale", "carre", "recall", "leader", "limber")
ROLLS = tuple(tens * 10 + units for tens in range(1, 7) for units in range(1, 7))


def roll_pair(dice: Dice, purpose: str) -> int:
    """Two dice, read as the tens and the units of one number."""
    return dice.roll(purpose) * 10 + dice.roll(purpose)


def modified(roll: int, modifiers: Iterable[Modifier]) -> int:
    """A roll moved so many places along the 36 rolls, and kept within 11 to 66."""
    return ROLLS[min(max(ROLLS.index(roll) + total(modifiers), 0), len(ROLLS) - 1)]
