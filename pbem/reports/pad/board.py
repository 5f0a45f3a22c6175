"""What the pad shows of the table: the map, its key, each counter's face, and any battle boards."""

from typing import Any

from msgspec.structs import replace

from pbem.engine.scene import BattleBoard, Counter, Scene, TownBoard
from pbem.engine.unit_options import cell_name
from pbem.reports.drawing import counters
from pbem.reports.drawing.margin import Margin
from pbem.reports.drawing.page import board_of
from pbem.reports.drawing.svg import elements, repetitive_elements, style_sheet
from pbem.reports.frames import Frame
from pbem.reports.palette import livery

_TOP = 12
_KEY_WIDTH = 360


def _counter(counter: Counter, scene: Scene) -> dict[str, Any]:
    face = counters.face(counter, 0, 0, counters.FULL, livery(counter.side, scene.sides), 14)
    return {
        "name": counter.name,
        "side": counter.side,
        "at": counter.at,
        "second": counter.wing,
        "about": ", ".join(filter(None, [counter.symbol, counter.values, *counter.states])),
        "face": elements(face),
    }


def _battle(board: BattleBoard, scene: Scene) -> dict[str, Any]:
    ranks = [
        {
            "label": rank.label,
            "cells": [
                {"name": cell_name(board.at, row, column), "counters": [_counter(each, scene) for each in cell]}
                for column, cell in enumerate(rank.cells)
            ],
        }
        for row, rank in enumerate(board.ranks)
    ]
    return {"at": board.at, "title": board.title, "columns": board.columns, "ranks": ranks}


def table_of(scene: Scene, frame: Frame, side: str) -> dict[str, Any]:
    """The table as a commander of this side sees it. Last step's arrows are left off, to make room for his own."""
    scene = replace(scene, arrows=())
    board = board_of(scene, frame, _TOP)
    key, colours = Margin(scene, _KEY_WIDTH, 0), livery(side, scene.sides)
    key.legend(board.samples)
    ground = "".join(map(repetitive_elements, board.groups))
    return {
        "hasTowns": isinstance(scene.board, TownBoard),
        "map": {"width": board.right, "height": board.bottom + _TOP, "svg": ground},
        "key": {"width": _KEY_WIDTH, "height": int(key.y), "svg": "".join(map(elements, key.groups))},
        "lettering": style_sheet(),
        "eastings": [board.spots[name][0] for name in frame.places],
        "southings": [board.spots[name][1] for name in frame.places],
        "counters": [_counter(each, scene) for each in scene.counters],
        "battles": [_battle(each, scene) for each in scene.battles],
        "colours": {"fill": colours.fill, "ink": colours.ink, "line": colours.colour},
    }
