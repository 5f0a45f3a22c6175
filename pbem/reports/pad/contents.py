"""All that a pad knows, as plain data. It comes from one view, and so holds nothing that its reader may not see."""

from typing import Any

from pbem.engine.mending import quick_draft
from pbem.engine.reader import ASIDES, Reader
from pbem.engine.ruleset import AnyRules
from pbem.engine.seats import Piece
from pbem.engine.views import AnyView
from pbem.reports.form import header
from pbem.reports.frames import Wish, frame
from pbem.reports.pad.board import table_of
from pbem.reports.pad.packing import Packer
from pbem.reports.pad.standing import topics_of
from pbem.reports.pad.verdicts import as_plans
from pbem.reports.report import state_of_play

_SMALL_ARMY = 16
"""The most units for which a page has room to give the reach in every formation."""


def units_in_hand(rules: AnyRules, view: AnyView) -> list[Piece]:
    """The reader's units that can take orders."""
    pieces = rules.pieces_in(view.known, view.place)
    return [piece for piece in pieces if view.reader.commands(piece.id) and not piece.absence]


def _options(rules: AnyRules, view: AnyView, places: tuple[str, ...], of_units: bool) -> dict[str, Any]:
    """The trees of choices: for formations, for the whole army, and if wanted for each unit."""
    field, is_awaited = rules.imagined_field(view), view.reader.name in view.awaited
    pieces = units_in_hand(rules, view)
    packer, units = Packer(places, in_full=len(pieces) <= _SMALL_ARMY), {}
    for piece in pieces if is_awaited and of_units else ():
        options = rules.unit_options(field, piece.id)
        units[piece.name] = {
            "title": options.title,
            "remarks": options.remarks,
            "points": options.points,
            "node": packer.pack(options.choices),
        }
    formations = packer.pack(rules.formation_choices(field) if is_awaited else [])
    army = packer.pack(rules.army_choices(field) if is_awaited else [])
    return {"units": units, "formations": formations, "army": army, **packer.packed()}


def contents(rules: AnyRules, view: AnyView, with_options: bool = True) -> dict[str, Any]:
    """A served pad goes without its units' options, since it can ask for them."""
    scene, is_awaited = rules.scene(view), view.reader.name in view.awaited
    shown, seal = frame(rules, view, scene, Wish()), view.seal
    later = rules.phases[rules.phase_index(view.place.phase) + 1 :]
    ordered = {kind.phase for kind in rules.order_kinds}
    return {
        "title": f"{seal.game}: {shown.title}",
        "subtitle": state_of_play(rules, view, rules.narrator(view)).removeprefix("It is "),
        "header": header(view),
        "fileName": f"{seal.game}-{view.reader.name}-{seal.step + 1}.txt",
        "side": view.reader.side,
        "isAwaited": is_awaited,
        "isOver": view.outcome is not None,
        "asides": ASIDES,
        "table": table_of(scene, shown, view.reader.side),
        "units": [{"name": p.name, "at": p.at or "", "groups": p.groups} for p in units_in_hand(rules, view)],
        "options": _options(rules, view, shown.places, with_options),
        "topics": topics_of(Reader(rules, view), shown.places[0]),
        "standing": view.standing,
        "pauses": [phase.name for phase in later if phase.name in ordered and is_awaited],
        "carried": as_plans(rules, view, view.carried) if view.carried else [],
        "draft": as_plans(rules, view, quick_draft(rules, view).lines) if is_awaited else [],
    }
