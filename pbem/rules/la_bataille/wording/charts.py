"""The standard tables, laid out for `pbem rules` and the rules page."""

from collections.abc import Iterator, Mapping
from typing import Any

from pbem.engine.prose import Table
from pbem.rules.la_bataille.tables import standard_tables


def _cell(value: object) -> str:
    if isinstance(value, list):
        return ("; " if isinstance(value[0], list) else ", ").join(map(_cell, value))
    return str(value)


def _grid(corner: str, rows: Mapping[str, Mapping[str, object]]) -> Table:
    columns = list(dict.fromkeys(key for row in rows.values() for key in row))
    return Table(
        (corner, *columns), [(name, *(_cell(row.get(key, "-")) for key in columns)) for name, row in rows.items()]
    )


def _laid_out(name: str, figures: Mapping[str, Any]) -> Iterator[Table]:
    if "rows" in figures:
        half = 8 if len(figures["columns"]) > 10 else 10  # so that a chart fits a narrow page
        for first in range(0, len(figures["columns"]), half):
            rows = [(roll, *map(str, row[first : first + half])) for roll, row in figures["rows"].items()]
            yield Table(("roll", *figures["columns"][first : first + half]), rows)
    elif name == "fire_defence":
        covers = dict.fromkeys(cover for row in figures.values() for cover in row)
        yield _grid("target", {cover: {kind: row.get(cover, "-") for kind, row in figures.items()} for cover in covers})
    else:
        plain = []
        for key, value in figures.items():
            if not isinstance(value, dict):
                plain.append((key, _cell(value)))
            elif isinstance(next(iter(value.values())), dict):
                yield _grid(key, value)
            else:
                plain += [(f"{key}.{inner}", _cell(each)) for inner, each in value.items()]
        meaning = {"pre_melee": "attacker, defender", "carre_roll": "modifier; or top roll for carre, for disorder"}
        yield Table(("figure", meaning.get(name, "value")), plain)


def printed_tables() -> dict[str, list[Table]]:
    return {name: list(_laid_out(name, figures)) for name, figures in standard_tables().items()}
