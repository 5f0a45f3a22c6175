"""What the receipts of the drill games say alike."""

from collections.abc import Iterable
from itertools import groupby


def in_runs(costs: Iterable[str]) -> str:
    """Costs with each run of equals counted, as in "line 1, 3 x clear 1, woods 3"."""
    runs = ((len(list(run)), text) for text, run in groupby(costs))
    return ", ".join(text if times == 1 else f"{times} x {text}" for times, text in runs)
