"""Sending the outbox. A message leaves the queue only once the server has taken it, or refused it for good."""

from pbem.desk.hosted.notices import carry_notice, is_notice
from pbem.desk.office import Office
from pbem.desk.outgoing.audience import OBSERVER
from pbem.engine.canonical import digest
from pbem.engine.seats import UMPIRE
from pbem.errors import PbemError
from pbem.mail.transport.outbox import REFUSED, SENT, Queued
from pbem.mail.transport.smtp import Carrier


def send_outbox(office: Office, carrier: Carrier) -> None:
    """Needs the lock. A crash just as the server takes a message sends it twice, under one Message-ID."""
    tried: set[str] = set()
    failures = []
    while fresh := [each for each in office.outbox.queued() if each.path.name not in tried]:  # a refusal adds one
        tried.update(each.path.name for each in fresh)
        failures += [why for message in fresh if (why := _send(office, carrier, message))]
    unread = (path.name for path in office.outbox.paths() if path.name not in tried)
    failures += [f"{name} stays queued, since it cannot be read. Is it open in another program?" for name in unread]
    if failures:
        raise PbemError(f"Some mail in {office.outbox.folder} was not sent:", failures)


def _send(office: Office, carrier: Carrier, message: Queued) -> str:
    """Why it was not sent; empty if it was."""
    name, seat, to = message.path.name, message.seat, message.header("To")
    registered = {each: office.address(each) for each in office.players} | {UMPIRE.name: office.umpires_address}
    if seat == OBSERVER and to not in office.settings.account.observers:
        office.outbox.withdraw(name)
        return ""
    if not to or (seat != OBSERVER and to not in (registered.get(seat), office.journal.farewells.get(name))):
        return f"{name} is not addressed to a player of this game. Delete it."
    if office.outbox.was_sent(message):
        office.outbox.withdraw(name)
        return ""
    if carrier.failed:
        return f"{name} stays queued, since {carrier.server} has failed."
    refused = carry_notice(office, carrier, name) if is_notice(office, name) else carrier.carry(message)
    if not refused:
        office.outbox.file_under(SENT, message.path)
        office.news.append(f"Sent {name} to {to}.")
        return ""
    if not refused.for_good:
        return f"{name}, for {to}, stays queued: {refused.reason}"
    _give_up(office, message, refused.reason)
    return f"{name}, for {to}, is refused for good: {refused.reason}"


def _give_up(office: Office, message: Queued, reason: str) -> None:
    from pbem.desk.outgoing.bounces import note_bounce

    name, advice = message.path.name, f"To try again, move {REFUSED}/{message.path.name} back into outbox/."
    if message.seat not in (*office.players, UMPIRE.name):
        office.notice(f"Mail to {message.seat} at {message.header('To')} was refused: {reason}. {advice}")
        office.save()
    elif message.seat == UMPIRE.name:
        office.journal.turn.posted.pop(name, None)  # he has not heard of it, so it starts no clock
        office.notice(f"Mail to the umpire at {office.umpires_address} was refused: {reason}. {advice}")
        office.save()
    else:
        note_bounce(office, message.seat, digest(message.data)[:8], reason, advice)
    office.outbox.file_under(REFUSED, message.path)
