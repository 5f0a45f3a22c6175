"""Addressing a message, and putting it in the outbox."""

from collections.abc import Sequence

from pbem.desk.correspondence import remember
from pbem.desk.office import Office
from pbem.engine.canonical import digest
from pbem.engine.prose import Part, Section
from pbem.engine.seats import UMPIRE
from pbem.judge.hosted.secrecy import is_hidden
from pbem.mail.read.quotations import Kind, squeezed
from pbem.mail.write.cover import covered
from pbem.mail.write.message import Envelope, Outgoing, message_bytes


def post(office: Office, name: str, outgoing: Outgoing) -> str:
    """Put a message in the outbox, and return its Message-ID, which is the same if it is written again."""
    account, seat = office.settings.account, outgoing.seat
    if seat == UMPIRE.name:
        to, number, thread = office.umpires_address, "u", []
    else:
        to, number, thread = (
            office.address(seat),
            str(list(office.players).index(seat)),
            office.journal.threads[seat].ids,
        )
        texts = [outgoing.text]
        if outgoing.has_secrets and not account.smtp and is_hidden(office.game, seat):
            texts.append((outgoing := covered(outgoing)).text)
        remember(office, seat, name, [(Kind.SENT, squeezed([text])) for text in texts])
    return _queue(office, name, outgoing, to, number, thread)


def post_elsewhere(office: Office, name: str, outgoing: Outgoing, address: str) -> None:
    """To an address that has no seat: an observer's, or one that has left the game."""
    _queue(office, name, outgoing, address, "f", [])


def _queue(office: Office, name: str, outgoing: Outgoing, to: str, number: str, thread: Sequence[str]) -> str:
    """`number` stands for the addressee in the Message-ID, by which a bounce is traced."""
    sender = office.settings.account.address
    unique = digest(ascii((name, to, outgoing.subject, outgoing.text)).encode())[:12]
    message_id = f"<pbem.{office.journal.token}.{number}.{unique}@{sender.partition('@')[2] or 'pbem.invalid'}>"
    office.post(name, message_bytes(outgoing, Envelope(sender, to, message_id, thread)))
    return message_id


def tell_umpire(office: Office, mark: str, topic: str, parts: Sequence[Part]) -> str:
    """Write to him, if he has an address. `mark` names the occasion. Returns the message's name either way."""
    name = f"{office.game.number:04}-umpire-{mark}.eml"
    if office.umpires_address:
        sections = [Section(f"{office.name}: {topic}", parts)]
        post(office, name, Outgoing.of(UMPIRE.name, f"[{office.name}] for the umpire: {topic}", sections))
    return name
