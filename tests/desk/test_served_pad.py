"""The served pad: whom it answers, how much it reads, and what it may do to a game."""

import json
import os
import signal
import socket
import subprocess
import sys
from http.client import HTTPConnection
from urllib.request import ProxyHandler, build_opener

import pytest

from pbem import limits
from pbem.desk.pad.server import PadServer
from pbem.desk.pad.tables import GameTable, ViewTable
from pbem.engine.drafts import draft
from pbem.errors import PbemError
from pbem.judge.game import Game

from support.commands import pbem
from support.pad import contents_of, serving
from support.post import begin, standing, step
from support.post import without_delays as without_delays


def request(server, method="POST", what="check", body=None, token=None, **headers):
    """The status and text of the answer. A header that is given as None is left out."""
    body = json.dumps({"step": 0} | (body or {})).encode() if not isinstance(body, bytes) else body
    usual = {"Host": server.host, "Origin": f"http://{server.host}", "Content_Type": "application/json"}
    connection = HTTPConnection(*server.server_address, timeout=30)
    connection.putrequest(method, f"/{server.token if token is None else token}/{what}", skip_host=True)
    for name, value in (usual | {"Content_Length": len(body)} | headers).items():
        if value is not None:
            connection.putheader(name.replace("_", "-"), value)
    connection.endheaders(body)
    response = connection.getresponse()
    return response.status, response.read().decode()


def ask(server, what, **question):
    status, text = request(server, what=what, body=question)
    assert status == 200, text
    return json.loads(text)


@pytest.fixture
def server(game):
    with serving(GameTable(Game(game), "french")) as server:
        yield server


def test_it_listens_on_this_computer_alone(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"
    with pytest.raises(PbemError, match="Name another with --port"):
        PadServer(server.table, server.server_address[1])


def test_a_request_that_is_not_its_own_page_s_is_refused_and_changes_nothing(server, game):
    move = {"what": "submit", "body": {"lines": ["1/92 move 0511"]}}
    for status, given in [
        (403, {"token": "x" * len(server.token)}),
        (403, {"token": ""}),
        (403, {"method": "GET", "what": "", "token": server.token[:-1]}),
        (403, {"Host": "pad.example.org"}),
        (403, {"Host": None}),
        (403, {"method": "GET", "what": "", "Host": "pad.example.org", "Origin": None}),
        (403, {"Origin": "http://pad.example.org"}),
        (403, {"Origin": "http://127.0.0.1:1"}),
        (403, {"Origin": "null"}),
        (403, {"Origin": None}),
        (404, {"method": "GET"}),
        (404, {"method": "GET", "what": "../game.toml"}),
        (501, {"method": "PUT"}),
        (415, {"Content_Type": "text/plain"}),
        (411, {"Content_Length": None}),
        (411, {"Content_Length": "-1"}),
        (413, {"Content_Length": limits.ORDERS_BYTES + 1}),
        (400, {"body": b'{"step": 0, "lines": ["\xff"]}'}),
        (400, {"body": {"lines": "pass"}}),
        (409, {"body": {"step": 1, "lines": ["pass"]}}),
        (409, {"body": {"lines": ["pass;" * (limits.ORDER_LINES + 1)]}}),
        (409, {"body": {"lines": ["1/92 move to 0101"]}}),
        (409, {"body": {"lines": ["pass", "end", "orders qb1 allied step 1", "resign qb1"]}}),
    ]:
        answer = request(server, **(move | given))
        assert answer[0] == status and server.token not in answer[1], given
    assert step(game) == 0 and not standing(game, "allied")
    assert request(server, **move)[0] == 200 and step(game) == 1


def test_a_request_that_never_ends_is_cut_short(game, monkeypatch):
    monkeypatch.setattr(limits, "PAD_SECONDS", 0.1)
    with serving(GameTable(Game(game), "french")) as server:
        assert request(server, Content_Length=500, body=b'{"step"')[0] == 400
        with socket.create_connection(server.server_address, timeout=5) as silent:
            assert silent.recv(1) == b""


def test_the_reach_is_that_which_the_earlier_lines_leave(server):
    def reach(*lines):
        (offer,) = ask(server, "choices", lines=lines, units=["1/92"])
        return {choice["at"] for choice in offer["choices"] if choice["group"] == "Move"}

    assert "0611" in reach() and "0611" not in reach("2/92 move 0611 then form line")  # a hex holds one formation
    assert request(server, what="choices", body={"units": ["1/42"]})[0] == 409  # the enemy's


def test_a_view_alone_is_checked_but_cannot_submit(game):
    opened = Game(game)
    with serving(ViewTable(opened.rules, opened.view("french"))) as server:
        verdict = ask(server, "check", lines=["1/92 move 0511 then form line 1", "2/92 move to 0101"])
        assert [bool(entry["faults"]) for entry in verdict["entries"]] == [False, True]
        assert (verdict["ends"]["1/92"]["at"], verdict["ends"]["1/92"]["facing"]) == ("0511", 1)
        assert request(server, what="submit", body={"lines": ["pass"]})[0] == 409


def test_the_computer_s_seat_moves_at_once(game):
    begin(game, players={"french": "french@example.org", "allied": "computer"})
    with serving(GameTable(Game(game), "french")) as server:
        assert ask(server, "submit", lines=["pass"])["hasMoved"] and step(game) == 2
        served = contents_of(request(server, "GET", "")[1])["served"]
        assert served["step"] == 2 and "after step 1" in served["news"] and "after step 2" in served["news"]


def test_with_another_player_it_only_submits_and_never_moves_for_him(game):
    begin(game)
    with serving(GameTable(Game(game), "french")) as server:
        assert not ask(server, "submit", lines=["1/92 move 0511"])["hasMoved"]
        assert standing(game) == ["1/92 move 0511"]
        pbem("adjudicate", game)
        request(server, "GET", "")
        assert not ask(server, "stand-in", step=1)["hasMoved"] and not standing(game, "allied")


@pytest.mark.skipif(os.name == "nt", reason="sends Ctrl+C as a signal")
def test_the_command_serves_a_mailed_view_until_it_is_stopped(game):
    command = [sys.executable, "-m", "pbem", "pad", game / "steps/0000/allied/view.json", "--serve"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        try:
            address = next(line for line in process.stdout if line.startswith("http://127.0.0.1:")).strip()
            page = build_opener(ProxyHandler({})).open(address, timeout=30).read().decode()
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0
    assert contents_of(page)["header"].startswith("orders qb1 allied step 1 key ")


@pytest.mark.usefixtures("hasty_general")
def test_solitaire_is_played_in_the_style_of_the_settings(game, monkeypatch):
    styles = []
    monkeypatch.setattr("pbem.judge.autoplay.draft", lambda *given: styles.append(given[-1]) or draft(*given))
    with serving(GameTable(Game(game), "french")) as server:
        ask(server, "submit", lines=["pass"])
        request(server, "GET", "")
        assert ask(server, "stand-in", step=1)["hasMoved"] and (step(game), styles) == (2, ["general"])
