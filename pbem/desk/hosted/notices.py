"""Getting pledges and proposals to the guests. Their mail is derived from what is on disk, so no crash loses it."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from pbem import clock
from pbem.desk.office import Office
from pbem.engine.hosting import Source
from pbem.judge.hosted import pledges
from pbem.judge.hosted.memos import Pledged
from pbem.judge.hosted.proposals import asked_about, open_proposals
from pbem.mail.transport.outbox import Queued, notice_name

if TYPE_CHECKING:
    from pbem.mail.transport.smtp import Carrier, Refused


def write_notices(office: Office) -> None:
    pledged, turn = pledges.pledged_orders(office.game), office.journal.turn
    if not pledged:
        return
    pledge = pledged.pledge
    if turn.pledge != pledge.code:
        _begin_wait(office, pledged)
    for guest in filter(office.address, pledge.guests):
        if (name := notice_name(turn.step, guest)) not in turn.posted:
            from pbem.desk.hosted.messages import notice_message
            from pbem.desk.outgoing.post import post
            from pbem.desk.outgoing.wording import time_to_reply

            preface = time_to_reply(office.timetable, guest, clock.now()) if guest in turn.awaited else []
            office.outbox.forget_refusal(name)
            post(office, name, notice_message(office, guest, pledge, preface))
            office.watch(name)
            office.tell_deadline(guest)
            office.save()


def _begin_wait(office: Office, pledged: Pledged) -> None:
    """The wait for orders is over, and the clocks start afresh for the replies."""
    turn, pledge = office.journal.turn, pledged.pledge
    for reminder in turn.reminders.values():
        office.outbox.withdraw(reminder)
    for guest in pledge.guests:
        turn.posted.pop(notice_name(turn.step, guest), None)
    awaited = pledge.guests if pledge.source is Source.REPLY else []
    turn.pledge, turn.opened, turn.awaited = pledge.code, clock.now(), awaited
    if office.timetable.is_held:  # the host has gone on in spite of a protest
        turn.holdups[-1].end = clock.now()
    turn.extension, turn.reminders, turn.holds, turn.bounced, turn.told = 0, {}, {}, {}, {}


def has_left(office: Office, guest: str) -> bool:
    """Whether his notice is on its way to him."""
    name = notice_name(office.game.number, guest)
    return name in office.journal.turn.posted and not (office.outbox.has(name) or office.outbox.was_refused(name))


def is_notice(office: Office, name: str) -> bool:
    return bool(office.journal.turn.pledge) and name in (
        notice_name(office.game.number, each) for each in office.players
    )


def carry_notice(office: Office, carrier: "Carrier", name: str) -> "Refused | None":
    """Send a notice. It counts as offered before the server sees it, and until the server has plainly refused it."""
    carrier.connect()
    game, pledged = office.game, pledges.open_pledge(office.game)
    assert pledged
    pledged.offered |= any(has_left(office, guest) for guest in pledged.pledge.guests)  # as by hand
    if pledged.pledge.round and (later := pledges.with_later_round(game, pledged)) is not pledged:
        pledges.keep(game, pledged := later)
        office.news.append(f"The pledge had not gone out in time, and is made afresh, as {later.pledge.code}.")
    write_notices(office)
    pledges.keep(game, replace(pledged, offered=True))
    path = office.outbox.folder / name
    refused = carrier.carry(Queued(path, path.read_bytes()))
    if refused and not refused.may_be_taken:
        pledges.keep(game, pledged)
    return refused


def write_proposals(office: Office) -> None:
    turn = office.journal.turn
    for proposed in open_proposals(office.game):
        for guest in filter(office.address, asked_about(office.game, proposed.act)):
            if (name := f"{turn.step:04}-{guest}-proposal-{proposed.proposal.code[:9]}.eml") not in turn.proposals:
                from pbem.desk.hosted.messages import proposal_message
                from pbem.desk.outgoing.post import post

                post(office, name, proposal_message(office, guest, proposed))
                turn.proposals.append(name)
                office.save()
