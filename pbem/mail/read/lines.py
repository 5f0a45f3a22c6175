"""A line of a message, with what its layout shows about who wrote it."""

from enum import Enum, auto

from msgspec import Struct


class Zone(Enum):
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
