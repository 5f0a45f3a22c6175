"""The tables that a newcomer gets with his first report, with the figures of his own game."""

from pbem.engine.documents.tables import plain_data
from pbem.engine.prose import Part, Section, Table, cell
from pbem.rules.great_redoubt.model.tables import Tables

_MULTIPLIERS = {
    "cramped_fire": "fire from a column or square",
    "dense_target": "fire at a column, square, flank or rear",
    "cover": "against woods, a village or a redoubt's front",
    "flank": "melee against a flank or rear",
    "cavalry_against_infantry": "cavalry against infantry in the open",
    "cavalry_against_square": "cavalry against a square",
    "routed": "melee by routed troops",
}


def main_tables(tables: Tables) -> list[Section]:
    costs, combat = plain_data(tables.movement), plain_data(tables.combat)
    ground = [
        *((kind, cell(cost)) for kind, cost in costs["terrain"].items()),
        *((f"across a {kind}", f"+{cost}") for kind, cost in costs["hexsides"].items()),
        ("road, in column or limbered", cell(costs["road"])),
        ("in line", f"x {costs['line']}"),
        ("change of formation", f"{costs['change']}, guns {costs['change_guns']}"),
    ]
    fighting: list[Part] = [
        f"Add one die, less 1, to the factors, and divide by {combat['factors_a_hit']}, rounding down: that many hits "
        f"[hits]. Guns have a fire factor for each of the ranges {cell(combat['gun_ranges'])}.",
        Table(("Factors", "Times"), [(words, cell(combat[key])) for key, words in _MULTIPLIERS.items()]),
        'The other tables come with "pbem rules great-redoubt", or by mail with "rules".',
    ]
    river = "A river is crossed only by a ford, a pontoon or a bridge [move-cost]."
    return [Section("Terrain costs", [Table(("Ground", "MF"), ground), river]), Section("Combat", fighting)]
