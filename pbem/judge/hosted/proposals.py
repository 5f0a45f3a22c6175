"""The host's interventions, which wait for a guest's consent. All that changes anything needs the lock."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine.acts import AnyIntervention, End, Replace, Rewind
from pbem.engine.hosting import Conduct, Consent, Proposal, Reply, Terms
from pbem.errors import PbemError
from pbem.judge.game import Game, HostedStep
from pbem.judge.hosted.deeds import deed_of
from pbem.judge.hosted.memos import PROPOSED, Proposed
from pbem.judge.hosted.pledges import open_pledge
from pbem.judge.interventions import intervene, rehearse
from pbem.judge.settings.reader import COMPUTER


def asked_about(game: Game, act: AnyIntervention) -> list[str]:
    """The guests who may agree to an act: those who play on. A rewind could bring the others back."""
    guests = game.terms.guests if game.terms else []
    playing = [name for name in guests if not game.seat(name).resigned]
    return playing or (guests if isinstance(act, Rewind) else [])


def open_proposals(game: Game) -> list[Proposed]:
    """A pledge makes the earlier ones lapse, and so does a step."""
    pledged = open_pledge(game)
    proposed = PROPOSED.read(game.store, game.number + 1) or []
    return [each for each in proposed if each.pledged == bool(pledged)]


def _terms_after(game: Game, act: AnyIntervention, player: str | None) -> Terms:
    terms = game.terms
    assert terms
    if not isinstance(act, Replace) or player is None:
        return terms
    if act.commander == terms.host and player == COMPUTER:
        raise PbemError(f'{terms.host} is the seat of the host. "pbem autoplay" moves for you, if you wish.')
    guests = {*terms.guests, act.commander} if player != COMPUTER else set(terms.guests) - {act.commander}
    opponents = (seat.name for seat in game.last.state.seats if seat.side != game.seat(terms.host).side)
    return replace(terms, guests=[name for name in opponents if name in guests])


def prepared(game: Game, act: AnyIntervention, player: str | None, keep_orders: bool = False) -> Proposed:
    """An intervention as a proposal, if it could be carried out now."""
    pledged = open_pledge(game)
    if pledged and not isinstance(act, End):
        raise PbemError(
            f"Step {game.number + 1} is pledged, as {pledged.pledge.code}, and must be made first.",
            ['"pbem status" says what it waits for. Only "pbem end" can abandon a pledge.'],
        )
    rehearse(game, act)
    assert game.terms
    deed = deed_of(act, by_computer=len(_terms_after(game, act, player).guests) < len(game.terms.guests))
    proposal = Proposal(game=game.name, step=game.number + 1, previous=game.last.digest, deed=deed, reason=act.reason)
    return Proposed(proposal, act, player, pledged=bool(pledged), keep_orders=keep_orders)


def propose(game: Game, proposed: Proposed) -> None:
    """Consent names a proposal by its code, so one that is open cannot be given another player."""
    others = open_proposals(game)
    if any(each.proposal == proposed.proposal and each != proposed for each in others):
        raise PbemError("The same is proposed already, with another player or flag. Give this one another --reason.")
    if proposed not in others:
        PROPOSED.keep(game.store, game.number + 1, [*others, proposed])


def carry_out(game: Game, proposed: Proposed, reply: Reply | None = None, absent: Sequence[str] = ()) -> None:
    """With a guest's `reply` that agrees to it; or unagreed, because of those who are `absent`."""
    pledged = open_pledge(game)
    conduct = Conduct(
        consent=Consent(proposal=proposed.proposal, reply=reply) if reply else None,
        absent=list(absent),
        abandoned=pledged.pledge if pledged else None,
    )
    terms = _terms_after(game, proposed.act, proposed.player)
    intervene(game, proposed.act, proposed.player, HostedStep(conduct=conduct, terms=terms), proposed.keep_orders)
