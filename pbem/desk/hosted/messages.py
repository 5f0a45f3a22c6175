"""What a guest is told of a pledge and of a proposal."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.desk.office import Office
from pbem.engine.canonical import encode
from pbem.engine.hosting import Pledge
from pbem.engine.prose import Part, Passage, Section
from pbem.judge.hosted.memos import Proposed
from pbem.judge.hosted.pledges import PLEDGE_FILE
from pbem.judge.interventions import rehearse
from pbem.ledger import sshsig
from pbem.ledger.records import SIGNATURE
from pbem.mail.subjects import PLEDGE, PROPOSAL, asking_subject
from pbem.mail.write.message import Outgoing
from pbem.reports.happenings import happenings
from pbem.reports.hosting import exact_time


def notice_message(office: Office, guest: str, pledge: Pledge, preface: Sequence[Part]) -> Outgoing:
    game, view = office.game, office.game.view(guest)
    terms = game.terms
    assert terms
    parts: list[Part] = [*preface, f"The orders for step {pledge.step} are in, and can no longer be changed."]
    if terms.chain and pledge.round:
        due = terms.chain.due(pledge.round)
        parts += [
            f"Its dice will follow from this pledge and round {pledge.round} of the drand beacon, which nobody can "
            f"know before {exact_time(due)}. The report follows soon after. You need not answer.",
            "This notice is proof only if it reached you before that time. If it came later, the host may have known "
            "the dice when he sent it.",
        ]
    else:
        parts += [
            'To throw the dice, press Reply, leave the subject as it is, and write "roll" with a few words that the '
            "host could not guess. Nothing else is needed. The step waits for you.",
            "Only your first reply counts. If you have sent one and are asked again, do not trust the host's word "
            "that it was lost: he may have seen its dice.",
        ]
    parts.append(f"The report must name pledge {pledge.code}. Keep this message, and any reply that you send.")
    sections = [Section(f"{game.name}: pledge for step {pledge.step}", parts)]
    outgoing = Outgoing.of(guest, asking_subject(view, PLEDGE, pledge.code), sections, view.seal.key)
    files = {PLEDGE_FILE: encode(pledge), PLEDGE_FILE + SIGNATURE: sshsig.sign(game.signing_key(), encode(pledge))}
    return replace(outgoing, attachments=files, has_secrets=False)


def proposal_message(office: Office, guest: str, proposed: Proposed) -> Outgoing:
    """It shows what the act would do as he would be told of it, which may be a secret of his."""
    game, view, proposal = office.game, office.game.view(guest), proposed.proposal
    shown = list(filter(None, (event.shown_to(view.reader) for event in rehearse(game, proposed.act))))
    asking: list[Part] = [
        Passage("The host proposes:", quoted=proposal.deed),
        Passage("His reason:", quoted=proposal.reason),
    ]
    if proposed.player is not None:
        asking.append(Passage("The seat would go to:", quoted=proposed.player or "nobody"))
    if proposed.pledged:
        asking.append("That would abandon the open pledge. The host may have seen its dice.")
    asking.append(
        'If you consent, press Reply, leave the subject as it is, and write "agree" on a line of its own. It is then '
        "done at once. If not, do nothing: the game goes on, and the proposal lapses at the next pledge or step."
    )
    sections = [
        Section(f"{game.name}: the host asks for your consent", asking),
        Section("Your report would say", list(happenings(replace(view, events=shown), game.rules.narrator(view)))),
    ]
    outgoing = Outgoing.of(guest, asking_subject(view, PROPOSAL, proposal.code), sections, view.seal.key)
    return replace(outgoing, cover=sections[:1])
