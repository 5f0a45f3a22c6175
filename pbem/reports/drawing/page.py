"""The whole picture: a caption, the board, and the margin below it."""

from msgspec.structs import replace

from pbem.engine.scene import Scene, TownBoard
from pbem.reports.drawing.hexes import hex_board, reach_mark
from pbem.reports.drawing.lettering import fitted
from pbem.reports.drawing.margin import MARGIN, Margin
from pbem.reports.drawing.shapes import Drawing, Polygon, box
from pbem.reports.drawing.towns import town_board
from pbem.reports.frames import Frame, stacks
from pbem.reports.palette import FAINT, INK, PAPER

_NARROWEST = 640
_CAPTION = 64


def draw(scene: Scene, frame: Frame) -> Drawing:
    shown = {"", *frame.places}
    scene = replace(
        scene,
        counters=[counter for counter in scene.counters if counter.at in shown or counter.wing in frame.places],
        battles=[battle for battle in scene.battles if battle.at in shown],
    )
    if isinstance(scene.board, TownBoard):
        board, trays = town_board(scene, scene.board, frame, _CAPTION), "The blocks in each town"
    else:
        board, trays = hex_board(scene, scene.board, frame, _CAPTION), "Crowded hexes"
    width = max(board.right, _NARROWEST)
    margin = Margin(scene, width, board.bottom)
    for battle in scene.battles:
        margin.battle(battle)
    if board.trays:
        margin.trays(trays, board.trays)
    if waiting := stacks(scene).get(""):
        margin.trays("Beside the board", {"To come on": waiting})
    reach = [(f"{frame.mover} can move here", lambda at: [reach_mark(at)])] if frame.mover else []
    margin.legend([*board.samples, *reach])
    height, room = int(margin.y), width - 2 * MARGIN
    caption = (
        Polygon(box(0, 0, width, height), PAPER),
        fitted((MARGIN, 22), frame.title, 22, INK, room, "start"),
        fitted((MARGIN, 47), frame.subtitle, 15, FAINT, room, "start"),
    )
    return Drawing(f"{frame.title}. {frame.subtitle}", width, height, [caption, *board.groups, *margin.groups])
