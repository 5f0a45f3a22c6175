"""Playing by mail in tests: a clock that can be set, a player's mail program, and an outbox to look into."""

import json
import os
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import formatdate
from uuid import uuid4

import pytest
import tomli_w

from pbem import clock
from pbem.engine.drafts import draft

from support.commands import pbem
from support.turns import flat

JUDGE = "judge@example.org"
PLAYERS = {"french": "french@example.org", "allied": "allied@example.org"}
MINUTE, HOUR, DAY = 60, 3600, 86400


class Clock:
    def __init__(self, moment):
        self.moment = moment

    def now(self):
        self.moment += 0.001
        return self.moment

    def passes(self, seconds):
        self.moment += seconds


@pytest.fixture(name="time", autouse=True)
def settable_clock(monkeypatch):
    time = Clock(clock.now())
    monkeypatch.setattr(clock, "now", time.now)
    return time


_DRAFTS = {}


def _draft_once(rules, view):
    """Each welcome shows some of a draft, and most tests begin the very same game."""
    key = view.seal.snapshot, view.reader.name
    if key not in _DRAFTS:
        _DRAFTS[key] = draft(rules, view)
    return _DRAFTS[key]


@pytest.fixture(autouse=True)
def without_delays(monkeypatch):
    skip_delays(monkeypatch)


def skip_delays(monkeypatch):
    """Drawing is most of the cost of a report, and only a power cut could tell whether the disk was waited for."""
    monkeypatch.setattr(os, "fsync", lambda handle: None)
    monkeypatch.setattr("pbem.desk.outgoing.reports.map_png", lambda rules, view, lean: b"a picture")
    monkeypatch.setattr("pbem.desk.outgoing.wording.draft", _draft_once)
    monkeypatch.setattr("pbem.desk.outgoing.reports.report_figures", lambda rules, view: [])
    monkeypatch.setattr("pbem.desk.outgoing.receipts.receipt_figures", lambda rules, view, checked: ([], b""))


def configure(game, players=PLAYERS, deadline=None, **mail):
    settings = {"players": players, "deadline": deadline or {}, "mail": {"address": JUDGE, **mail}}
    (game / "game.toml").write_text(tomli_w.dumps(settings), encoding="utf-8")


def parse(data):
    return message_from_bytes(data, policy=policy.default)


def text(message):
    return message.get_body(("plain",)).get_content().replace("\r\n", "\n")


def words(message):
    return flat(text(message))


def collect(game):
    """Empty the outbox, as an umpire who sends by hand does. Oldest first."""
    paths = sorted((game / "outbox").glob("*.eml"), key=lambda path: (path.stat().st_mtime_ns, path.name))
    messages = [parse(path.read_bytes()) for path in paths]
    for path in paths:
        path.unlink()
    return messages


def to(who, messages):
    return [message for message in messages if message["To"] == PLAYERS.get(who, who)]


def begin(game, **settings):
    """Give a game its players, and send the latest reports. Returns them, by commander."""
    configure(game, **settings)
    pbem("mail", game)
    reports = {message["X-Pbem-Seat"]: message for message in collect(game)}
    pbem("mail", game)
    return reports


def quoted(message):
    lines = "".join(f"> {line}\n" for line in text(message).splitlines())
    return f"On Mon, 4 Jan 2027 at 09:00, <{JUDGE}> wrote:\n{lines}"


def reply(message, typed, quote=True, written=None, **headers):
    """What a mail program makes of Reply. `headers` have _ for -."""
    answer = EmailMessage()
    usual = {
        "From": message["To"],
        "To": JUDGE,
        "Subject": f"Re: {message['Subject']}",
        "Date": formatdate(written or clock.now()),
        "Message_ID": f"<{uuid4()}@example.org>",
        "In_Reply_To": message["Message-ID"],
    }
    for name, value in (usual | headers).items():
        if value:
            answer[name.replace("_", "-")] = value
    answer.set_content(f"{typed}\n\n{quoted(message)}" if quote else typed)
    return answer


def hand_in(game, message, command="submit", status=0):
    return flat(pbem(command, game, "-", input=bytes(message), status=status))


def standing(game, who="french"):
    """The lines that stand for the coming step."""
    files = list((game / "pending").glob(f"*-{who}.json"))
    return [line["statement"]["text"] for file in files for line in json.loads(file.read_bytes())["lines"]]


def step(game):
    return max(int(path.name) for path in (game / "steps").iterdir())
