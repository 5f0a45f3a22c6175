"""The tables that a newcomer gets with his first report, with the figures of his own game."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from pbem.engine.documents.tables import plain_data
from pbem.engine.prose import Part, Section, grid
from pbem.rules.la_bataille.model.tables import Tables
from pbem.rules.la_bataille.wording.charts import laid_out

_MELEE_KEY = (
    "a/d is the increments lost by attacker and defender, and a star is a morale check. A is the attacker and D the "
    "defender: AD and DD, disordered; AR and DR, routs; DS, surrenders [melee-result]."
)


def _movement(costs: Mapping[str, Any]) -> Iterator[Part]:
    yield grid("MP to enter", costs["terrain"])
    yield grid("MP more to cross", costs["hexsides"])
    changes = ", ".join(f"{arm} {cost}" for arm, cost in costs["change"].items())
    yield (
        f"A dash is barred. In road march a road costs {costs['road']}. A turn of 60 degrees costs {costs['turn']}. "
        f"A change of formation costs: {changes} [move-cost]."
    )


def _chart(name: str, chart: Mapping[str, Any]) -> Iterator[Part]:
    """A chart in which neighbouring rolls with the same results share a row."""
    runs = ([roll for roll, _ in run] for _, run in groupby(chart["rows"].items(), lambda row: row[1]))
    rows = {"-".join(dict.fromkeys((rolls[0], rolls[-1]))): chart["rows"][rolls[0]] for rolls in runs}
    return laid_out(name, {**chart, "rows": rows})


def main_tables(tables: Tables) -> list[Section]:
    data = plain_data(tables)
    fire: list[Part] = [
        "A hex defends against fire with this, by the formation of its top unit [fire-defence]:",
        *laid_out("fire_defence", data["fire_defence"]),
        "Fire against defence, rounded down, gives the column. Two dice, read from 11 to 66, give the row. The "
        "result is the increments lost [fire-odds].",
        *_chart("fire_chart", data["fire_chart"]),
    ]
    more = 'The other tables come with "pbem rules la-bataille", or by mail with "rules".'
    return [
        Section("Terrain costs", list(_movement(data["movement"]))),
        Section("Fire", fire),
        Section("Melee", [_MELEE_KEY, *_chart("melee_chart", data["melee_chart"]), more]),
    ]
