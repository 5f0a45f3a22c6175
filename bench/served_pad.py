"""How soon a served order pad answers, beside a cold `pbem check` of the same orders."""

import json
import threading
import time
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

from measuring import PBEM, Figures, against, cold

from pbem.desk.pad.server import PadServer
from pbem.desk.pad.tables import ViewTable
from pbem.judge.autoplay import autoplay, drafted
from pbem.judge.new_game import new_game
from pbem.reports.pad.contents import units_in_hand
from pbem.reports.pad.html import pad_html

_STEPS = 20
_RUNS = 7


def _ask(server: PadServer, what: str, **question: object) -> tuple[float, Any]:
    """The CPU seconds of one request over the socket, both ends together, and its answer."""
    began, connection = time.process_time(), HTTPConnection(server.host)
    headers = {"Origin": f"http://{server.host}", "Content-Type": "application/json"}
    connection.request("POST", f"/{server.token}/{what}", json.dumps({"step": _STEPS, **question}), headers)
    answer = json.load(connection.getresponse())
    return time.process_time() - began, answer


def pad(folder: Path) -> Figures:
    """Each of the draft's units in turn is taken in hand last, and given a move that the pad offers."""
    game = new_game(folder / "qb", "quatre-bras", seed="bench")
    list(islice(autoplay(game), _STEPS))
    view, orders = game.view("french"), folder / "orders.txt"
    orders.write_text(drafted(game, "french"), encoding="utf-8")
    lines = orders.read_text(encoding="utf-8").splitlines()[1:-1]
    view_file = folder / "qb" / "steps" / f"{_STEPS:04}" / "french" / "view.json"
    checks = [cold(PBEM, "check", view_file, orders).seconds for _ in range(_RUNS + 1)]
    names = {piece.name for piece in units_in_hand(game.rules, view)}
    selections, changes = [], []
    with PadServer(ViewTable(game.rules, view)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        _ask(server, "check", lines=lines)  # as the page does when it opens
        for line in (line for line in lines if line.split()[0] in names):
            unit, others = line.split()[0], [other for other in lines if other != line]
            seconds, (offer,) = _ask(server, "choices", lines=others, units=[unit])
            selections.append(seconds)
            if words := next((each["words"] for each in offer["choices"] if each["path"]), None):
                following = _ask(server, "choices", lines=others, units=[unit], chosen=[words])[0]
                changes.append(following + _ask(server, "check", lines=[*others, f"{unit} {words}"])[0])
        server.shutdown()
    check, change = median(checks[1:]), median(changes)
    yield f"French turn 11, {len(lines)} lines: a change {change:.3f} s; a cold check {check:.3f} s"
    yield f"  ratio {change / check:.2f} ({against('0.3', change < 0.3 * check)})"
    yield f"  taking a unit in hand: {median(selections):.3f} s, ratio {median(selections) / check:.2f}"
    began, size = time.process_time(), len(pad_html(game.rules, view))
    yield f"the pad that is mailed: {size / 1000:.0f} kB, made in {time.process_time() - began:.1f} s"
