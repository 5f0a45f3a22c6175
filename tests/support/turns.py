"""Writing orders for the `game` fixture, and reading what came of them."""

import json
import re

from support.commands import pbem


def status(game):
    return json.loads(pbem("status", game, "--json"))


def block(game, *lines, who="french", tail=""):
    return "\n".join([f"orders {game.name} {who} step {status(game)['step'] + 1} {tail}", *lines, "end\n"])


def send(game, *lines, command="submit", exits=0, **header):
    """Hand in a block. The output comes back on one line, so that wrapping does not matter."""
    return flat(pbem(command, game, "-", input=block(game, *lines, **header), status=exits))


def move(game, *lines, **header):
    return send(game, *lines, command="adjudicate", **header)


def flat(text):
    return " ".join(text.split())


def key(game, who):
    return re.search(r"key (\S+)", pbem("form", game, "--as", who))[1]


def view(game, who="umpire"):
    return json.loads(pbem("report", game, "--as", who, "--format", "json"))


def unit(game, id):
    return next(each for each in view(game)["known"]["units"] if each["id"] == id)


def report(game, who):
    return flat(pbem("report", game, "--as", who))


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
