"""What the pad is told of written lines: whom they are for, where they leave each unit, and what is wrong."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from pbem.engine.check import check_and_foresee
from pbem.engine.reader import Reader
from pbem.engine.ruleset import AnyRules
from pbem.engine.scene import Deed, Scene
from pbem.engine.unit_options import cell_name
from pbem.engine.views import AnyView
from pbem.notation.blocks import statements
from pbem.reports.receipt import reasons


def _stances(scene: Scene, side: str) -> dict[str, dict[str, Any]]:
    """By name, where and how each counter of a side stands."""
    cells = {
        counter.name: cell_name(board.at, row, column)
        for board in scene.battles
        for row, rank in enumerate(board.ranks)
        for column, cell in enumerate(rank.cells)
        for counter in cell
    }
    return {
        each.name: {
            "at": cells.get(each.name, each.at),
            "facing": each.facing or 0,
            "formation": each.formation,
            "second": each.wing,
        }
        for each in scene.counters
        if each.side == side
    }


def _foreseen(rules: AnyRules, view: AnyView, field: Any, after: AnyView) -> dict[str, Any]:
    """The stances that the orders change with the way to each, their attacks, and the odds against each target."""
    scene, intentions, side = rules.scene(after), rules.intentions(field), view.reader.side
    before = _stances(rules.scene(replace(view, events=[])), side)
    moves = (arrow.path for arrow in (*scene.arrows, *intentions.arrows) if arrow.deed is Deed.MOVE)
    paths = {(path[0], path[-1]): path for path in moves}
    return {
        "ends": {
            name: stance | {"path": paths.get((before.get(name, stance)["at"], stance["at"]), ())}
            for name, stance in _stances(scene, side).items()
            if stance != before.get(name)
        },
        "attacks": [arrow.path for arrow in intentions.arrows if arrow.deed in (Deed.FIRE, Deed.ATTACK)],
        "aims": intentions.aims,
    }


def verdict_on(rules: AnyRules, view: AnyView, lines: Sequence[str]) -> dict[str, Any]:
    """The check of these lines. Each entry gives its line's number, counted from 1."""
    checked, outcome = check_and_foresee(rules, view, list(statements("\n".join(lines))))
    return {
        "sound": checked.sound,
        "entries": [
            {"line": entry.line, "notes": entry.notes, "faults": reasons(entry.refusal) if entry.refusal else []}
            for entry in checked.entries
        ],
        "missing": [" ".join(reasons(refusal)) for refusal in checked.missing],
        "completion": checked.completion,
        "remarks": [*checked.warnings, *checked.notes],
        **(_foreseen(rules, view, *outcome) if outcome else {"ends": {}, "attacks": [], "aims": []}),
    }


def as_plans(rules: AnyRules, view: AnyView, lines: Sequence[str]) -> list[dict[str, Any]]:
    """Written lines as the page keeps them: with their subjects apart, so that one unit can be given other orders."""
    reader, verdict = Reader(rules, view), verdict_on(rules, view, lines)
    notes = {entry["line"]: entry["notes"] for entry in verdict["entries"]}
    plans: list[dict[str, Any]] = []
    for statement in statements("\n".join(lines)):
        reading = reader.read(statement)
        if not reading.predicate or reading.condition or reading.excepted:
            plans += [] if reading.text == "pass" else [{"subjects": [], "steps": [], "text": statement.text}]
            continue
        names = [piece.name for subject in reading.subjects for piece in subject.pieces]
        plans.append(
            {
                "subjects": [subject.label for subject in reading.subjects],
                "steps": [{"words": reading.predicate, "notes": notes.get(statement.line, []), "written": True}],
                "ends": {name: verdict["ends"][name] for name in names if name in verdict["ends"]},
            }
        )
    return plans
