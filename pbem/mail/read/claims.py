"""The seats and keys that a message names. They are found cheaply, before anything costly is done with it."""

from msgspec import Struct

from pbem.mail.read.letter import Letter
from pbem.mail.subjects import FIRST_LINE, Tag, first_line_in, tag_in

_MOST = 100


class Claims(Struct, frozen=True):
    subject: Tag | None
    """Of the message, or else of one that it forwards."""
    written: list[Tag]
    """The first lines of blocks that are not plainly quoted."""
    quoted: list[Tag]

    @property
    def every(self) -> list[Tag]:
        return [*filter(None, [self.subject]), *self.written, *self.quoted]


def claims_in(letter: Letter) -> Claims:
    written: dict[Tag, None] = {}
    quoted: dict[Tag, None] = {}
    for lines in letter.texts:
        is_judges = False
        for line in lines:
            is_judges = is_judges or (FIRST_LINE in line.text and not line.marked)
            if len(written) + len(quoted) < _MOST and (tag := first_line_in(line.text)[0]):
                (quoted if line.marked or is_judges else written)[tag] = None
    subjects = map(tag_in, (letter.subject, *letter.forwarded_subjects))
    return Claims(next(filter(None, subjects), None), list(written), list(quoted))
