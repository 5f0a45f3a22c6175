"""A scene in letters, for a terminal. Styles travel beside the text, so nothing in it is ever read as markup."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from pbem.board.hexes import Grid
from pbem.board.hexmap import CLEAR, HexMap, MapSpec
from pbem.engine.scene import BattleBoard, Counter, Deed, Scene, Symbol, TownBoard
from pbem.notation.text import printable
from pbem.reports.frames import Frame, half_rows, stacks
from pbem.reports.palette import FAINT, INK, REACH, hex_colour, livery, mix

_CELL = 8
_FIRST_SIDE, _SECOND_SIDE = "#", "@"
_ROAD, _HEXSIDE, _IN_REACH = "=", "~", "*"
_LINKS = {(0, -2): "|", (0, 2): "|", (1, -1): "/", (-1, 1): "/", (1, 1): "\\", (-1, -1): "\\"}
"""By its offset in columns and half rows, the sign that leads to the other hex of a piece that stands in two."""


class Span(Struct, frozen=True):
    text: str
    style: str = ""


Row = list[Span]


def _signs(has_road: bool, has_edge: bool) -> str:
    return (_ROAD if has_road else "") + (_HEXSIDE if has_edge else "")


def _reach_sign(location: str, frame: Frame) -> str:
    return _IN_REACH if location in frame.reach else ""


def _sign(side: str, scene: Scene) -> str:
    return _SECOND_SIDE if livery(side, scene.sides).pale else _FIRST_SIDE


def _in_livery(text: str, side: str, scene: Scene) -> Span:
    colours = livery(side, scene.sides)
    return Span(text, f"bold {colours.ink} on {colours.fill}")


def _described(counter: Counter, scene: Scene) -> Row:
    name = _in_livery(_sign(counter.side, scene) + printable(counter.name), counter.side, scene)
    arm = counter.nation if counter.symbol is Symbol.UNKNOWN else counter.symbol
    if counter.is_wing:
        return [name, Span(f" wing, from {counter.wing}")]
    wing = f"with its wing at {counter.wing}" if counter.wing else ""
    facts = (arm, counter.formation, str(counter.facing or ""), counter.values, *counter.states)
    return [name, Span(" " + printable(" ".join((*facts, wing) if wing else facts)))]


def _flowed(label: str, items: Sequence[Row], width: int, between: str = ", ") -> Iterator[Row]:
    """As many items to a line as fit."""
    row, used = [Span(f"{printable(label)} ", "bold")], len(label) + 1
    for index, item in enumerate(items):
        item = [*item, Span(between)] if index < len(items) - 1 else item
        length = sum(len(span.text) for span in item)
        if used + length > width and index:
            yield row
            row, used = [Span(" " * 5)], 5
        row, used = row + item, used + length
    yield row


def _words(label: str, text: str, width: int) -> Iterator[Row]:
    return _flowed(label, [[Span(word)] for word in printable(text).split()], width, " ")


def _letters(spec: MapSpec) -> dict[str, str]:
    """A letter for each kind of ground: its initial, unless that is taken."""
    letters = {CLEAR: ""}
    for kind in sorted(spec.terrain.keys() - {CLEAR}):
        choices = (letter for letter in kind + kind.upper() if letter.isalpha() and letter not in letters.values())
        letters[kind] = next(choices, "?")
    return letters


def _stack_label(stack: Sequence[Counter], grid: Grid, scene: Scene) -> str:
    """The top piece's name, with a sign for any more, and one on the side where a piece goes on into another hex."""
    top, west, east = stack[0], "", ""
    if long := next((counter for counter in stack if counter.wing), None):
        (x, y), (to_x, to_y) = half_rows(grid, long.at), half_rows(grid, long.wing)
        link = _LINKS[to_x - x, to_y - y]
        west, east = (link, "") if to_x < x else ("", link)
    more, room = "+" if len(stack) > 1 else "", _CELL - 1 - len(west + east)
    name = (_sign(top.side, scene) + printable(top.name))[: room - len(more)] + more
    return west + name.ljust(room) + east


def _hex_rows(scene: Scene, spec: MapSpec, frame: Frame, width: int) -> Iterator[Row]:
    hexmap, piles, letters = HexMap(spec), stacks(scene), _letters(spec)
    edged = {name for entries in spec.hexsides.values() for entry in entries for name in entry.split("-")}
    cells: dict[tuple[int, int], Span] = {}
    for name in frame.places:
        (x, y), kind = half_rows(hexmap.grid, name), hexmap.terrain(name)
        paper = mix(hex_colour(kind, hexmap.height(name)), REACH, 0.7 if name in frame.reach else 0)
        marks = letters[kind] + _signs(hexmap.has_road(name), name in edged)
        cells[x, y] = Span((name + marks)[:_CELL].ljust(_CELL), f"{INK if name in piles else FAINT} on {paper}")
        cells[x, y + 1] = Span(f" {_reach_sign(name, frame)}".ljust(_CELL), f"{INK} on {paper}")
        if stack := piles.get(name):
            cells[x, y + 1] = _in_livery(_stack_label(stack, hexmap.grid, scene), stack[0].side, scene)
    xs, ys = (range(min(axis), max(axis) + 1) for axis in zip(*cells, strict=True))
    abreast = max(width // _CELL, 1)
    for start in range(0, len(xs), abreast):  # a map wider than the terminal comes in strips, from the west
        for y in ys:
            found = (cells.get((x, y), Span(" " * _CELL)) for x in xs[start : start + abreast])
            yield [span for cell in found for span in (cell, Span(" " * (_CELL - len(cell.text))))]
        yield []
    legend = [f"{letter} {kind}" for kind, letter in letters.items() if letter]
    if spec.roads:
        legend.append(f"{_ROAD} road")
    if edged:
        legend.append(f"{_HEXSIDE} has a hexside listed below")
    yield from _words("Ground:", ", ".join(legend), width) if legend else ()
    shown = set(frame.places)
    for kind, entries in sorted(spec.hexsides.items()):
        if near := [entry for entry in entries if not shown.isdisjoint(entry.split("-"))]:
            yield from _words(f"{kind}:", " ".join(near), width)
    places = spec.places | {objective.name: objective.at for objective in scene.objectives if objective.name}
    if named := [f"{name} {at}" for name, at in sorted(places.items()) if at in shown]:
        yield from _words("Places:", ", ".join(named), width)


def _town_rows(board: TownBoard, frame: Frame, width: int) -> Iterator[Row]:
    for town in frame.places:
        roads = ((end, road) for road in board.roads if town in road.ends for end in road.ends if end != town)
        ways = sorted(near + _signs(road.major, bool(road.river)) for near, road in roads)
        yield from _words(f"{town}{_reach_sign(town, frame)}:", " ".join(ways), width)
    yield []
    yield from _words("Roads:", f"{_ROAD} major, {_HEXSIDE} crosses a river", width)


def _battle_rows(battle: BattleBoard, scene: Scene, width: int) -> Iterator[Row]:
    yield from ([], [Span(printable(battle.title), "bold underline")])
    for rank in battle.ranks:
        for column, cell in zip(battle.columns, rank.cells, strict=False):
            label = f"{rank.label}, {column}:" if len(rank.cells) > 1 else f"{rank.label}:"
            yield from _flowed(label, [_described(counter, scene) for counter in cell] or [[Span("-")]], width)


def terminal_map(scene: Scene, frame: Frame, width: int) -> Iterator[Row]:
    yield from ([Span(printable(frame.title), "bold")], *_words("Map of", frame.subtitle, width), [])
    if isinstance(scene.board, TownBoard):
        yield from _town_rows(scene.board, frame, width)
    else:
        yield from _hex_rows(scene, scene.board, frame, width)
    sides = [[_in_livery(_sign(side, scene) + printable(side), side, scene)] for side in scene.sides]
    reach = [[Span(f"{_IN_REACH} {printable(frame.mover)} can move here")]] if frame.mover else []
    links = [[Span("/ \\ | toward a unit's other hex")]] if any(each.wing for each in scene.counters) else []
    yield from (*_flowed("Signs:", sides + reach + links, width), [])
    shown = {"", *frame.places}
    for at, stack in stacks(scene).items():
        if at in shown:
            yield from _flowed(at or "To come on:", [_described(counter, scene) for counter in stack], width)
    yield from _words("Key:", scene.key, width)
    arrows = sorted(
        (a for a in dict.fromkeys(scene.arrows) if a.path[-1] in shown), key=lambda a: [*Deed].index(a.deed)
    )
    for deed, group in groupby(arrows, lambda arrow: arrow.deed):
        paths = [[Span(printable(f"{_sign(a.side, scene)}{a.path[0]}>{a.path[-1]}"))] for a in group]
        yield from _flowed(f"{deed.capitalize()}:", paths, width, " ")
    for battle in scene.battles:
        yield from _battle_rows(battle, scene, width) if battle.at in shown else ()
