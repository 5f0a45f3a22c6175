"""Reading the tables of a scenario, so that a fault names only what its owner has typed."""

from collections.abc import Collection, Mapping
from typing import Any

from pbem.engine.documents.faults import Faults
from pbem.engine.documents.tables import merged
from pbem.engine.prose import listing
from pbem.engine.ruleset import Document
from pbem.rules.common.odds_table.model.tables import Tables
from pbem.rules.common.odds_table.printed import respelled_tables


def read_tables(
    kind: type[Tables], given: Mapping[str, Any], standard: Document, options: Collection[str], faults: Faults
) -> Tables:
    """The standard tables with the owner's figures laid over them. A faulty table that no option uses is left out."""
    typed = respelled_tables(given, kind.readers)
    for name, option in kind.options.items():
        if name in typed and option not in options and not _is_sound(kind, {name: typed[name]}, standard):
            del typed[name]
    tables = faults.read(merged(standard, typed), kind, "tables", standard)
    if isinstance(movement := typed.get("movement"), Mapping) and "stack_with_leader" not in movement:
        tables.movement.stack_with_leader = max(tables.movement.stack_with_leader, tables.movement.stack)
    for name, chart in typed.items():
        if isinstance(chart, Mapping) and "rows" in standard.get(name, ()):
            _ask_for_rows(name, chart, standard[name], faults)
    faults.add(tables.option_faults(options, typed))
    return tables


def _is_sound(kind: type[Tables], typed: Document, standard: Document) -> bool:
    faults = Faults()
    faults.add(faults.read(merged(standard, typed), kind, "tables", standard).faults())
    return not faults


def _ask_for_rows(name: str, chart: Mapping[str, Any], standard: Document, faults: Faults) -> None:
    """Blame the owner's columns, and not the standard rows, if those do not fit them."""
    columns, rows = chart.get("columns"), chart.get("rows")
    if not isinstance(columns, list) or len(columns) == len(standard["columns"]):
        return
    if lacking := [f"rows.{key}" for key in standard["rows"] if not isinstance(rows, Mapping) or key not in rows]:
        count = f"has {len(columns)} where the standard table has {len(standard['columns'])}"
        faults.add([f"tables.{name}.columns: {count}, so give {listing(lacking)} as well"])
        faults.excuse(*(f"tables.{name}.{row}" for row in lacking))
