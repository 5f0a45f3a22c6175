"""Play scenarios to their end in the served pad, by pointing alone, against the computer; and verify each game.

Usage: python tests/play_by_pointing.py [SCENARIO...]. By default, gemioncourt and waterloo-1815.
"""

import sys
import tempfile
from pathlib import Path

from pbem.desk.pad.tables import GameTable
from pbem.judge.game import Game
from pbem.judge.new_game import new_game

from support.commands import verify
from support.pad import launched, opened_pad, serving
from support.pointing_player import PointingPlayer

SEAT = "french"


def point_out_a_step(pad, phase):
    player = PointingPlayer(pad, pad.page.content())
    if player.battles:
        player.fight()
    elif not player.has_towns:
        for unit in player.foremost():
            player.lead(unit)
    elif phase == "set-up":
        player.set_up()
    else:
        player.advance()
    player.mend()


def play(browser, folder, scenario):
    new_game(folder, scenario, seed="pointing")
    with serving(GameTable(Game(folder), SEAT)) as server, opened_pad(browser, server.address) as pad:
        while not (game := Game(folder)).last.state.outcome:
            if pad.has('[data-key="stand-in"]'):
                pad.step_by("stand-in")
                continue
            point_out_a_step(pad, phase := game.last.state.place.phase)
            print(f"{scenario} step {game.number + 1}, {phase}: {'; '.join(pad.lines())}", flush=True)
            pad.step_by("submit")
        assert pad.heading() == "The game is over."
    verify(game)
    print(f"{scenario}: {game.number} steps, verified. The winner: {game.last.state.outcome.winner}.")


if __name__ == "__main__":
    with launched() as chromium, tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or ("gemioncourt", "waterloo-1815"):
            play(chromium, Path(scratch) / name, name)
