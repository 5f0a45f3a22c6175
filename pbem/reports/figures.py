"""The pictures of a report or a receipt. Pillow is imported only when one is drawn."""

from msgspec import Struct
from msgspec.structs import replace

from pbem.engine.check import Checked
from pbem.engine.ruleset import AnyRules
from pbem.engine.scene import Scene, TownBoard
from pbem.engine.views import AnyView
from pbem.reports.frames import Frame, Wish, frame
from pbem.reports.sketch import sketch

_IN_A_REPORT, _IN_A_RECEIPT = 3, 4
_SHARPNESS = 1.5
"""A close-up has this many pixels to each of the page's, since a phone has more still."""


class Figure(Struct, frozen=True):
    name: str
    """As a file."""
    caption: str
    png: bytes
    width: int
    """On the page, if there is room."""


def signs(rules: AnyRules, view: AnyView) -> str:
    """What the signs in a close-up mean, since it has no legend."""
    if not rules.on_hexes:
        return "The figure over a town counts an army's blocks. A line is a march, and an orange arrow an attack."
    is_shaded = view.reader.side and not view.outcome
    threats = " Red hexes are the enemy's zones, and a red ring alone is his front." if is_shaded else ""
    arrows = "A line is a move and a dashed one a retreat. Orange dots are fire, and an orange arrow an attack."
    return f"{arrows} A solid wedge is a facing.{threats}"


def _landmark(scene: Scene, shown: tuple[str, ...], heart: str) -> str:
    """What to call a close-up: by a named place in it, or else by the place at its heart."""
    if isinstance(scene.board, TownBoard):
        return heart
    named = {at: name for name, at in scene.board.places.items()} | {o.at: o.name for o in scene.objectives if o.name}
    near = named.get(heart) or next((named[at] for at in shown if at in named), "")
    return f"{heart}, near {near}" if near and heart not in named else near or heart


def _close_ups(scene: Scene, whole: Frame, side: str, most: int, stem: str, of_orders: bool) -> list[Figure]:
    from pbem.reports.close_ups import close_ups
    from pbem.reports.drawing.page import draw_close_up
    from pbem.reports.drawing.png import as_png

    figures = []
    for number, each in enumerate(close_ups(scene, side, most), start=1):
        drawing = draw_close_up(scene, replace(whole, places=each.places))
        subject = "Your move" if of_orders else "The fighting" if each.is_fighting else "The position"
        caption = f"{subject} at {_landmark(scene, each.places, each.heart)}"
        figures.append(Figure(f"{stem}-{number}.png", caption, as_png(drawing, _SHARPNESS, lean=True), drawing.width))
    return figures


def report_figures(rules: AnyRules, view: AnyView) -> list[Figure]:
    """Close-ups of the step's fighting; or if there was none, of the reader's troops nearest the enemy."""
    scene = rules.scene(view)
    whole = frame(rules, view, scene, Wish())
    return _close_ups(scene, whole, view.reader.side, _IN_A_REPORT, "close-up", of_orders=False)


def move_frame(rules: AnyRules, view: AnyView, scene: Scene) -> Frame:
    """The frame for a `sketch` as one picture: all of the board that his orders touch."""
    touched = [*(place for arrow in scene.arrows for place in arrow.path), *(aim.at for aim in scene.aims)]
    touched += [counter.at for counter in set(scene.counters) - set(rules.scene(view).counters) if counter.at]
    subtitle = f"The orders of {view.reader.name} for step {view.seal.step + 1}, if no die or hidden fact interferes."
    return replace(frame(rules, view, scene, Wish(), touched), subtitle=subtitle)


def receipt_figures(rules: AnyRules, view: AnyView, checked: Checked) -> tuple[list[Figure], bytes]:
    """Close-ups of his move, refused lines and targets first; and all of it as one PNG. Neither, if he makes none."""
    from pbem.reports.drawing.page import draw
    from pbem.reports.drawing.png import for_mail

    if not (scene := sketch(rules, view, checked)):
        return [], b""
    whole = move_frame(rules, view, scene)
    figures = _close_ups(scene, whole, view.reader.side, _IN_A_RECEIPT, "move", of_orders=True)
    return figures, for_mail(draw(scene, whole))
