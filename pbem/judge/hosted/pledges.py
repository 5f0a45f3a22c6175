"""Pledging a step's orders, and making the step once its value is drawn. All that changes anything needs the lock."""

from collections.abc import Mapping

from msgspec.structs import replace

from pbem import clock
from pbem.engine.acts import Adjudicate
from pbem.engine.canonical import encode
from pbem.engine.hosting import Draw, Pledge, Source, Terms
from pbem.engine.step import OrderSheets, copy_of, run_step, take_asides
from pbem.errors import PbemError
from pbem.judge.game import Game, HostedStep
from pbem.judge.hosted.memos import PLEDGED, Pledged
from pbem.judge.orders.pending import PendingFolder
from pbem.judge.steps import read_sheets
from pbem.ledger import sshsig
from pbem.ledger.dice.hosted import PledgeNeeded, UnpledgedDice, orders_digest
from pbem.ledger.records import decoded

PLEDGE_FILE = "pledge.json"
"""The name under which a notice carries it."""


def open_pledge(game: Game) -> Pledged | None:
    return PLEDGED.read(game.store, game.number + 1)


def pledged_orders(game: Game) -> Pledged | None:
    """The open pledge, unless it was handed back after a restore and its orders are yet to come."""
    pledged = open_pledge(game)
    return pledged if pledged and pledged.sheets else None


def is_closed(game: Game) -> bool:
    """Whether the next step's orders are pledged, so that no more can be taken."""
    return pledged_orders(game) is not None


def keep(game: Game, pledged: Pledged) -> None:
    PLEDGED.keep(game.store, game.number + 1, pledged)


def needs_pledge(game: Game, sheets: OrderSheets) -> bool:
    """A step without dice needs none. But where dice are sealed, to skip it would betray that nothing was rolled."""
    try:
        state, _ = run_step(game.rules, game.last.state, sheets, UnpledgedDice())
    except PledgeNeeded:
        return True
    return not (game.last.snapshot.dice.open or state.outcome)


def _digest_of(game: Game, sheets: OrderSheets) -> str:
    nonce = game.store.secret(game.last.snapshot.secret).nonce(game.number + 1)
    return orders_digest(nonce, encode(Adjudicate()), encode(sheets))


def _next_round(terms: Terms) -> int:
    assert terms.chain
    return terms.chain.first_round_after(clock.now() + terms.delay)


def pledge_orders(game: Game, sheets: OrderSheets, blocks: Mapping[str, list[str]], sends_mail: bool) -> Pledge:
    """A notice that is sent by hand asks for a reply, since nobody can tell when it left."""
    terms, state = game.terms, copy_of(game.rules, game.last.state)
    assert terms
    take_asides(game.rules, state, sheets)
    guests = [seat.name for seat in state.seats if seat.name in terms.guests and not seat.resigned]
    by_beacon = bool(terms.chain and sends_mail and guests)
    pledge = Pledge(
        game=game.name,
        step=game.number + 1,
        previous=game.last.digest,
        orders=_digest_of(game, sheets),
        guests=guests,
        source=Source.BEACON if by_beacon else Source.REPLY,
        round=_next_round(terms) if by_beacon else 0,
    )
    pledged = open_pledge(game) or Pledged(pledge)
    if pledged.pledge.orders != pledge.orders:
        raise PbemError(
            f"The orders that are in are not those of pledge {pledged.pledge.code}, which was mailed for this step.",
            ["Hand in the very orders that were pledged, with every standing order and dispatch that went with them."],
        )
    keep(game, replace(pledged, sheets=encode(sheets).decode(), blocks=dict(blocks)))
    return pledged.pledge


def with_later_round(game: Game, pledged: Pledged) -> Pledged:
    """The pledge made afresh, if nobody can have seen it and under half its delay is left."""
    terms, pledge = game.terms, pledged.pledge
    assert terms and terms.chain
    if pledged.offered or terms.chain.due(pledge.round) - clock.now() >= terms.delay / 2:
        return pledged
    return replace(pledged, pledge=replace(pledge, round=_next_round(terms)))


def take_back(game: Game, data: bytes, signature: bytes) -> Pledge | None:
    """Hold a restored game to a pledge that it mailed after the backup was made. None if it has no need of it."""
    if not sshsig.is_signed(game.signing_key().public_key(), data, signature):
        raise PbemError(f"Its {PLEDGE_FILE} was not signed by this game.")
    pledge, current = decoded(data, Pledge, PLEDGE_FILE), open_pledge(game)
    if pledge.step <= game.number or (current and current.pledge == pledge):
        return None
    if pledge.previous != game.last.digest:
        raise PbemError(f"It pledges step {pledge.step}, which does not follow from this folder's step {game.number}.")
    if current and current.offered:
        raise PbemError(f"Pledge {current.pledge.code} has gone out for the same step. Tell your opponent.")
    keep(game, Pledged(pledge, offered=True))
    return pledge


def finish(game: Game, pledged: Pledged, draw: Draw) -> None:
    """Make the step, with the orders as they were pledged, whatever is pending now."""
    sheets = read_sheets(game.rules, pledged.sheets.encode(), "The pledged orders")
    if _digest_of(game, sheets) != pledged.pledge.orders:
        raise PbemError(f"The orders kept for pledge {pledged.pledge.code} have been altered. Restore the game.")
    game.add_step(Adjudicate(), sheets, pledged.blocks, HostedStep(draw))
    PendingFolder(game.store, game.number + 1).sweep()
