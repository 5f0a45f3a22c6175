"""A tiny game with known positions, for the tests of the ledger and the umpire's commands."""

import json
import shutil

from support.commands import pbem

COMMANDERS = ("french", "allied")
# Foot and Guard stand face to face and never flinch, so every step rolls dice and none ends the game early.
SCENARIO = """
title = "Drill"
rules = "la-bataille"
turns = 3

[map]
size = [9, 12]
terrain.woods = ["0301..0303"]

[victory]
objectives.Mill = { at = "0909", points = 3, holder = "allied" }

[units]
Foot = { side = "french", at = "0505", facing = 1, formation = "line", increments = 9, morale = 0 }
Spare = { side = "french", at = "0110", increments = 5, full = 7, losses = 2, morale = 32 }
Guns = { side = "french", arm = "artillery", at = "0112", formation = "limbered" }
Twin = { side = "french", at = "0312" }
Guard = { side = "allied", at = "0504", facing = 5, formation = "line", increments = 9, morale = 0 }
Other-Twin = { side = "allied", name = "Twin", at = "0902" }
Late = { side = "allied", command = "Reserve", arrives = 3, entry = "0701", formation = "road" }
Later = { side = "allied", command = "Reserve", arrives = 3, entry = "0701" }
"""
MOVES = (
    ("french", "Foot fire Guard", "Spare move 0109"),
    ("allied", "Guard fire Foot"),
    ("french", "Foot fire Guard", "Spare move 0108"),
)


def scenario_in(folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "drill.toml").write_text(SCENARIO, encoding="utf-8")
    return folder / "drill.toml"


def start(folder, *options, seed="drill", name="drill", steps=0):
    """A game in `folder`, with the first `steps` of MOVES played."""
    pbem("new", folder / name, "--scenario", scenario_in(folder), *(("--seed", seed) if seed else ()), *options)
    for move in MOVES[:steps]:
        play(folder / name, *move)
    return folder / name


def copy(game, folder):
    """A game of its own, as if it had been handed over."""
    return shutil.copytree(game, folder / game.name, ignore=shutil.ignore_patterns("home"))


def last_step(game):
    return max(int(path.name) for path in (game / "steps").iterdir())


def block(game, commander, *lines):
    """Orders under the first line of his latest form."""
    seal = view(game, commander)["seal"]
    return "\n".join([f"orders {seal['game']} {commander} step {seal['step'] + 1} key {seal['key']}", *lines, "end\n"])


def play(game, commander, *lines):
    pbem("adjudicate", game, "-", input=block(game, commander, *lines))


def stored(game, name, step=None):
    return game / "steps" / f"{last_step(game) if step is None else step:04}" / name


def snapshot(game, step=None):
    return json.loads(stored(game, "state.json", step).read_bytes())


def view(game, commander, step=None):
    return json.loads(stored(game, f"{commander}/view.json", step).read_bytes())["body"]


def report(game, commander, step=None):
    return stored(game, f"{commander}/report.txt", step).read_text(encoding="utf-8")


def unit(snapshot, name):
    return next(each for each in snapshot["state"]["position"]["units"] if each["id"] == name)


def contents(folder):
    """Every file under a folder, by relative name. The lock, and the note of where it lies, are no part of a game."""
    files = (path for path in sorted(folder.rglob("*")) if path.is_file() and path.name not in ("lock", "home"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
