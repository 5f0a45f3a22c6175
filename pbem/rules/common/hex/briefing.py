"""A hex map in words, for the first report."""

from pbem.board.facing import COMPASS
from pbem.board.hexmap import MapSpec, compress, expand
from pbem.engine.prose import Table, listing


def bearings(spec: MapSpec) -> str:
    """How hexes are named, with one hex's neighbours as an example."""
    grid = spec.grid()
    middle, numbering = grid.middle, grid.numbering
    around = grid.neighbours(middle)
    touching = [f"{around[hour]} ({point.upper()})" for point, hour in COMPASS.items() if hour in around]
    order = "column and row" if numbering.first == "column" else "row and column"
    opposite = {"south": "north", "north": "south", "east": "west", "west": "east"}
    corner = f"{opposite[numbering.rows_run]}-{opposite[numbering.columns_run]}"
    low = f"{spec.low.capitalize()} columns"
    if isinstance(numbering.columns_from, str):
        low = f"Columns {'B, D' if spec.low == 'even' else 'A, C'} and so on"
    return (
        f"Hexes are named by {order} from the {corner}, {grid.extent}. {low} "
        f"sit half a hex lower, so {middle} touches {listing(touching) or 'nothing'}."
    )


def features(spec: MapSpec) -> Table:
    """A table of all that is not clear and level ground."""
    grid = spec.grid()
    areas = [*spec.terrain.items(), *((f"height {level}", hexes) for level, hexes in spec.heights.items())]
    rows = [
        *((kind, compress(grid, expand(grid, hexes))) for kind, hexes in areas),
        *spec.hexsides.items(),
        *(("road", road) for road in spec.roads),
        *((f"{side} depot", depots) for side, depots in spec.depots.items()),
    ]
    lines = [(label, " ".join(entries)) for label, entries in rows if entries]
    if spec.places:
        lines.append(("places", ", ".join(f"{name} {at}" for name, at in spec.places.items())))
    return Table((), lines)
