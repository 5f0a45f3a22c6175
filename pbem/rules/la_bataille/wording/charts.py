"""The standard tables, laid out for `pbem rules` and the rules page."""

from collections.abc import Iterator, Mapping
from typing import Any

from pbem.engine.prose import Table, figures, grid
from pbem.rules.la_bataille.model.tables import standard_tables


def _laid_out(name: str, table: Mapping[str, Any]) -> Iterator[Table]:
    if "rows" in table:
        half = 8 if len(table["columns"]) > 10 else 10  # so that a chart fits a narrow page
        for first in range(0, len(table["columns"]), half):
            rows = [(roll, *map(str, row[first : first + half])) for roll, row in table["rows"].items()]
            yield Table(("roll", *table["columns"][first : first + half]), rows)
    elif name == "fire_defence":
        covers = dict.fromkeys(cover for row in table.values() for cover in row)
        yield grid("target", {cover: {kind: row.get(cover, "-") for kind, row in table.items()} for cover in covers})
    else:
        meanings = {"pre_melee": "attacker, defender", "carre_roll": "modifier; or top roll for carre, for disorder"}
        yield from figures(table, meanings.get(name, "value"))


def printed_tables() -> dict[str, list[Table]]:
    return {name: list(_laid_out(name, table)) for name, table in standard_tables().items()}
