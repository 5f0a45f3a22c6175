"""A line of a message, with what its layout shows about who wrote it."""

import re
from enum import Enum, auto

from msgspec import Struct

NARROWEST_MARGIN = 60
"""No common mail program wraps a line sooner."""
_STROKED = re.compile(".[\u0335\u0336]")
"""A character with a stroke laid over it, which is how plain text is struck out."""


class Zone(Enum):
    """Who wrote a line, as far as its place shows."""

    OWN = auto()
    """Typed for this message."""
    HEADING = auto()
    """Such as "On Monday, Jo wrote:"."""
    QUOTED = auto()
    """Below a heading."""
    PASTED = auto()
    """Known text behind marks, with no heading above it."""
    JUDGE = auto()
    """Between the first and the last line of a message from the judge."""


class Line(Struct, eq=False):
    text: str
    marked: bool = False
    """It stood behind `>`, or in a blockquote."""
    forwarded: bool = False
    """It is of a message that was attached."""
    indented: bool = False
    width: int = 0
    """Its length as it travelled, if a mail program may have broken it there; 0 if its end was surely typed."""
    flows: bool = False
    """Its mail program says that it goes on in the next line."""
    struck: str = ""
    """The words that were struck out of it."""
    zone: Zone = Zone.OWN

    def __post_init__(self) -> None:
        if stroked := _STROKED.findall(self.text):
            self.struck += "".join(each[0] for each in stroked)
            self.text = " ".join(_STROKED.sub("", self.text).split())
