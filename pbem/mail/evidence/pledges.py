"""Holding a game's pledges, replies and consents against a guest's saved mail."""

from collections.abc import Iterator, Sequence

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from pbem.engine.hosting import Consent, Draw, Pledge, Reply, Terms
from pbem.engine.prose import listing
from pbem.engine.views import Seal
from pbem.judge.hosted.pledges import PLEDGE_FILE
from pbem.judge.proof.verifier import Broken, Proof
from pbem.ledger import sshsig
from pbem.ledger.records import SIGNATURE, decoded
from pbem.mail.evidence.saved import Saved
from pbem.mail.read.quotations import squeezed
from pbem.mail.read.responses import Response, response_in
from pbem.mail.subjects import PLEDGE, PROPOSAL, code_in
from pbem.reports.hosting import exact_time


def _pledge_of(seal: Seal) -> Pledge | None:
    """The one that the step ran on, or abandoned."""
    if seal.dice.draw:
        return seal.dice.draw.pledge
    return seal.conduct.abandoned if seal.conduct else None


def _named_pledge(saved: Saved, signers: Sequence[Ed25519PublicKey]) -> str:
    """The code in its subject, which must be that of the signed pledge, if it still carries one."""
    topic, code = code_in(saved.letter.subject)
    if data := saved.files.get(PLEDGE_FILE):
        if not sshsig.signer_of(signers, data, saved.files.get(PLEDGE_FILE + SIGNATURE, b"")):
            raise Broken(saved.tag.step, str(saved.path), "holds a pledge that the game's key has not signed")
        pledge = decoded(data, Pledge, f"{PLEDGE_FILE} in {saved.path}")
        if (PLEDGE, pledge.code, pledge.step) != (topic, code, saved.tag.step):
            raise Broken(pledge.step, str(saved.path), "names another pledge or step than the one that it holds")
    return code if topic == PLEDGE else ""


def must_be_the_games_pledges(proof: Proof, mail: Sequence[Saved], signers: Sequence[Ed25519PublicKey]) -> None:
    """There is at most one pledge for a step, and it is the one that the step records."""
    first: dict[int, tuple[str, Saved]] = {}
    for saved in mail:
        if not (code := _named_pledge(saved, signers)):
            continue
        step = saved.tag.step
        other, earlier = first.setdefault(step, (code, saved))
        if other != code:
            raise Broken(
                step, str(saved.path), f"names pledge {code}, but {earlier.path} names {other} for the same step"
            )
        if not next(iter(proof.seals.values())).dice.terms:
            raise Broken(step, str(saved.path), f"names pledge {code}, but the game has the dice of an umpire")
        if step in proof.seals and ((pledge := _pledge_of(proof.seals[step])) is None or pledge.code != code):
            made = f"pledge {pledge.code}" if pledge else "none"
            raise Broken(step, str(saved.path), f"names pledge {code}, but the step was made with {made}")


def unproved_draws(seal: Seal, guest: str, mail: Sequence[Saved]) -> Iterator[str]:
    """What his `mail` leaves unproved about a step's dice. What it disproves is raised as `Broken`."""
    terms, draw, conduct = seal.dice.terms, seal.dice.draw, seal.conduct
    if terms and draw and guest in draw.pledge.guests:
        notices = _from_the_judge(mail, PLEDGE, draw.pledge.code)
        if not notices:
            yield f"the notice of pledge {draw.pledge.code} to {guest} is missing"
        elif draw.pledge.round:
            yield from _lateness(notices, terms, draw)
        for reply in (each for each in draw.replies if each.guest == guest):
            yield from _first_reply(seal.step, reply, _responses(mail, PLEDGE, draw.pledge.code))
    if conduct and conduct.consent and conduct.consent.reply.guest == guest:
        yield from _consent(seal.step, conduct.consent, mail)


def unagreed(seal: Seal) -> Iterator[str]:
    """No record can prove that somebody wrote nothing."""
    if seal.conduct and seal.conduct.absent:
        also = f", and abandoned pledge {seal.conduct.abandoned.code}" if seal.conduct.abandoned else ""
        yield f"the host acted without consent{also}, saying that {listing(seal.conduct.absent)} had missed a deadline"


def _from_the_judge(mail: Sequence[Saved], topic: str, code: str) -> list[Saved]:
    return [each for each in mail if each.is_the_judges and code_in(each.letter.subject) == (topic, code)]


def _responses(mail: Sequence[Saved], topic: str, code: str) -> list[tuple[Saved, Response]]:
    """His own, in the order written."""
    named = [each for each in mail if each.is_own and code_in(each.letter.subject) == (topic, code)]
    named.sort(key=lambda each: each.letter.date or 0)
    return [(each, response) for each in named if (response := response_in(each.letter)) and not response.is_empty]


def _lateness(notices: Sequence[Saved], terms: Terms, draw: Draw) -> Iterator[str]:
    assert terms.chain
    due, times = terms.chain.due(draw.pledge.round), [each.received for each in notices if each.received is not None]
    if not times:
        yield f"{notices[0].path} has no Received date, so it does not show when the notice came"
    elif min(times) >= due:
        yield f"its notice came on {exact_time(min(times))}, and its round was known from {exact_time(due)}"


def _is_the_one_used(response: Response, reply: Reply) -> bool:
    """The copy that he keeps may lack the Message-ID that his server gave the message."""
    return response.words == reply.words and response.message in ("", reply.message)


def _first_reply(step: int, used: Reply, responses: Sequence[tuple[Saved, Response]]) -> Iterator[str]:
    if not responses:
        yield f"the reply of {used.guest} that threw its dice is not among the mail"
        return
    first = responses[0][0]
    if not any(_is_the_one_used(each, used) for saved, each in responses if saved.letter.date == first.letter.date):
        raise Broken(step, str(first.path), f"is the first reply of {used.guest}, but another threw the dice")
    if used.message and not any(each.message == used.message for _, each in responses):
        yield f"{first.path} has no Message-ID, so the host may have chosen the one that threw the dice"


def _consent(step: int, consent: Consent, mail: Sequence[Saved]) -> Iterator[str]:
    proposal, used = consent.proposal, consent.reply
    for saved in _from_the_judge(mail, PROPOSAL, proposal.code):
        if squeezed([proposal.deed]) not in saved.text:
            raise Broken(step, str(saved.path), f'does not say that proposal {proposal.code} is "{proposal.deed}"')
    responses = _responses(mail, PROPOSAL, proposal.code)
    if not responses:
        yield f'the consent of {used.guest} to "{proposal.deed}" is not among the mail'
    elif not any(each.words and _is_the_one_used(each, used) for _, each in responses):
        why = f"is the answer of {used.guest} to proposal {proposal.code}, but the step records another as his consent"
        raise Broken(step, str(responses[0][0].path), why)
