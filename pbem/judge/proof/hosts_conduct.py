"""Whether the host of a hosted game has kept to his terms, as far as a view, or a snapshot, can show it."""

from pbem.engine import events as e
from pbem.engine.acts import Act, Amend, AnyIntervention, End, Replace, Rewind, Upgrade
from pbem.engine.hosting import Conduct, Terms
from pbem.engine.views import AnyView, Seal
from pbem.judge.hosted.deeds import deed_of


def intervention_in(view: AnyView) -> AnyIntervention | None:
    """As far as its event tells: that of an amendment does not say what was typed."""
    for event in view.events:
        match event:
            case e.Amended():
                return Amend(what=event.what, reason=event.reason)
            case e.Rewound():
                return Rewind(to=event.to, reason=event.reason)
            case e.Replaced():
                return Replace(commander=event.commander, reason=event.reason)
            case e.RulesChanged():
                return Upgrade(old=event.old, new=event.new, reason=event.reason)
            case e.GameOver() if event.outcome.by == "umpire":
                return End(winner=event.outcome.winner, reason=event.outcome.reason)
    return None


def conduct_fault(view: AnyView, before: Seal | None, act: Act | None = None) -> str:
    """`before` is of the previous step, and `act` is the snapshot's, where they are known."""
    seal, terms = view.seal, view.seal.dice.terms
    if not terms:
        return ""
    old = (before and before.dice.terms) or terms
    conduct, deed = seal.conduct or Conduct(), act if isinstance(act, AnyIntervention) else intervention_in(view)
    if set(old.guests) ^ set(terms.guests) not in (set(), {deed.commander} if isinstance(deed, Replace) else set()):
        return "changes the guests, though no player is replaced"
    if conduct.abandoned and not (isinstance(deed, End) and conduct.abandoned.step == seal.step):
        return "abandons a pledge, which only the end of the game may do"
    if deed is None:
        return "records consent to nothing" if conduct.consent or conduct.absent else _pledge_fault(view, terms)
    if seal.dice.draw:
        return "holds a pledge, though it is the host's own intervention"
    if conduct.consent:
        return _consent_fault(seal, before, deed, is_whole=act is not None)
    return _unagreed_fault(view, old, deed, conduct.absent)


def _playing(view: AnyView, terms: Terms) -> list[str]:
    return [seat.name for seat in view.seats if seat.name in terms.guests and not seat.resigned]


def _pledge_fault(view: AnyView, terms: Terms) -> str:
    dice = view.seal.dice
    if dice.draw:
        return "" if dice.draw.pledge.guests == _playing(view, terms) else "holds a pledge that leaves a guest out"
    may_have_rolled = view.seal.step and not (dice.open or view.outcome)
    return "has sealed dice, and no pledge" if may_have_rolled else ""


def _consent_fault(seal: Seal, before: Seal | None, act: AnyIntervention, is_whole: bool) -> str:
    terms, old = seal.dice.terms, before and before.dice.terms
    assert terms and seal.conduct and seal.conduct.consent
    proposal, reply = seal.conduct.consent.proposal, seal.conduct.consent.reply
    if (proposal.game, proposal.step) != (seal.game, seal.step) or (before and proposal.previous != before.snapshot):
        return "holds consent that was given for another game, step or history"
    if old and reply.guest not in old.guests:
        return f"holds the consent of {reply.guest}, who is no guest"
    deeds = [deed_of(act, len(terms.guests) < len(old.guests))] if old else [deed_of(act), deed_of(act, True)]
    agreed = " ".join(proposal.deed.split()[:2]) if isinstance(act, Amend) and not is_whole else proposal.deed
    return "" if agreed in deeds and proposal.reason == act.reason else "does something else than was agreed to"


def _unagreed_fault(view: AnyView, terms: Terms, act: AnyIntervention, absent: list[str]) -> str:
    """`terms` are those before the step."""
    if not _playing(view, terms):
        return ""
    is_guests_seat = isinstance(act, Replace) and act.commander in terms.guests
    excuses = [act.commander] if isinstance(act, Replace) and is_guests_seat else terms.guests
    if isinstance(act, Replace | End) and absent and set(absent) <= set(excuses):
        return ""
    return f'is the host\'s "{deed_of(act)}", to which no guest has agreed'
