"""The tables that a newcomer gets with his first report, with the figures of his own game."""

from pbem.engine.documents.tables import plain_data
from pbem.engine.prose import Part, Section, Table, cell
from pbem.rules.napoleon.model.tables import Tables


def _listed(figures: dict[str, int]) -> str:
    return ", ".join(f"{name.replace('-', ' ')} {figure}" for name, figure in figures.items())


def main_tables(tables: Tables) -> list[Section]:
    moving, hits = plain_data(tables.movement), plain_data(tables.hits)
    groups = {army.title(): count for army, count in moving["groups"].items()}
    marches = [
        ("Groups that move in a turn", ", ".join(f"{army} {count}" for army, count in groups.items())),
        ("Towns that a block moves", _listed(moving["towns"])),
        ("Blocks on one road", f"major {moving['major']}, minor {moving['minor']}; half to attack over a river"),
        ("A forced march", f"one town more, and a step is lost on a die of {moving['straggle']} or less"),
    ]
    rows = [(way.replace("_first", ", first fire").replace("_", " "), *map(cell, needs)) for way, needs in hits.items()]
    fire: list[Part] = [
        "A block rolls a die for each step of its strength. Each die this high or higher is a hit [battle-fire]:",
        Table(("Firer", "Normally", "At a square"), rows),
        'The other tables come with "pbem rules napoleon", or by mail with "rules".',
    ]
    return [Section("Movement", [Table((), marches)]), Section("Battle", fire)]
