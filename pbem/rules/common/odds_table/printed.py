"""Reading odds and results as a game's charts print them, in any letter case and spelling."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from pbem.notation.text import fold

Reader = Callable[[str], str | None]
"""A function from what is printed to its standard spelling; None if it cannot be read."""
Readers = Mapping[str, Reader]
"""By the path of a figure, list or chart under `tables`, the reader of each of its entries."""

_LONGEST = 40
_FIGURE = r"([0-9]{1,3}(?:[.,][0-9]{1,2})?)"
_ODDS = re.compile(rf"[<>=≤≥]*{_FIGURE}(?::|-+|/|to){_FIGURE}(?:\+|or(?:more|less|better|worse|higher|lower))?")
_SIDES = {"a": "A", "att": "A", "attacker": "A", "d": "D", "def": "D", "defender": "D"}
_FATES = {"e": "E", "elim": "E", "eliminated": "E", "r": "R", "ret": "R", "retreat": "R", "retreats": "R", "back": "R"}
_RESULTS = {
    **{side + fate: who + what for side, who in _SIDES.items() for fate, what in _FATES.items()},
    **dict.fromkeys(("ex", "ee", "exch", "exchange"), "EX"),
    **dict.fromkeys(("ex*", "ee*", "exch*", "exchange*"), "EX*"),
    **dict.fromkeys(("", "•", "·", "ne", "none", "noeffect"), "-"),
}


def squeezed(text: str) -> str:
    """A chart's entry in small letters, with plain dashes and without spaces."""
    return "".join(fold(text[:_LONGEST].replace("½", ".5")).split())


def odds(text: str) -> str | None:
    """Odds such as "1-2", "1 to 1" or "1.5:1" in the form "3:2"; None if they are no odds."""
    if not (found := _ODDS.fullmatch(squeezed(text))):
        return None
    if all(figure.isdigit() for figure in found.groups()):
        return ":".join(str(int(figure)) for figure in found.groups())
    attack, defence = (Fraction(figure.replace(",", ".")) for figure in found.groups())
    return ":".join(map(str, (attack / defence).as_integer_ratio())) if defence else None


def result(text: str) -> str | None:
    """A result such as "Dr", "D Elim" or "exchange" by its two capitals, or "-" for no effect; None if it is none."""
    return _RESULTS.get(re.sub(r"[.-]", "", squeezed(text)))


def respelled(value: Any, read: Reader) -> Any:
    """An entry, a list or a chart's rows in standard spelling. What cannot be read is left as it was typed."""
    if isinstance(value, str):
        return read(value) or value
    if isinstance(value, list):
        return [respelled(each, read) for each in value]
    if isinstance(value, Mapping):
        return {respelled(key, read): respelled(each, read) for key, each in value.items()}
    return value


def respelled_tables(tables: Mapping[str, Any], readers: Readers) -> dict[str, Any]:
    """A copy of the tables that an owner has typed, with the odds and results in standard spelling."""
    copy = dict(tables)
    for path, read in readers.items():
        table, key = path.split(".")
        if isinstance(copy.get(table), Mapping) and key in copy[table]:
            copy[table] = {**copy[table], key: respelled(copy[table][key], read)}
    return copy
