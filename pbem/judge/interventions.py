"""The umpire's interventions. Each is a step of its own, so history is only ever added to."""

from msgspec.structs import replace

from pbem.engine.acts import RENEW_DICE, Amend, AnyIntervention, End, Intervention, Replace, Rewind, Upgrade
from pbem.engine.prose import listing
from pbem.engine.reader import keyword
from pbem.errors import PbemError
from pbem.judge.adjudication import pending_orders, sheet_of
from pbem.judge.game import Game
from pbem.judge.orders.pending import Pending, PendingFolder
from pbem.judge.settings.reader import player_in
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


def intervene(game: Game, act: AnyIntervention) -> None:
    """Pending moves come back on the new forms. What was sent apart from a move takes effect now."""
    act = replace(act, reason=printable(act.reason))
    with game.locked():
        _must_make_sense(game, act)
        sheets, blocks = {}, {}
        returned = _not_yet_sent_again(game) if isinstance(act, Rewind) else {}
        for name, pending in pending_orders(game).items():
            due = tuple(line for line in pending.lines if line.aside and keyword(line.statement.text) in _DELIVERED)
            if due:
                sheets[name] = sheet_of(game, name, Pending(due))
                blocks[name] = [sent.text for sent in pending.blocks if sent.aside]
            if rest := [line.statement.text for line in pending.lines if line not in due]:
                returned[name] = rest
        game.add_step(replace(act, returned=returned), sheets, blocks)
        PendingFolder(game.store, game.number + 1).sweep()


def replace_player(game: Game, commander: str, player: str | None, reason: str) -> None:
    """With no `player`, only the keys change. The address comes first, or a crash could send the leaver new keys."""
    act = Replace(commander=game.seat(commander).name, reason=printable(reason))
    with game.locked():
        _must_make_sense(game, act)
        if player is not None:
            seat_player(game.store.root, act.commander, player_in(player))
        intervene(game, act)


def upgrade(game: Game, reason: str) -> None:
    """Move a game to the latest version of its rules."""
    with game.locked():
        rules = game.rules
        if rules.version == rules.latest_version:
            raise PbemError(f"{game.name} has version {rules.version} of {rules.name} already, which is the latest.")
        intervene(game, Upgrade(old=rules.version, new=rules.latest_version, reason=reason))
