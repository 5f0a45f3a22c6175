"""The keys of a document, as faults name them."""

from collections.abc import Iterable

from pbem.limits import ERRORS_LISTED
from pbem.notation.text import suggestion

_MOST_OFFERED = 12


def within(path: str, key: str) -> str:
    """The path of a key in the table at `path`, as in "units.Foy.at"."""
    return f"{path}.{key}" if path else key


def unknown_keys(given: Iterable[str], known: Iterable[str], path: str, suggest: bool = True) -> list[str]:
    """A fault for each key that the table at `path` should not have, the first of them with a hint."""
    known = list(known)
    offer = f"The keys here: {', '.join(known)}." if 0 < len(known) <= _MOST_OFFERED else ""
    faults: list[str] = []
    for key in (key for key in given if key not in known):
        hint = (suggestion(key, known) or offer) if suggest and len(faults) < ERRORS_LISTED else ""
        faults.append(f"{within(path, key)}: unknown key. {hint}".strip())
    return faults
