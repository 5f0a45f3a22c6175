"""Writes tests/fixtures/format-N/ for the format that pbem now stores. Run it once, when a format is released.

Each holds a half-played `game`, with its keys and with orders pending; an `archive.zip` and one commander's
`share.zip`, both of step 2; and the `scenario.toml` and unit list that it was started from.
"""

import shutil
import tempfile
from pathlib import Path

from pbem.ledger.records import FORMAT

from support.commands import pbem
from support.post import collect, configure, reply
from support.turns import block, status

GAMES = {
    "la-bataille": ("gemioncourt", 4, ["--commander", "Pire=Pire"]),
    "napoleon": ("waterloo-1815", 5, ["--option", "three-players"]),
    "borodino": ("shevardino", 6, ["--option", "charges", "--option", "long-range"]),
    "campaign-1806": ("jena-auerstedt", 6, []),
    "great-redoubt": ("raevsky", 7, ["--commander", "Morand=Morand", "--option", "command-control"]),
}


def half_play(folder, scenario, steps, options):
    game = folder / "game"
    pbem("scenario", "copy", scenario, "-o", folder / "scenario.toml", "--csv")
    pbem("new", game, "--scenario", folder / "scenario.toml", *options)
    pbem("autoplay", game, "--steps", 2, "--style", "random")
    seats = status(game)["commanders"]
    pbem("archive", game, "--as", "umpire", "-o", folder / "archive.zip")
    pbem("archive", game, "--as", seats[0], "-o", folder / "share.zip")
    pbem("rewind", game, "--to", 1, "--reason", "A slip")
    pbem("amend", game, "dice", "--reason", "Restored from a backup")
    pbem("autoplay", game, "--steps", steps - 2)
    pbem("submit", game, "-", input=block(game, "dispatch all: Tenez ferme à gauche.", who=seats[0]))
    pbem("autoplay", game, "--steps", 1)

    configure(game, {name: f"{name.lower()}@example.org" for name in seats}, {"length": "3 days"})
    pbem("mail", game)
    reports = {message["X-Pbem-Seat"]: message for message in collect(game)}
    for name in status(game)["waiting"]:
        pbem("submit", game, "-", input=bytes(reply(reports[name], pbem("draft", game, "--as", name), quote=False)))
    collect(game)


if __name__ == "__main__":
    target = Path(__file__).parent / "fixtures" / f"format-{FORMAT}"
    target.mkdir()  # those of a released format are never made again
    for rules, recipe in GAMES.items():
        with tempfile.TemporaryDirectory() as scratch:
            half_play(Path(scratch), *recipe)
            shutil.make_archive(str(target / rules), "xztar", scratch)
