"""What `pbem adjudicate` is held against: one phase in the `diplomacy` package.

`yardstick.py prepare FOLDER` saves a game of ten phases of seeded random orders, and orders for the next.
`yardstick.py process FOLDER` loads the game, processes that phase and saves.
"""

import json
import sys
from pathlib import Path
from random import Random

from diplomacy import Game
from diplomacy.utils.export import from_saved_game_format, to_saved_game_format

Orders = dict[str, list[str]]


def choose(game: Game, stream: Random) -> Orders:
    possible = game.get_all_possible_orders()
    return {
        power: [stream.choice(sorted(possible[at])) for at in game.get_orderable_locations(power) if possible[at]]
        for power in game.powers
    }


def play(game: Game, orders: Orders) -> None:
    for power, lines in orders.items():
        game.set_orders(power, lines)
    game.process()


def main(task: str, folder: Path) -> None:
    if task == "prepare":
        game, stream = Game(), Random(1)
        for _ in range(10):
            play(game, choose(game, stream))
        (folder / "orders.json").write_text(json.dumps(choose(game, stream)), encoding="utf-8")
    else:
        game = from_saved_game_format(json.loads((folder / "prepare.json").read_bytes()))
        play(game, json.loads((folder / "orders.json").read_bytes()))
    (folder / f"{task}.json").write_text(json.dumps(to_saved_game_format(game)), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
