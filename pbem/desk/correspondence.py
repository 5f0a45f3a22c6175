"""The text of a commander's latest mail, in and out, by which a quotation is known."""

from collections.abc import Iterable, Sequence
from urllib.parse import quote

import msgspec
from msgspec import Struct

from pbem import limits
from pbem.desk.journal import keep_private, mail_folder
from pbem.desk.office import Office
from pbem.mail.read.quotations import Kind, Memory, squeezed


class _Entry(Struct, frozen=True):
    mark: str
    """Names the message, so that acting on one again after a crash does not find it known."""
    kind: Kind
    step: int
    text: str


def _name(commander: str) -> str:
    return f"texts/{quote(commander)}.json"


def _entries(office: Office, commander: str) -> list[_Entry]:
    try:
        return msgspec.json.decode((mail_folder(office.root) / _name(commander)).read_bytes(), type=list[_Entry])
    except (FileNotFoundError, msgspec.DecodeError):
        return []


def remember(office: Office, commander: str, mark: str, texts: Iterable[tuple[Kind, str]]) -> None:
    """The texts are `squeezed`. Needs the lock."""
    longest, step = limits.REMEMBERED_TEXT // 4, office.game.number
    entries = [entry for entry in _entries(office, commander) if entry.mark != mark]
    entries += [_Entry(mark, kind, step, text[:longest]) for kind, text in texts]
    while sum(len(entry.text) for entry in entries) > limits.REMEMBERED_TEXT:
        del entries[0]
    keep_private(office.root, _name(commander), msgspec.json.encode(entries))


def memory_of(office: Office, commanders: Sequence[str], first_step: int, mark: str) -> Memory:
    """What they were sent, and what they have written since a step; but nothing that came of the message `mark`."""
    game, texts = office.game, list[tuple[Kind, str]]()
    for name in commanders:
        texts.append((Kind.SENT, squeezed([game.report(game.view(name))])))
        if pending := office.pending().get(name):
            handed_in = (each.block.text for each in pending.versions if mark not in each.mark)
            texts += [(Kind.RECEIVED, squeezed([text])) for text in handed_in]
        for entry in _entries(office, name):
            if mark not in entry.mark and (entry.kind is Kind.SENT or entry.step >= first_step):
                texts.append((entry.kind, entry.text))
    return Memory.of(texts)
