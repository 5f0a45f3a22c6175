"""Acting on a guest's answer to a pledge or a proposal."""

from msgspec import Struct

from pbem.desk.hosted.draws import awaited_replies
from pbem.desk.office import Office
from pbem.desk.outgoing.upkeep import catch_up
from pbem.engine.hosting import Source
from pbem.judge.hosted import pledges
from pbem.judge.hosted.proposals import asked_about, carry_out, open_proposals
from pbem.mail.read.responses import Response
from pbem.mail.subjects import PLEDGE


class Effect(Struct, frozen=True):
    note: str
    """For the host, in public facts."""
    answer: str = ""
    """For the guest, if his message has changed nothing. Otherwise the report is his answer."""


def act_on_response(office: Office, guest: str, response: Response, has_key: bool) -> Effect:
    """`has_key` if the key in its subject is his, and in force."""
    act = _take_reply if response.topic == PLEDGE else _take_consent
    if effect := has_key and act(office, guest, response):
        return effect
    if response.topic == PLEDGE and has_key and guest in office.guests and not pledges.is_closed(office.game):
        office.notice(
            f"{guest} has answered pledge {response.code}, which this folder does not hold. If it was restored from a "
            'backup, hand the notice of that pledge to "pbem submit".'
        )
    closed = f"The {response.topic} {response.code} is not open: it has been carried out, or has lapsed."
    return Effect(f"It answers a {response.topic} that is not open.", f"{closed} Your message changes nothing.")


def _take_reply(office: Office, guest: str, response: Response) -> Effect | None:
    pledged, reply = pledges.open_pledge(office.game), response.reply_of(guest)
    if not (pledged and pledged.pledge.code == response.code and guest in pledged.pledge.guests):
        return None
    if pledged.pledge.source is Source.BEACON:
        return Effect("That pledge needs no reply.", "This pledge needs no reply: its dice come from the beacon.")
    if response.is_empty:
        why = 'Your reply has no Message-ID, so it needs words. Answer the notice again, with "roll" and a few words.'
        return Effect(f"The reply of {guest} has no Message-ID and no words, and is not taken.", why)
    if pledged.replies.setdefault(guest, reply) != reply:
        return Effect(f"{guest} has replied before.", "Your first reply to this pledge has come, and only that counts.")
    pledges.keep(office.game, pledged)
    return Effect(f"The reply of {guest} to pledge {response.code} is taken.")


def _take_consent(office: Office, guest: str, response: Response) -> Effect | None:
    game = office.game
    proposed = next((each for each in open_proposals(game) if each.proposal.code == response.code), None)
    if not (proposed and guest in asked_about(game, proposed.act)):
        return None
    if not response.words:
        office.notice(note := f"{guest} has answered proposal {response.code}, and has not agreed to it.")
        return Effect(
            note, 'You have not agreed, and nothing is done. To agree, answer the proposal with "agree" alone.'
        )
    carry_out(game, proposed, response.reply_of(guest))
    office.read_settings()
    catch_up(office)
    return Effect(f"{guest} agrees to proposal {response.code}. Step {game.number} is written and signed.")


def awaited_answers(office: Office, guest: str) -> list[str]:
    """For a guest who writes about something else, or to the wrong message."""
    pledged, how = pledges.pledged_orders(office.game), "reply to the message whose subject names it"
    lines = [
        f'Proposal {each.proposal.code} is open. To consent, {how}, with "agree".'
        for each in open_proposals(office.game)
        if guest in asked_about(office.game, each.act)
    ]
    if pledged and guest in awaited_replies(pledged):
        lines.append(f'The step waits for your answer to pledge {pledged.pledge.code}: {how}, with "roll".')
    return lines
