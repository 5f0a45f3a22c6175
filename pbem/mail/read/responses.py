"""A guest's answer to a pledge or a proposal. The judge and the guest's own `verify` read it alike."""

import re
from itertools import takewhile

from msgspec import Struct

from pbem import limits
from pbem.engine.canonical import digest
from pbem.engine.hosting import Reply
from pbem.mail.read.letter import Letter
from pbem.mail.read.lines import Line, Zone
from pbem.mail.read.machines import Machine
from pbem.mail.read.quotations import Memory, mark_zones
from pbem.mail.subjects import OPENING_LINE, PLEDGE, code_in, tag_in

_ROLL = re.compile(r"""["\u201c']?roll\b["\u201d']?[ :,.!]*(.*)""")
_AGREE = re.compile(r"""["\u201c']?(?:(?:yes|ok)[,.!]? )?(?:i )?agreed?[.!"\u201d']*""")


class Response(Struct, frozen=True):
    topic: str
    """`PLEDGE` or `PROPOSAL`."""
    code: str
    message: str
    """The SHA-256 of its Message-ID; empty if it has none."""
    words: str
    """Those after "roll"; or the line that agrees, and nothing if none does."""

    def reply_of(self, guest: str) -> Reply:
        return Reply(guest=guest, message=self.message, words=self.words)

    @property
    def is_empty(self) -> bool:
        """It holds nothing that the host could not have foreseen."""
        return not (self.message or self.words)


def is_from_the_judge(letter: Letter) -> bool:
    """One that was sent by hand may have lost the judge's headers, but not his first line."""
    first = next((line for line in letter.body if line.text), None)
    return letter.machine is Machine.JUDGE or bool(first and first.text == OPENING_LINE and not first.marked)


def _own_lines(letter: Letter, key: str) -> list[str]:
    """What he typed above any signature, case-folded."""
    lines = [Line(each.text, marked=each.marked) for each in letter.body or letter.plain_form]
    mark_zones(lines, key, Memory())
    own = (line.text.casefold() for line in lines if line.zone is Zone.OWN and not line.marked)
    return list(takewhile(lambda text: text != "--", own))


def response_in(letter: Letter) -> Response | None:
    """None unless it is a person's, can be read, and has a subject with a key that names a pledge or a proposal."""
    tag, (topic, code) = tag_in(letter.subject), code_in(letter.subject)
    if not (tag and tag.key and topic and letter.may_be_a_persons) or letter.refusal or is_from_the_judge(letter):
        return None
    pattern = _ROLL if topic == PLEDGE else _AGREE
    match = next(filter(None, map(pattern.fullmatch, _own_lines(letter, tag.key))), None)
    if letter.machine and not match:  # only the word tells a relayed person from a machine
        return None
    words = (match[1] if topic == PLEDGE else match[0]) if match else ""
    message = digest(letter.message_id.encode()) if letter.message_id else ""
    return Response(topic, code, message, words[: limits.REPLY_WORDS].strip())
