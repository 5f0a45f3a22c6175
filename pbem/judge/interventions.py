"""The umpire's interventions. Each is a step of its own, so history is only ever added to."""

from msgspec.structs import replace

from pbem.engine.acts import RENEW_DICE, Amend, AnyIntervention, End, Intervention, Replace, Rewind, Upgrade, perform
from pbem.engine.dice import NoDice
from pbem.engine.events import Event
from pbem.engine.prose import listing
from pbem.engine.reader import keyword
from pbem.errors import PbemError
from pbem.judge.adjudication import pending_orders, sheet_of
from pbem.judge.game import Game, HostedStep
from pbem.judge.orders import kept
from pbem.judge.orders.pending import Pending, PendingFolder
from pbem.judge.settings.writer import seat_player
from pbem.notation.text import printable

_DELIVERED = ("standing", "dispatch", "protest")


def _must_make_sense(game: Game, act: AnyIntervention) -> None:
    if not act.reason:
        raise PbemError("--reason is empty. Every commander is told why.")
    if isinstance(act, Rewind):
        if game.step(act.to).state.outcome:
            raise PbemError(f"The game was over at step {act.to}. Choose an earlier one.")
        return
    game.must_be_running()
    if isinstance(act, Replace) and game.seat(act.commander).resigned:
        raise PbemError(f"{act.commander} has resigned, so there is no seat to fill.")
    sides = list(dict.fromkeys(seat.side for seat in game.last.state.seats))
    if isinstance(act, Upgrade) and act.old != game.rules.version:
        raise PbemError(f"{game.name} has version {game.rules.version} of its rules by now.")
    if isinstance(act, End) and act.winner not in (None, *sides):
        raise PbemError(f'"{act.winner}" is not a side. The winner may be {listing(sides, "or")}.')
    if isinstance(act, Amend) and act.what == RENEW_DICE and (act.name or act.values):
        raise PbemError("Renewing the dice takes no name or values.")
    for word in (act.what, act.name, *act.values, *act.values.values()) if isinstance(act, Amend) else ():
        if not word.isprintable():
            raise PbemError(f"{word!a} holds a character that cannot be printed.")


def _not_yet_sent_again(game: Game) -> dict[str, list[str]]:
    """The lines that were returned since the last adjudication. A rewind must not take them off the forms."""
    returned: dict[str, list[str]] = {}
    number = game.number
    while isinstance(act := game.step(number).act, Intervention):
        returned, number = act.returned | returned, number - 1
    return returned


def rehearse(game: Game, act: AnyIntervention) -> list[Event]:
    """The events that an intervention would bring about now, or its refusal. Nothing is changed."""
    _must_make_sense(game, act)
    return perform(game.rules, game.last.state, act, {}, NoDice(), game.recall)[1]


def intervene(
    game: Game,
    act: AnyIntervention,
    player: str | None = None,
    hosted: HostedStep | None = None,
    keep_orders: bool = False,
) -> None:
    """What was sent apart from a move takes effect now. Pending moves come back on the new forms.

    With `keep_orders`, those that still hold stay pending instead. A `player` is given the seat that the act names.
    """
    act = replace(act, reason=printable(act.reason))
    with game.locked():
        _must_make_sense(game, act)
        if game.terms and not hosted:
            raise PbemError(f"{game.name} is hosted by a player, so that needs his opponent's consent.")
        if isinstance(act, Replace) and player is not None:  # first, or a crash could send the leaver new keys
            seat_player(game.store.root, act.commander, player)
        sheets, blocks, moves = {}, {}, {}
        for name, pending in pending_orders(game).items():
            due = tuple(line for line in pending.lines if line.aside and keyword(line.statement.text) in _DELIVERED)
            if due:
                sheets[name] = sheet_of(game, name, Pending(due))
                blocks[name] = [sent.text for sent in pending.blocks if sent.aside]
            if rest := tuple(line for line in pending.lines if line not in due):
                texts = tuple(sent for sent in pending.blocks if not (due and sent.aside))
                moves[name] = Pending(rest, texts, pending.sound, pending.is_move)
        holding = kept.still_holding(game, act, sheets, moves) if keep_orders else {}
        returned = _not_yet_sent_again(game) if isinstance(act, Rewind) else {}
        returned |= {
            name: [each.text for each in move.statements] for name, move in moves.items() if name not in holding
        }
        act = replace(act, returned=returned)
        kept.set_aside(game, act, holding)
        game.add_step(act, sheets, blocks, hosted)
        kept.restore(game)
        PendingFolder(game.store, game.number + 1).sweep()


def upgrade_of(game: Game, reason: str) -> Upgrade:
    """The act that moves a game to the latest version of its rules."""
    rules = game.rules
    if rules.version == rules.latest_version:
        raise PbemError(f"{game.name} has version {rules.version} of {rules.name} already, which is the latest.")
    return Upgrade(old=rules.version, new=rules.latest_version, reason=reason)
