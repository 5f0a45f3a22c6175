"""A player's saved messages: those that the judge sent him, and his own."""

import re
from collections.abc import Sequence
from email.message import Message
from itertools import starmap
from pathlib import Path

from msgspec import Struct

from pbem import limits
from pbem.engine.prose import listing
from pbem.errors import PbemError
from pbem.judge.files import is_mail_name, read_file
from pbem.judge.hosted.pledges import PLEDGE_FILE
from pbem.ledger.litter import is_litter
from pbem.ledger.records import SIGNATURE, VIEW
from pbem.ledger.store import SIGNERS
from pbem.mail.read.claims import claims_in
from pbem.mail.read.letter import Letter, as_it_travelled, read_letter
from pbem.mail.read.mime import attachments_of, head_of, header_of, moment_in, parsed, payload_of
from pbem.mail.read.quotations import squeezed
from pbem.mail.read.responses import is_from_the_judge
from pbem.mail.subjects import Tag
from pbem.notation.text import text_in

_SENT = re.compile(r"(?i)(?<![a-z])sent(?![a-z])")
_KEPT = (VIEW, VIEW + SIGNATURE, PLEDGE_FILE, PLEDGE_FILE + SIGNATURE, SIGNERS)


class Saved(Struct, frozen=True):
    path: Path
    letter: Letter
    tag: Tag
    """The game, commander and step that it is about."""
    is_the_judges: bool
    received: float | None
    """When his own server took it in."""
    files: dict[str, bytes]
    text: str
    """Of one of the judge's: its plain text, `squeezed`."""
    is_own: bool = False
    """He sent it. The host can mail him a message that looks like his own, but not without its being received."""


def _files_at(path: Path) -> list[tuple[Path, bool]]:
    """The messages there, in subfolders too, each with whether he has filed it as sent."""
    top = path.resolve() if path.is_dir() else path.resolve().parent
    inside = (each for each in path.rglob("*") if is_mail_name(each.name) and not is_litter(each.as_posix()))
    files = sorted(inside) if path.is_dir() else [path]
    folders = ((top.name, *each.parent.relative_to(path if path.is_dir() else path.parent).parts) for each in files)
    return [(file, any(map(_SENT.search, names))) for file, names in zip(files, folders, strict=True)]


def _was_received(head: Message, is_filed_as_sent: bool) -> bool:
    """Some providers put a Received line on the copy of what he sends, so there only his filing can tell."""
    return "delivered-to" in head or ("received" in head and not is_filed_as_sent)


def _received(message: Message) -> float | None:
    """Only the topmost Received line is surely his own server's. Its date follows the last ";" (RFC 5322, 3.6.7)."""
    return moment_in(header_of(message, "received").rpartition(";")[2])


def _saved(path: Path, is_filed_as_sent: bool) -> Saved | None:
    data = as_it_travelled(read_file(path))
    letter = read_letter(data)
    if letter.refusal:
        raise PbemError(f"{path} cannot be read. {letter.refusal}", ["If the judge refused it too, leave it out."])
    tags, is_the_judges = claims_in(letter).every, is_from_the_judge(letter)
    if not (tags and (is_the_judges or letter.may_be_a_persons)):
        return None
    if not is_the_judges:
        return Saved(path, letter, tags[0], False, None, {}, "", not _was_received(head_of(data), is_filed_as_sent))
    try:
        message = parsed(data)
        files = attachments_of(message, _KEPT)
        texts = [text_in(payload_of(part)) or "" for part in message.walk() if part.get_content_type() == "text/plain"]
    except Exception as error:  # as in `read_letter`
        raise PbemError(f"{path} is damaged, and cannot be read ({type(error).__name__}).") from None
    return Saved(path, letter, tags[0], True, _received(message), files, squeezed(texts))


def read_saved(paths: Sequence[Path]) -> list[Saved]:
    """From files and folders. Messages that are about no game, and those of machines, are passed over."""
    files = [file for path in paths for file in _files_at(path)]
    if len(files) > limits.SAVED_MESSAGES:
        raise PbemError(f"The saved mail is over the limit of {limits.SAVED_MESSAGES:,} messages.")
    if not (mail := list(filter(None, starmap(_saved, files)))):
        raise PbemError(f"No message of a game is in {listing(map(str, paths[:3]), 'or')}. Save each as an .eml file.")
    return mail
