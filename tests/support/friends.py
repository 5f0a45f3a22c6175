"""A hosted game in tests: the host's folder, a mail server and a relay on 127.0.0.1, and the mail that guests keep."""

import json
import mailbox
import re
import tomllib
from contextlib import contextmanager
from email.utils import formatdate

import pytest
import tomli_w
from aiosmtpd.controller import Controller

from pbem.engine.drafts import draft
from pbem.judge.steps import read_view

from support import beacon, small_game
from support.commands import pbem
from support.mail_servers import HOST, PATIENCE, Smtp, free_port
from support.post import JUDGE, MINUTE, collect, parse, reply
from support.turns import flat, status

FIRE = {"french": "Foot fire Guard", "allied": "Guard fire Foot"}


@pytest.fixture(name="servers", scope="module")
def local_servers():
    with mail_server_and_relay() as servers:
        yield servers


@contextmanager
def mail_server_and_relay():
    smtp, port = Smtp(), free_port()
    controller = Controller(smtp, HOST, port, server_hostname=HOST, ready_timeout=PATIENCE)
    controller.start()
    smtp.address = f"plain://{HOST}:{port}"
    with beacon.relay_server() as relay:
        yield smtp, relay
    controller.stop()


@pytest.fixture(name="friends")
def start_friends(tmp_path, time, servers):
    """Call it to start a game. By default the French host the small game, and its dice come from our own beacon."""
    smtp, relay = servers
    smtp.taken, smtp.refuses, smtp.hangs_up_after, relay.asked = [], {}, None, []
    return lambda *options, **settings: Friends(tmp_path, time, smtp, relay).start(*options, **settings)


def attachment(message, name):
    return next((part.get_content() for part in message.walk() if part.get_filename() == name), None)


def code(message):
    return re.search(r"(?:pledge|proposal) (\S+)", message["Subject"])[1]


class Friends:
    def __init__(self, folder, time, smtp, relay):
        self.folder, self.time, self.smtp, self.relay = folder, time, smtp, relay
        self.root, self.maildir = folder / "drill", mailbox.Maildir(folder / "Maildir")
        self.inboxes, self.saved = {}, 0

    def start(self, *options, dice="beacon", host="french", scenario=None, by_hand=False, real=False, deadline=None):
        (self.folder / "info.json").write_text(json.dumps(beacon.INFO), encoding="utf-8")
        practice = ["--seed", "friends", *(["--beacon", self.folder / "info.json"] if dice == "beacon" else [])]
        scenario = scenario or small_game.scenario_in(self.folder)
        hosting = ["--host", host, "--dice", dice, *([] if real else practice)]
        self.told = flat(pbem("new", self.root, "--scenario", scenario, *hosting, *options))
        self.host, self.by_hand = host, by_hand
        players = tomllib.loads((self.root / "game.toml").read_text(encoding="utf-8"))["players"]
        mail = {"address": JUDGE, "hold": "0", "maildir": str(self.folder / "Maildir")}
        self.settings = {
            "players": {name: player or f"{name}@example.org" for name, player in players.items()},
            "deadline": deadline or {},
            "mail": mail if by_hand else {**mail, "smtp": self.smtp.address},
            "dice": {"relays": [self.relay.url]},
        }
        self.configure()
        self.run()
        if by_hand:
            self.run()  # which sees that the reports have gone
        return self

    def resume(self):
        """Take up a game that was stored with its players' mail, on these servers."""
        self.settings = tomllib.loads((self.root / "game.toml").read_text(encoding="utf-8"))
        self.host, self.by_hand = self.status["host"], False
        mail = {"maildir": str(self.folder / "Maildir"), "smtp": self.smtp.address}
        self.configure(mail=mail, dice={"relays": [self.relay.url]})
        for path in sorted(self.folder.glob("kept/*/*.eml")):
            self.saved += 1
            if (message := parse(path.read_bytes()))["From"] == JUDGE:
                self.inboxes.setdefault(path.parent.name, []).append(message)
        return self

    def configure(self, **tables):
        for name, values in tables.items():
            self.settings[name] |= values
        (self.root / "game.toml").write_text(tomli_w.dumps(self.settings), encoding="utf-8")

    def run(self, status=0):
        """One pass, after which all that was sent arrives."""
        output = flat(pbem("mail", self.root, status=status))
        for message in self.take_sent():
            self.arrive(message)
        return output

    def take_sent(self):
        sent, self.smtp.taken = self.smtp.taken, []
        return collect(self.root) if self.by_hand else sent

    def arrive(self, message):
        stamp = f"Received: from judge.example.org\n by mx.example.org; {formatdate(self.time.now())}\n"
        self.inboxes.setdefault(message["To"].partition("@")[0], []).append(message)
        self.save(message["To"], stamp.encode() + bytes(message))

    def save(self, address, data):
        self.saved += 1
        self.box(address.partition("@")[0]).mkdir(parents=True, exist_ok=True)
        (path := self.box(address.partition("@")[0]) / f"{self.saved:04}.eml").write_bytes(data)
        return path

    def box(self, who="allied"):
        """The folder of all his mail, in and out."""
        return self.folder / "kept" / who

    def latest(self, who="allied", topic=""):
        return [each for each in self.inboxes[who] if re.search(f": ({topic})", each["Subject"])][-1]

    def report(self, who="allied"):
        return self.latest(who, "your move|report|the game is over")

    def write(self, message, typed, delivered=True, **headers):
        """A player replies, and keeps a copy."""
        self.time.passes(2)
        answer = reply(message, typed, **headers)
        self.save(message["To"], bytes(answer))
        if delivered:
            self.maildir.add(answer)
        self.time.passes(2)
        return answer

    def order(self, who, *lines, **more):
        return self.write(self.report(who), "\n".join([*lines, "end"]), **more)

    def pledge(self, who="french", *lines):
        """His move comes, and is pledged. Returns the notice of the first guest."""
        self.order(who, *(lines or [FIRE[who]]))
        self.run()
        assert self.status["pledged"]
        return self.latest(self.guests[0], "pledge")

    def draw(self):
        """The guests reply, or the round falls due, and the step is made."""
        for guest in self.status["replies_awaited"]:
            self.write(self.latest(guest, "pledge"), f"Roll  for {guest.upper()}")
        self.time.passes(11 * MINUTE)
        return self.run()

    def play(self, who="french", *lines):
        self.pledge(who, *lines)
        self.draw()

    def play_out(self, steps=1000):
        """Each player mails what the computer would play from the view that he was sent."""
        for _ in range(steps):
            if (now := self.status)["over"]:
                return
            for name in now["waiting"]:
                self.order(name, *draft(*read_view(attachment(self.report(name), "view.json"), "view.json")))
            self.run()
            if self.status["pledged"]:
                self.draw()
            assert self.step == now["step"] + 1

    def command(self, name, *words, status=0):
        return flat(pbem(name, self.root, *words, status=status))

    def verify(self, *more, who="allied", status=0):
        """The guest's own check, from his mail alone."""
        return flat(pbem("verify", self.box(who), *more, status=status))

    def verify_game(self, *more, who="allied", status=0):
        return self.command("verify", "--against", self.box(who), *more, status=status)

    @property
    def status(self):
        return status(self.root)

    @property
    def step(self):
        return small_game.last_step(self.root)

    @property
    def dice(self):
        return small_game.snapshot(self.root)["dice"]

    @property
    def guests(self):
        return self.dice["terms"]["guests"]
