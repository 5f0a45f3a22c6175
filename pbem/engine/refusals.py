"""Why an order cannot be carried out: a cause and its facts, from which the wording is made."""

from collections.abc import Callable
from enum import StrEnum
from typing import ParamSpec

from msgspec import Struct

Facts = dict[str, str | int]
P = ParamSpec("P")


class Fault(StrEnum):
    MALFORMED = "malformed"
    UNKNOWN = "unknown name"
    AMBIGUOUS = "ambiguous"
    ILLEGAL = "illegal"


class Cause(Struct, frozen=True):
    """Called with the facts that its templates name, it gives the refusal to raise."""

    id: str
    rule: str
    reason: str
    mend: str = ""
    firm: bool = False
    """No die and no other unit's move can lift it, so even a conditional order is refused for it."""
    fault: Fault = Fault.ILLEGAL

    def __call__(self, **facts: str | int) -> "Refusal":
        return Refusal(self, facts)


class Refusal(Exception):
    def __init__(self, cause: Cause, facts: Facts) -> None:
        super().__init__(cause.id)
        self.cause = cause
        self.facts = facts

    @property
    def reason(self) -> str:
        return self.cause.reason.format_map(self.facts)

    @property
    def mend(self) -> str:
        return self.cause.mend.format_map(self.facts)


def passes(test: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> bool:
    """Whether a test that raises a `Refusal` does not."""
    try:
        test(*args, **kwargs)
    except Refusal:
        return False
    return True


MALFORMED = Cause("malformed", "order-syntax", "{what}", "{hint}", fault=Fault.MALFORMED)
UNKNOWN_NAME = Cause("unknown-name", "order-names", "{what}", "{hint}", fault=Fault.UNKNOWN)
AMBIGUOUS = Cause("ambiguous", "order-names", "{what}", "{hint}", fault=Fault.AMBIGUOUS)
NOT_YOURS = Cause("not-yours", "order-names", "{unit} is not yours to command.", firm=True)
ABSENT = Cause("absent", "order-names", "{unit} {absence}.", firm=True)
WRAPPED = Cause(
    "wrapped",
    "order-wrapped",
    "Line {line} cannot be read, and may be the rest of this one.",
    "Keep each order on one line.",
    fault=Fault.MALFORMED,
)
WRAPPED_TEXT = Cause(
    "wrapped-text",
    "order-wrapped",
    "This may be the rest of the comment or dispatch above it, which breaks off at the margin.",
    "If it is an order, leave a blank line before it.",
    fault=Fault.MALFORMED,
)
NOT_AWAITED = Cause(
    "not-awaited", "order-turn", "It is not your move.", "Until it is, you can send standing orders and dispatches."
)
PHASE_PAST = Cause("phase-past", "order-turn", "The {phase} phase of this turn is over.")
PAUSE_TOO_SOON = Cause(
    "pause-too-soon", "order-pause", "Play already stands at the {now} phase.", "Name a later phase."
)
