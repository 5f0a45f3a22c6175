"""What a report says of its dice, and in a hosted game, of the host's use of his powers."""

from collections.abc import Iterator
from datetime import UTC, datetime

from pbem.engine.hosting import Conduct, Draw, Terms
from pbem.engine.prose import Part, Passage, listing
from pbem.engine.views import Seal
from pbem.notation.durations import spelled

_UMPIRES_DICE = (
    "The dice are an umpire's: whoever runs the judge can foresee them. If that is your opponent, ask him for a "
    'hosted game ("pbem new --host"), in which he cannot.'
)


def exact_time(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime("%a %d %b %Y, %H:%M:%S UTC")


def terms_in_brief(terms: Terms) -> str:
    source = "the guests' replies"
    if terms.chain:
        source = (
            f"the drand beacon {terms.chain.hash[:8]}, {spelled(terms.delay)} after each pledge, or else from replies"
        )
    return f"{terms.host} hosts, and the dice are drawn from {source}."


def _terms_in_full(terms: Terms) -> Iterator[Part]:
    yield terms_in_brief(terms)
    reply = 'asks for a reply: write "roll" and any words'
    notice = f"needs no answer, unless it is sent by hand and {reply}" if terms.chain else reply
    yield (
        f"Before any die is rolled, the host pledges the orders, and mails a notice of that to {listing(terms.guests)}"
        f". It {notice}. So he cannot foresee the dice, and he corrects nothing without consent. But his machine holds "
        "every secret of the game. Keep all this game's mail, in and out: it is your proof."
    )


def _draw(draw: Draw, terms: Terms) -> Iterator[Part]:
    pledge = draw.pledge
    if terms.chain and pledge.round:
        yield (
            f"This step's dice follow from pledge {pledge.code} and round {pledge.round} of the beacon. A guest's "
            f"notice of that pledge should have reached him before {exact_time(terms.chain.due(pledge.round))}."
        )
        return
    yield f"This step's dice follow from pledge {pledge.code}, and from the replies to it."
    for reply in draw.replies:
        wrote = 'wrote, after "roll":' if reply.words else "replied, with no words."
        yield Passage(f"{reply.guest} {wrote}", quoted=reply.words)


def dice_notes(seal: Seal) -> list[Part]:
    """Who could foresee the dice, and where this step's came from."""
    terms, draw = seal.dice.terms, seal.dice.draw
    if not terms:
        return [_UMPIRES_DICE] if seal.step == 0 and not seal.practice else []
    if seal.step == 0:
        return list(_terms_in_full(terms))
    return [terms_in_brief(terms), *(_draw(draw, terms) if draw else ["This step needed no dice, and had no pledge."])]


def conduct_notes(conduct: Conduct) -> Iterator[Part]:
    if consent := conduct.consent:
        proposal, reply = consent.proposal, consent.reply
        yield f"This step is the host's proposal {proposal.code}: {proposal.deed}."
        yield Passage(f"{reply.guest} gave his consent:", quoted=reply.words)
    if conduct.absent:
        yield f"This step is unagreed: the host made it alone, since {listing(conduct.absent)} had missed a deadline."
    if conduct.abandoned:
        yield f"Pledge {conduct.abandoned.code} is abandoned. Its orders never ran, and its dice were never rolled."
    for peek in conduct.peeks:
        yield f'The host has looked at what only {peek.reader} may see, with "pbem {peek.command}".'
        yield Passage("His reason:", quoted=peek.reason)
