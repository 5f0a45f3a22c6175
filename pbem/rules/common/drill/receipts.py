"""What the receipts of the drill games say alike."""

from collections.abc import Iterable
from itertools import groupby

from pbem.rules.common.drill.field import DrillField, U


def following_note(field: DrillField[U], leader: U) -> str:
    return f"{leader.name} keeps with {field.units[leader.follows or ''].name}, until he has another order."


def in_runs(costs: Iterable[str]) -> str:
    """The arithmetic of a move: "line 1, 3 x clear 1, woods 3"."""
    runs = ((len(list(run)), text) for text, run in groupby(costs))
    return ", ".join(text if times == 1 else f"{times} x {text}" for times, text in runs)
