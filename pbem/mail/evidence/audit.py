"""All that saved mail adds to the proof of a game."""

from collections.abc import Sequence

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from msgspec import Struct

from pbem.engine.prose import counted
from pbem.errors import PbemError
from pbem.judge.proof.sent_views import Witness, attached
from pbem.judge.proof.verifier import Proof
from pbem.ledger.records import VIEW
from pbem.mail.evidence.orders import OrdersAudit
from pbem.mail.evidence.pledges import must_be_the_games_pledges, unagreed, unproved_draws
from pbem.mail.evidence.saved import Saved
from pbem.notation.text import fold


def about(game: str, mail: Sequence[Saved]) -> list[Saved]:
    own = [each for each in mail if each.tag.game == fold(game)]
    if not own:
        raise PbemError(f"None of the saved messages is about {game}.")
    return own


def views_in(mail: Sequence[Saved]) -> list[Witness]:
    return [attached(each.path, each.files) for each in mail if VIEW in each.files]


class Findings(Struct, frozen=True):
    unproved: list[str] = []
    """By step."""
    remarks: list[str] = []


def findings(proof: Proof, mail: Sequence[Saved], signers: Sequence[Ed25519PublicKey], is_all: bool) -> Findings:
    """What the mail disproves is raised as `Broken`. If it `is_all` that he has, he sent no orders but those in it."""
    must_be_the_games_pledges(proof, mail, signers)
    seals = list(proof.seals.values())
    if not seals[0].dice.terms:
        return Findings()
    guests = {name: None for seal in seals if seal.dice.terms for name in seal.dice.terms.guests}
    boxes = {name: own for name in guests if (own := [each for each in mail if each.tag.commander == fold(name)])}
    found, remarks = [(seal.step, why) for seal in seals for why in unagreed(seal)], []
    for name, own in (boxes or {name: [] for name in guests}).items():
        found += [(seal.step, why) for seal in seals for why in unproved_draws(seal, name, own)]
        orders = OrdersAudit(proof, name, own)
        doubts = orders.unproved()
        if is_all or orders.has_orders:
            found += doubts
        elif doubts:
            remarks.append(f"The orders that ran for {name} are not checked, since no message with any is named.")
    found += [
        (step, "its view is not given") for step in range(min(proof.seals), max(proof.seals)) if step not in proof.seals
    ]
    if strays := [str(each.path) for each in mail if not (each.is_the_judges or each.is_own)]:
        remarks.append(
            f"{counted(len(strays), 'message')}, such as {strays[0]}, came by mail and not from the judge, and cannot "
            'count as yours. If you did send them, put them in a subfolder named "sent".'
        )
    return Findings([f"Step {step}: {why}." for step, why in sorted(found)], remarks)
