"""An umpired game by mail in tests, whose umpire sends by hand and whose players write into inbox/."""

import os
from datetime import UTC, datetime

import pytest

from support import small_game
from support.commands import pbem
from support.post import PLAYERS, collect, configure, reply, to
from support.turns import flat, status

UMPIRE = "umpire@example.org"
START = datetime(2037, 1, 5, 9, tzinfo=UTC).timestamp()
"""A Monday, at nine."""


@pytest.fixture(name="club")
def start_club(tmp_path, time, monkeypatch):
    """Call it to start the small game. Its deadline is of three days, with a reminder after two."""
    monkeypatch.setattr("pbem.reports.maps.map_png", lambda rules, view: b"a picture")
    return lambda **settings: Club(tmp_path, time, **settings)


class Club:
    def __init__(self, folder, time, deadline=None, options=(), **mail):
        time.moment = START
        self.time, self.root, self.sent = time, small_game.start(folder, *options), []
        self.deadline = {"length": "3 days", **(deadline or {})}
        self.mail = {"umpire": UMPIRE, "hold": "0", **mail}
        self.configure()
        self.run()

    def configure(self, players=PLAYERS):
        configure(self.root, players, self.deadline, **self.mail)

    def run(self, after=0):
        """Let time pass, make a pass, and send what it writes."""
        self.time.passes(after)
        printed = pbem("mail", self.root)
        self.sent += collect(self.root)
        printed += pbem("mail", self.root)
        self.sent += collect(self.root)
        return flat(printed)

    def command(self, name, *words, status=0):
        printed = flat(pbem(name, self.root, *words, status=status))
        if name not in ("status", "log"):
            self.run()
        return printed

    def to(self, who):
        return to(who, self.sent)

    def latest(self, who):
        return self.to(who)[-1]

    def write(self, who, typed, **headers):
        """He replies to his latest message."""
        (self.root / "inbox" / "reply.eml").write_bytes(bytes(reply(self.latest(who), typed, **headers)))
        os.utime(self.root / "inbox" / "reply.eml", (self.time.now(),) * 2)
        return self.run()

    @property
    def status(self):
        return status(self.root)

    @property
    def due(self):
        """Hours from the start to the deadline, if one is running."""
        deadline = self.status["deadline"]
        return deadline and round((datetime.fromisoformat(deadline).timestamp() - START) / 3600)
