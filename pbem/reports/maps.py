"""The map of what one reader knows, as a picture. Pillow is imported only when one is drawn."""

from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.reports.drawing.shapes import Drawing
from pbem.reports.frames import Wish, frame


def map_drawing(rules: AnyRules, view: AnyView, wish: Wish) -> Drawing:
    from pbem.reports.drawing.page import draw

    scene = rules.scene(view)
    return draw(scene, frame(rules, view, scene, wish))


def map_png(rules: AnyRules, view: AnyView, around: str | None = None, lean: bool = False) -> bytes:
    """The whole map, or the part around a hex, town or unit. A `lean` one is small enough for every report's mail."""
    from pbem.reports.drawing.png import as_png, for_mail

    return (for_mail if lean else as_png)(map_drawing(rules, view, Wish(around)))
