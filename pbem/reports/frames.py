"""What a map shows: its caption, the part of the board, and what is shaded."""

from collections.abc import Collection, Iterable

from msgspec import Struct
from msgspec.structs import replace

from pbem.board.hexes import Grid
from pbem.board.hexmap import HexMap
from pbem.board.towns import TownMap
from pbem.engine.names import Names
from pbem.engine.refusals import Refusal
from pbem.engine.ruleset import AnyRules
from pbem.engine.scene import Counter, Deed, Scene, Threats, TownBoard
from pbem.engine.seats import UMPIRE, Piece
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.notation.text import fold, suggestion
from pbem.reports.report import state_of_play

_HEXES_AROUND, _ROADS_AROUND = 6, 2
_HEXES_BEYOND_ACTION, _ROADS_BEYOND_ACTION = 3, 1
_NO_THREATS = Threats()


class Wish(Struct, frozen=True):
    """What a reader asks of a map. By default, the whole board."""

    around: str | None = None
    """The hex, place, unit or formation to crop to."""
    action: bool = False
    radius: int | None = None
    """How many hexes or roads are shown beyond whatever the map is cropped to."""
    reach: str | None = None
    """The reader's unit whose reach is shaded."""


class Frame(Struct, frozen=True):
    title: str
    subtitle: str
    places: tuple[str, ...]
    mover: str
    reach: frozenset[str]
    threats: Threats = _NO_THREATS


def half_rows(grid: Grid, name: str) -> tuple[int, int]:
    """How far east a hex lies in columns, and how far south in half rows, however the map numbers them."""
    q, r = grid.point(name)
    return q, 2 * r + q


def parts_of(counter: Counter) -> list[Counter]:
    """A piece as it is drawn in each of its hexes."""
    if not counter.wing:
        return [counter]
    return [counter, replace(counter, at=counter.wing, wing=counter.at, is_wing=True, values="wing", states=())]


def stacks(scene: Scene) -> dict[str, list[Counter]]:
    """By place, the pieces from the top down. One that stands in two hexes is in the stacks of both."""
    found: dict[str, list[Counter]] = {}
    parts = (part for counter in scene.counters for part in parts_of(counter))
    for counter in sorted(parts, key=lambda counter: counter.at):
        found.setdefault(counter.at, []).append(counter)
    return found


def all_places(scene: Scene) -> list[str]:
    return sorted(scene.board.towns if isinstance(scene.board, TownBoard) else HexMap(scene.board).grid)


def _near(scene: Scene, focus: Collection[str], radius: int) -> list[str]:
    if isinstance(scene.board, TownBoard):
        roads, found = TownMap(scene.board.towns, scene.board.roads), set(focus)
        for _ in range(min(radius, len(scene.board.towns))):
            found |= {near for town in found for near in roads.neighbours(town)}
        return sorted(found)
    grid = HexMap(scene.board).grid
    xs, ys = zip(*(half_rows(grid, name) for name in focus), strict=True)
    across, down = range(min(xs) - radius, max(xs) + radius + 1), range(min(ys) - 2 * radius, max(ys) + 2 * radius + 2)
    return sorted(name for name in grid if (cell := half_rows(grid, name))[0] in across and cell[1] in down)


def _located(scene: Scene, pieces: Iterable[Piece], side: str, word: str) -> list[str]:
    """The hexes or towns that a word names. The reader's own unit comes before an enemy's of the same name."""
    landmarks = {objective.name: objective.at for objective in scene.objectives if objective.name}
    landmarks |= {} if isinstance(scene.board, TownBoard) else scene.board.places
    for name, at in (*((place, place) for place in all_places(scene)), *landmarks.items()):
        if fold(name) == fold(word):
            return [at]
    named = [piece for piece in pieces if piece.name]
    called = [piece for piece in named if fold(word) in map(fold, (piece.name, *piece.groups))]
    called = [piece for piece in called if piece.side == side] or called
    if places := [piece.at for piece in called if piece.at]:
        return places
    if called:
        raise PbemError(f"{word} is not on the map.")
    towns = scene.board.towns if isinstance(scene.board, TownBoard) else ()
    hint = suggestion(word, [*towns, *landmarks, *(piece.name for piece in named if piece.at)])
    raise PbemError(f'The map shows no place or unit "{word}". {hint}'.strip())


def _action(scene: Scene) -> set[str]:
    """The hexes or towns where there was fighting; if there was none, those that hold troops."""
    fighting = {place for arrow in scene.arrows if arrow.deed in (Deed.FIRE, Deed.ATTACK) for place in arrow.path}
    return fighting | {battle.at for battle in scene.battles} or {c.at for c in scene.counters if c.at}


def _mover(pieces: list[Piece], view: AnyView, word: str) -> Piece:
    names = Names(pieces, view.reader)
    try:
        if view.reader.name == UMPIRE.name:
            return names.target(word)
        subject = names.subject(word)
        if subject.is_group:
            raise PbemError(f"{subject.label} is a formation. Name one unit, to see its reach.")
        return names.ready(subject)[0]
    except Refusal as refusal:
        raise PbemError(f"{refusal.reason} {refusal.mend}".strip()) from None


def frame(rules: AnyRules, view: AnyView, scene: Scene, wish: Wish, action: Collection[str] = ()) -> Frame:
    """`action` are places to crop to, unless the wish names a crop of its own."""
    pieces, narrator = rules.pieces_in(view.known, view.place), rules.narrator(view)
    mover, reach = "", frozenset[str]()
    if wish.reach is not None:
        piece = _mover(pieces, view, wish.reach)
        mover, reach = piece.name, frozenset(rules.destinations(rules.imagined_field(view), piece.id))
    has_towns = isinstance(scene.board, TownBoard)
    if wish.around is not None:
        focus = set(_located(scene, pieces, view.reader.side, wish.around))
        usual = _ROADS_AROUND if has_towns else _HEXES_AROUND
    else:
        focus = _action(scene) if wish.action else set(action)
        usual = _ROADS_BEYOND_ACTION if has_towns else _HEXES_BEYOND_ACTION
    places = _near(scene, focus, usual if wish.radius is None else wish.radius) if focus else all_places(scene)
    if focus and not reach <= set(places):
        places = _near(scene, reach | set(places), 0)
    eyes = {"": "as all know it", UMPIRE.name: "as it really stands"}.get(view.reader.name)
    where = f"{view.seal.game} after step {view.seal.step}, {eyes or f'as {view.reader.name} sees it'}"
    subtitle = f"{where}. {state_of_play(rules, view, narrator)}"
    threats = rules.threats(view) if view.reader.side and not view.outcome else _NO_THREATS
    return Frame(narrator.scenario_title(), subtitle, tuple(places), mover, reach, threats)
