"""What players are sent: the sizes of a whole game's messages, and the cost of an idle pass and of a last step."""

from collections.abc import Iterable
from email import message_from_bytes, policy
from mailbox import Maildir
from pathlib import Path
from statistics import median

import tomli_w
from measuring import PBEM, Figures, against, cold, take_back, warm

from pbem.judge.autoplay import autoplay, drafted
from pbem.judge.game import Game

_RUNS = 7
_COMMANDERS = ("Davout=Davout,Poniatowski", "Murat=Murat", "Barclay=Barclay", "Bagration=Bagration")


def _give_addresses(root: Path, commanders: Iterable[str]) -> None:
    players = {name: f"{name}@example.org" for name in commanders}
    settings = {"players": players, "mail": {"address": "judge@example.org"}}
    (root / "game.toml").write_text(tomli_w.dumps(settings), encoding="utf-8")
    warm("mail", root)


def _sent(root: Path) -> list[tuple[int, int]]:
    """Empty the outbox. For each message, its bytes and those of its HTML as encoded, by which Gmail clips it."""
    sizes = []
    for path in root.glob("outbox/*.eml"):
        data = path.read_bytes()
        page = message_from_bytes(data, policy=policy.default).get_body(("html",))
        sizes.append((len(data), len(page.as_bytes()) if page else 0))
        path.unlink()
    return sizes


def mail(folder: Path) -> Figures:
    Maildir(folder / "Maildir")
    games = [folder / f"game-{number}" for number in range(200)]
    for root in games:
        players = [f"--player={side}={side}@example.org" for side in ("french", "russian")]
        warm("new", root, "--scenario", "shevardino", "--address", "judge@example.org", *players)
        settings = {
            "players": {side: f"{side}@example.org" for side in ("french", "russian")},
            "deadline": {"length": "7 days"},
            "mail": {"address": "judge@example.org", "maildir": "../Maildir"},
        }
        (root / "game.toml").write_text(tomli_w.dumps(settings), encoding="utf-8")
    warm("mail", *games)
    for message in folder.glob("game-*/outbox/*.eml"):
        message.unlink()  # as the umpire does once he has sent it
    seconds = median([cold(PBEM, "mail", *games).seconds for _ in range(_RUNS + 1)][1:])
    yield f"one pass over 200 idle games: {seconds:.2f} s ({against('3', seconds < 3)})"


def letters(folder: Path) -> Figures:
    warm("new", root := folder / "qb", "--scenario", "quatre-bras", "--seed", "bench")
    _give_addresses(root, ("french", "allied"))
    steps = [_sent(root)]
    while not Game(root).last.state.outcome:
        warm("autoplay", root, "--steps", 1)
        steps.append(_sent(root))
    report, last = (max(size for step in some for size, _ in step) for some in (steps[:-1], steps[-1:]))
    page = max(size for step in steps for _, size in step)
    yield f"the largest report of {len(steps) - 1} steps: {report / 1e3:.0f} kB ({against('700', report < 700_000)})"
    yield f"the largest HTML: {page / 1e3:.0f} kB ({against('102', page < 102_000)})"
    yield f"the last report: {last / 1e6:.2f} MB ({against('3', last < 3_000_000)})"


def ending(folder: Path) -> Figures:
    seats = [f"--commander={each}" for each in _COMMANDERS]
    warm("new", root := folder / "six", "--scenario", "great-redoubt", "--seed", "bench", *seats)
    last = sum(1 for _ in autoplay(Game(root)))
    take_back(root, last)
    game = Game(root)
    _give_addresses(root, game.last.snapshot.commanders)
    _sent(root)
    orders = folder / "orders.txt"
    orders.write_text("\n".join(drafted(game, name) for name in game.view(None).awaited), encoding="utf-8")
    cost, sizes = cold(PBEM, "adjudicate", root, orders), [size for size, _ in _sent(root)]
    verdict = against("10", cost.seconds < 10)
    yield f"step {last}, with {len(sizes)} reports and receipts: {cost.seconds:.1f} s ({verdict})"
    yield f"  {cost.megabytes:.0f} MB of memory; the largest message has {max(sizes) / 1e6:.1f} MB"
