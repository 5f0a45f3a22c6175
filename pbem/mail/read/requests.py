"""What a player may write beside his orders: words that steer them, and questions."""

import re

from msgspec import Struct

from pbem.judge.orders.submission import TIMING
from pbem.notation.text import fold

GO, WAIT = TIMING
CHECK, ADD = "check", "add"
_REQUEST = re.compile(
    r"(go|wait|add|report|status|help|form)|(check)(?: only| orders)?"
    r"|(moves) (\S+)|(map)(?: around (\S+))?|(rules)(?: (\S+))?"
)


class Request(Struct, frozen=True):
    word: str
    about: str = ""

    @property
    def is_question(self) -> bool:
        return self.word not in (GO, WAIT, CHECK, ADD)


def request_in(text: str) -> Request | None:
    match = _REQUEST.fullmatch(fold(text[:100]).rstrip(".!?: "))
    return Request(*filter(None, match.groups())) if match else None


def is_request(text: str) -> bool:
    return request_in(text) is not None
