"""Running the next step, once the orders for it are in."""

from collections.abc import Sequence

from pbem.engine.acts import Adjudicate
from pbem.engine.orders import OfferDraw, Order, OrderSheet, Resign
from pbem.engine.prose import listing
from pbem.engine.ruleset import AnyRules
from pbem.engine.step import AnyState, OrderSheets, awaited, copy_of, take_asides
from pbem.errors import PbemError
from pbem.judge.game import Game
from pbem.judge.hosted.pledges import is_closed
from pbem.judge.orders.pending import Pending, PendingFolder
from pbem.judge.orders.submission import Submission


def pending_orders(game: Game) -> dict[str, Pending]:
    folder = PendingFolder(game.store, game.number + 1)
    return {name: pending for name in game.last.snapshot.commanders if (pending := folder.of(name)).lines}


def sheet_of(game: Game, commander: str, pending: Pending) -> OrderSheet[Order]:
    return game.checker(commander).check(pending.statements).sheet()


def waiting(game: Game) -> list[str]:
    """The awaited commanders who have no error-free move in. Nobody, if resignations or draw offers end the game."""
    if is_closed(game):
        return []
    sheets = {name: each.outline() for name, each in pending_orders(game).items()}
    return still_awaited(game.rules, game.last.state, sheets)


def still_awaited(rules: AnyRules, state: AnyState, sheets: OrderSheets) -> list[str]:
    """Those whose moves the next step needs, and these sheets lack."""
    if any(isinstance(order, OfferDraw | Resign) for sheet in sheets.values() for order in sheet.orders):
        state = copy_of(rules, state)
        take_asides(rules, state, sheets)
    return [name for name in awaited(rules, state) if not (name in sheets and sheets[name].is_move)]


def coming_orders(game: Game) -> tuple[OrderSheets, dict[str, list[str]]]:
    """By commander, the pending orders without their refused lines, and the texts that they came in."""
    pending = pending_orders(game)
    sheets = {name: sheet_of(game, name, each) for name, each in pending.items()}
    return sheets, {name: [sent.text for sent in each.blocks] for name, each in pending.items()}


def run_next_step(game: Game) -> None:
    """With whatever orders are pending; refused lines are dropped. Needs the lock."""
    game.add_step(Adjudicate(), *coming_orders(game))
    PendingFolder(game.store, game.number + 1).sweep()


def obstacle(game: Game, submissions: Sequence[Submission], force: bool) -> str:
    """Why the next step may not run after these submissions; empty if it may."""
    if any(each.rejections for each in submissions) or not (force or all(each.sound for each in submissions)):
        return "Some orders were refused, so no step was run and no die was rolled."
    if not force and (late := waiting(game)):
        return f"Step {game.number + 1} is still waiting for error-free orders from {listing(late)}."
    return ""


def must_be_next(game: Game, step: int) -> None:
    if step != game.number + 1:
        done = "has already been adjudicated" if step <= game.number else "is not the next"
        raise PbemError(f"Step {step} {done}: the game stands at step {game.number}. Nothing was done.")
    game.must_be_running()
