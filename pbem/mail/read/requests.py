"""What a player may write beside his orders: words that steer them, and questions."""

import re
from collections.abc import Sequence, Set
from itertools import groupby, takewhile

from msgspec import Struct

from pbem.judge.orders.submission import GO, WAIT
from pbem.mail.read.lines import Line, Zone
from pbem.notation.text import fold

CHECK, ADD, AWAY = "check", "add", "away"
_SIGNATURE_MARK = "--"
_REQUEST = re.compile(
    r"(go|wait|add|status|help|form|log|replay|scenario)|(check)(?: only| orders)?|(report)(?: (?:step )?([0-9]{1,6}))?"
    r"|(moves) (\S+)|(map)(?: around (\S+))?|(rules)(?: (\S+))?"
    r"|(away):? ((?:until|till|til|for|next|an?) .*|[0-9].*)"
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


def requests_around(lines: Sequence[Line], orders: Set[Line], settled: Set[Line], leading: bool = True) -> list[Line]:
    """His lines that count as requests: those that adjoin `orders`, and if `leading`, the first few above them all.

    A signature may hold any word, so a request counts nowhere else.
    """

    def is_own_request(line: Line) -> bool:
        return line.zone is Zone.OWN and line not in orders and is_request(line.text)

    runs = [list(run) for _, run in groupby((line for line in lines if line.text), key=is_own_request)]
    counted: list[Line] = []
    in_signature = follows_orders = False
    for run, following in zip(runs, [*runs[1:], []], strict=False):
        if not is_own_request(run[0]):
            own = [line for line in run if line.zone is Zone.OWN or line in orders]
            in_signature |= any(line.text == _SIGNATURE_MARK and line not in orders for line in own)
            leading = leading and not any(line in orders or line in settled for line in own)
            follows_orders = bool(own) and own[-1] in orders
            continue
        if following and following[0] in orders:
            counted += run
        elif not in_signature and (leading or follows_orders):
            counted += takewhile(lambda line: not line.text.endswith(":"), run)
        leading = False
    return [line for line in counted if line not in settled]
