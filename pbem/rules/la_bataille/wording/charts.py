"""The standard tables, laid out for `pbem rules` and the rules page."""

from collections.abc import Iterator, Mapping
from typing import Any

from pbem.engine.prose import Part, Passage, Table, figures, grid
from pbem.rules.la_bataille.model.tables import BARRED, OwnHexside, OwnTerrain, Premier, Tables, standard_tables


def laid_out(name: str, table: Mapping[str, Any]) -> Iterator[Table]:
    if "rows" in table:
        width = 8 if len(table["columns"]) > 10 else 10  # in columns, so that a chart fits a narrow page
        for first in range(0, len(table["columns"]), width):
            rows = [(roll, *map(str, row[first : first + width])) for roll, row in table["rows"].items()]
            yield Table(("roll", *table["columns"][first : first + width]), rows)
    elif name == "fire_defence":
        covers = dict.fromkeys(cover for row in table.values() for cover in row)
        yield grid("target", {cover: {kind: row.get(cover, "-") for kind, row in table.items()} for cover in covers})
    else:
        meanings = {"pre_melee": "attacker, defender", "carre_roll": "modifier; or top roll for carre, for disorder"}
        yield from figures(table, meanings.get(name, "value"))


def printed_tables() -> dict[str, list[Table]]:
    return {name: list(laid_out(name, table)) for name, table in standard_tables().items()}


def _figure(value: object) -> str:
    """A figure of a scenario's own ground, which may differ by arm or by target."""
    if isinstance(value, dict):
        return ", ".join(f"{key} {_figure(each)}" for key, each in value.items())
    return "barred" if value == BARRED else str(value)


def _effects(kind: OwnTerrain | OwnHexside) -> Iterator[str]:
    """What a kind of ground does, beyond what open ground does."""
    if isinstance(kind, OwnTerrain):
        yield "barred" if kind.cost == BARRED else f"MP {_figure(kind.cost)}"
        if kind.general_order:
            yield "general order"
        if kind.blocks_sight:
            yield "blocks sight"
        if kind.stacking:
            yield f"holds {kind.stacking} inc"
        if kind.fire_defence:
            yield f"fire defence {_figure(kind.fire_defence)}"
    else:
        yield "barred" if kind.cost == BARRED else f"extra MP {_figure(kind.cost)}"
        if kind.bridge:
            yield "open to road march, leaders and retreats"
        if kind.protects != "both":
            yield f"protects only the hex named {kind.protects}"
        if kind.fire_defence:
            yield f"fire defence {kind.fire_defence:+}"
    if kind.melee != 1:
        yield f"attacks x {kind.melee}"
    if kind.morale:
        yield f"morale checks {kind.morale:+}"


def own_ground(tables: Tables) -> list[Passage]:
    """What the first report says of the kinds of ground that a scenario adds (lb-own-ground)."""
    kinds: list[tuple[str, OwnTerrain | OwnHexside]] = [*tables.terrain.items(), *tables.hexsides.items()]
    return [Passage(f"{name}: {'; '.join(_effects(kind))} [lb-own-ground].") for name, kind in kinds]


def premier_terms(premier: Premier) -> list[Part]:
    """What the first report says of the option premier, and of any national carré tables."""
    parts: list[Part] = [
        'The option premier is on. Its orders are "form line 1 extend right" (or left), "close", "face 3 on HEX", '
        '"drag HEX" and "DIVISION force". Its rules are listed by "pbem rules la-bataille premier".'
    ]
    if premier.carre:
        parts.append("These nations have their own top rolls for a carre and for disorder, by distance:")
        rows = {nation: {key: list(pair) for key, pair in own.items()} for nation, own in premier.carre.items()}
        parts.append(grid("nation", rows))
    return parts
