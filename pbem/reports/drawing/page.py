"""The whole picture: a caption, the board, and the margin below it."""

from msgspec.structs import replace

from pbem.engine.scene import Scene, TownBoard
from pbem.reports.drawing.hexes import hex_board, hex_centres, reach_mark
from pbem.reports.drawing.lettering import fitted
from pbem.reports.drawing.margin import MARGIN, Board, Margin
from pbem.reports.drawing.shapes import Drawing, Group, Polygon, Spot, box
from pbem.reports.drawing.towns import town_board, town_centres
from pbem.reports.frames import Frame, all_places, stacks
from pbem.reports.palette import FAINT, INK, PAPER

_NARROWEST = 640
CLOSE_UP_WIDTH = 446
_CAPTION = 64
_OVERHANG = 8
"""How far a facing, a name or a tag may stand out from the board."""


def _cropped(scene: Scene, frame: Frame) -> Scene:
    shown = {"", *frame.places}
    return replace(
        scene,
        counters=[counter for counter in scene.counters if counter.at in shown or counter.wing in frame.places],
        battles=[battle for battle in scene.battles if battle.at in shown],
    )


def centres_of(scene: Scene, top: int = 0) -> dict[str, Spot]:
    """Where each hex or town lies in a picture of the whole board."""
    board = scene.board
    return town_centres(board, (), top) if isinstance(board, TownBoard) else hex_centres(board, top)


def board_of(scene: Scene, frame: Frame, top: int) -> Board:
    if isinstance(scene.board, TownBoard):
        return town_board(scene, scene.board, frame, top)
    return hex_board(scene, scene.board, frame, top)


def _margin(scene: Scene, board: Board, width: int) -> Margin:
    margin = Margin(scene, width, board.bottom)
    for battle in scene.battles:
        margin.battle(battle)
    if board.trays:
        margin.trays("The blocks in each town" if isinstance(scene.board, TownBoard) else "Crowded hexes", board.trays)
    return margin


def _on_paper(title: str, width: int, top: int, board: Board, margin: Margin, caption: Group = ()) -> Drawing:
    """An arrow that leaves a cropped board goes under the paper around it."""
    height = int(margin.y)
    paper = (
        box(0, 0, width, max(top - _OVERHANG, 0)),
        box(board.right, 0, width - board.right, height),
        box(0, board.bottom + _OVERHANG, width, max(height - board.bottom - _OVERHANG, 0)),
    )
    under, over = (Polygon(box(0, 0, width, height), PAPER),), tuple(Polygon(each, PAPER) for each in paper)
    return Drawing(title, width, height, [under, *board.groups, (*over, *caption), *margin.groups])


def draw(scene: Scene, frame: Frame) -> Drawing:
    scene = _cropped(scene, frame)
    board = board_of(scene, frame, _CAPTION)
    width = max(board.right, _NARROWEST)
    margin = _margin(scene, board, width)
    if waiting := stacks(scene).get(""):
        margin.trays("Beside the board", {"To come on": waiting})
    reach = [(f"{frame.mover} can move here", lambda at: [reach_mark(at)])] if frame.mover else []
    margin.legend([*board.samples, *reach])
    caption = (
        fitted((MARGIN, 22), frame.title, 22, INK, width - 2 * MARGIN, "start"),
        fitted((MARGIN, 47), frame.subtitle, 15, FAINT, width - 2 * MARGIN, "start"),
    )
    return _on_paper(f"{frame.title}. {frame.subtitle}", width, _CAPTION, board, margin, caption)


def draw_close_up(scene: Scene, frame: Frame) -> Drawing:
    """A small part of the board, without caption or legend: on a phone there is room for neither."""
    scene = _cropped(scene, frame)
    board = board_of(scene, frame, _OVERHANG)
    if isinstance(scene.board, TownBoard):
        board = replace(board, trays={})  # the roster has them
    width = max(board.right, CLOSE_UP_WIDTH)
    margin = _margin(scene, board, width)
    margin.y += 2 * _OVERHANG
    return _on_paper(frame.title, width, _OVERHANG, board, margin)


def draw_legend(*scenes: Scene) -> Drawing:
    """The legend alone, of the signs in any of these scenes of one game."""
    scene = replace(scenes[0], counters=[counter for each in scenes for counter in each.counters], arrows=[])
    whole = Frame("", "", tuple(all_places(scene)), "", frozenset())
    margin = Margin(scene, CLOSE_UP_WIDTH, 0)
    margin.legend(board_of(scene, whole, 0).samples)
    return Drawing("The legend", CLOSE_UP_WIDTH, int(margin.y), margin.groups)
