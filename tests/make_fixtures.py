"""Writes a folder of tests/fixtures/, once, before what it holds is released: `python tests/make_fixtures.py FOLDER`.

Each of its files is a half-played game with its keys. No folder is ever written again, since its worth is that an
earlier pbem wrote it.
"""

import shutil
import sys
import tempfile
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import pytest

from pbem import clock
from pbem.ledger.records import FORMAT

from support.club import Club
from support.commands import pbem
from support.friends import FIRE, Friends, mail_server_and_relay
from support.paths import FIXTURES
from support.post import DAY, HOUR, Clock, collect, configure, reply, skip_delays
from support.turns import block, status

GAMES = {
    "la-bataille": ("gemioncourt", 4, ["--commander", "Pire=Pire"]),
    "napoleon": ("waterloo-1815", 5, ["--option", "three-players"]),
    "borodino": ("shevardino", 6, ["--option", "charges", "--option", "long-range"]),
    "campaign-1806": ("jena-auerstedt", 6, []),
    "great-redoubt": ("raevsky", 7, ["--commander", "Morand=Morand", "--option", "command-control"]),
}
"""By rule set: a scenario, how many steps are played, and the options of `new`."""
PREMIER = ("saalfeld", 5, ["--option", "premier"])
BEGAN = datetime(2026, 1, 5, 9, tzinfo=UTC).timestamp()
QUICK = ("--style", "purposeful")
REASON = ("--reason", "Agreed by all.")


def with_every_file(scenario, steps, options, folder, time):
    """A `game` with orders pending; its `archive.zip` and one `share.zip`, of step 2; and its `scenario.toml`."""
    game = folder / "game"
    pbem("scenario", "copy", scenario, "-o", folder / "scenario.toml", "--csv")
    pbem("new", game, "--scenario", folder / "scenario.toml", *options)
    pbem("autoplay", game, "--steps", 2, "--style", "random")
    seats = status(game)["commanders"]
    pbem("archive", game, "--as", "umpire", "-o", folder / "archive.zip")
    pbem("archive", game, "--as", seats[0], "-o", folder / "share.zip")
    pbem("rewind", game, "--to", 1, "--reason", "A slip")
    pbem("amend", game, "dice", "--reason", "Restored from a backup")
    pbem("autoplay", game, "--steps", steps - 2, *QUICK)
    pbem("submit", game, "-", input=block(game, "dispatch all: Tenez ferme à gauche.", who=seats[0]))
    pbem("autoplay", game, "--steps", 1, *QUICK)

    configure(game, {name: f"{name.lower()}@example.org" for name in seats}, {"length": "3 days"})
    pbem("mail", game)
    reports = {message["X-Pbem-Seat"]: message for message in collect(game)}
    for name in status(game)["waiting"]:
        orders = pbem("draft", game, "--as", name, *QUICK)
        pbem("submit", game, "-", input=bytes(reply(reports[name], orders, quote=False)))
    collect(game)


def under_version(version, scenario, steps, options, folder, time):
    """A `game` with orders pending. The random player begins it, since he gives more kinds of order."""
    game = folder / "game"
    pbem("new", game, "--scenario", scenario, "--rules-version", version, *options)
    pbem("autoplay", game, "--steps", 2, "--style", "random")
    pbem("autoplay", game, "--steps", steps - 2, *QUICK)
    for name in status(game)["waiting"]:
        pbem("submit", game, "-", input=pbem("draft", game, "--as", name, *QUICK))


def hosted(dice, folder, time):
    """The game `drill`, with step 4 pledged and its end proposed; `archive.zip`; and the mail that was `kept`."""
    with mail_server_and_relay() as (smtp, relay):
        game = Friends(folder, time, smtp, relay).start(dice=dice, real=dice == "reply", deadline={"length": "7 days"})
        game.play("french")
        game.play("allied")
        game.command("amend", "unit", "Guard", "increments=7", *REASON)
        game.run()
        game.write(game.latest(topic="proposal"), "agree")
        game.run()
        game.command("archive", "--as", "umpire", "-o", folder / "archive.zip", "--peek", "--reason", "For a backup")
        game.pledge("french")
        game.command("end", *REASON)
        game.run()
    shutil.rmtree(folder / "Maildir")
    (folder / "info.json").unlink()


def long_game(folder, time):
    """The game `drill`, suspended at step 3 with a move kept; `archive.zip`; and `french.eml`, his last message.

    Its deadline is of three days. As it is suspended, the Allies have just gone away for ten.
    """
    game = Club(folder, time, options=("--rules-version", "1"), observers=["club@example.org"])
    game.command("announce", "Bienvenue à tous.")
    game.write("french", f"{FIRE['french']}\nend")
    for _ in ("the reminder", "the missed deadline"):
        game.run(after=2 * DAY + HOUR)
    game.write("french", "protest He has not moved.\nend")
    game.command("announce", "He has missed his turn.", "--to", "french")
    game.write("french", f"wait\n{FIRE['french']}\nend")
    game.command("upgrade", "--keep-orders", *REASON)
    game.write("allied", "away 10 days")
    game.command("suspend", "--reason", "I am moving house.")
    game.command("archive", "--as", "umpire", "-o", folder / "archive.zip")
    (folder / "french.eml").write_bytes(bytes(game.latest("french")))


FOLDERS = {
    f"format-{FORMAT}": {name: partial(with_every_file, *recipe) for name, recipe in GAMES.items()},
    "version-2": {
        name: partial(under_version, 2, *recipe) for name, recipe in (GAMES | {"la-bataille-premier": PREMIER}).items()
    },
    "hosted": {dice: partial(hosted, dice) for dice in ("beacon", "reply")},
    "long-game": {"suspended": long_game},
}


def make(folder_name):
    target = FIXTURES / folder_name
    if target.exists():
        sys.exit(f"{target} exists, and is never made again.")
    with tempfile.TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as patch:
        skip_delays(patch)
        patch.setattr("pbem.desk.hosted.relays.PUBLIC_RELAYS", ())
        patch.setattr("pbem.desk.outgoing.reports.pad_html", lambda rules, view, mailto: "a pad")
        for name, half_play in FOLDERS[folder_name].items():
            (folder := Path(scratch, name)).mkdir()
            patch.setattr(clock, "now", (time := Clock(BEGAN)).now)
            half_play(folder, time)
            shutil.make_archive(str(Path(scratch, "made", name)), "xztar", folder)
        shutil.copytree(Path(scratch, "made"), target)


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in FOLDERS:
        sys.exit(f"Name one folder: {', '.join(FOLDERS)}.")
    make(sys.argv[1])
