"""Tables, laid out for `pbem rules` and the first report."""

from collections.abc import Iterator, Mapping
from typing import Any

from pbem.engine.amendments import shown
from pbem.engine.prose import Table


def _cell(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_cell(each)}" for key, each in value.items())
    return " ".join(map(shown, value)) if isinstance(value, list) else shown(value)


def laid_out(figures: Mapping[str, Any], corner: str = "die") -> Iterator[Table]:
    """One table for a page: its chart, if it has `columns` and `rows`, and then its other figures."""
    if "rows" in figures:
        yield Table((corner, *figures["columns"]), [(key, *row) for key, row in figures["rows"].items()])
    if rest := [(key, _cell(value)) for key, value in figures.items() if key not in ("columns", "rows")]:
        yield Table(("figure", "value"), rest)
