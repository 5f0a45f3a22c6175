"""Pending moves that outlive an intervention, because they still hold after it."""

from collections.abc import Mapping

from msgspec import Struct

from pbem.engine.acts import AnyIntervention, Replace, perform, version_after
from pbem.engine.canonical import digest, encode
from pbem.engine.check import Checker
from pbem.engine.dice import NoDice
from pbem.engine.step import OrderSheets
from pbem.engine.visibility import view_of
from pbem.judge.game import Game
from pbem.judge.memo import Memo
from pbem.judge.orders.pending import Pending, PendingFolder
from pbem.judge.steps import rules_for


class _Kept(Struct, frozen=True):
    act: str
    """Its digest, so that they count after no other step than the one that they were checked for."""
    moves: dict[str, Pending]


_KEPT = Memo("kept-orders", _Kept)


def still_holding(
    game: Game, act: AnyIntervention, sheets: OrderSheets, moves: Mapping[str, Pending]
) -> dict[str, Pending]:
    """Those of the `moves` that will have no error after the act. A replaced seat's never count."""
    rules = rules_for(game.rules.name, version_after(act, game.rules.version), game.last.source)
    state, _ = perform(rules, game.last.state, act, sheets, NoDice(), game.recall)
    holding = {}
    for seat in state.seats:
        move = moves.get(seat.name)
        if move and move.is_ready and not (isinstance(act, Replace) and act.commander == seat.name):
            view = view_of(rules, state, (), {}, seat, game.last.seal)
            if seat.name in view.awaited and Checker(rules, view).check(move.statements).sound:
                holding[seat.name] = move
    return holding


def set_aside(game: Game, act: AnyIntervention, moves: dict[str, Pending]) -> None:
    """Before the step is made, so that no crash loses them. Needs the lock."""
    if moves:
        _KEPT.keep(game.store, game.number + 1, _Kept(digest(encode(act)), moves))
    else:
        _KEPT.drop(game.store)


def restore(game: Game) -> None:
    """Make the moves that were set aside pending again, once their step is made. Needs the lock."""
    if kept := _KEPT.read(game.store, game.number):
        for name, move in kept.moves.items() if kept.act == digest(encode(game.last.act)) else ():
            PendingFolder(game.store, game.number + 1).keep(name, move)
        _KEPT.drop(game.store)
