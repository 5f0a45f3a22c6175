"""The standard tables, laid out for `pbem rules` and the rules page."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import asdict

from pbem.engine.prose import Passage, Table, figures, grid
from pbem.rules.la_bataille.model.tables import BARRED, OwnHexside, OwnTerrain, Tables, standard_tables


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


def _figure(value: object) -> str:
    """A figure of a scenario's own ground, which may differ by arm or by target."""
    if isinstance(value, dict):
        return ", ".join(f"{key} {_figure(each)}" for key, each in value.items())
    return "barred" if value == BARRED else str(value)


def _effects(kind: OwnTerrain | OwnHexside) -> Iterator[str]:
    """What a kind of ground does, beyond what open ground does."""
    usual = asdict(type(kind)())
    for key, value in asdict(kind).items():
        if key == "cost" or value != usual[key]:
            yield key.replace("_", " ") if value is True else f"{key.replace('_', ' ')}: {_figure(value)}"


def own_ground(tables: Tables) -> list[Passage]:
    """What the first report says of the kinds of ground that a scenario adds (lb-own-ground)."""
    kinds: list[tuple[str, OwnTerrain | OwnHexside]] = [*tables.terrain.items()]
    kinds += [(f"{name} (hexside)", kind) for name, kind in tables.hexsides.items()]
    return [Passage(f"{name}. {'; '.join(_effects(kind))} [lb-own-ground].") for name, kind in kinds]
