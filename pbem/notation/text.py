"""Bytes to text, and text to the form in which words are compared."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from pbem.errors import PbemError

_ENCODINGS = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252")
_ASCII = re.compile(r"[\t\n\r -~]+")
_NOT_TEXT = {
    b"PK\x03\x04": "a zip or word-processor file",
    b"\xd0\xcf\x11\xe0": "a Word, Excel or Outlook file",
    b"{\\rtf": "a rich-text (RTF) file",
    b"%PDF": "a PDF file",
    b"\x78\x9f\x3e\x22": "in Outlook's own rich text",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}
_LINE_END = re.compile("(?<!\r)\r+\n|[\r\x0b\x0c\x85\u2028\u2029]")
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,30}m")
_SHORT = 200
"""Normalising a run of accents takes the square of its length, so a long text is done in pieces of this size."""
_DASHES = dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-")
_QUOTES = dict.fromkeys([*range(0x2018, 0x2020), *map(ord, "\"'`\xab\xb4\xbb"), 0x2BC, 0x2039, 0x203A])
_PLAIN: dict[int, str | None] = {**_DASHES, **_QUOTES, 0x2044: "/", 0x2215: "/"}


def _plainly_utf8(data: bytes) -> str:
    """The bytes as UTF-8, if so much of them is ASCII that no other reading could be plainer; otherwise empty.

    Nearly every file is like that, and is spared the import of a library.
    """
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return ""
    return text if "\0" not in text and 4 * len(_ASCII.sub("", text)) < len(data) else ""


def text_in(data: bytes, declared: str = "") -> str | None:
    """The bytes as text; None if they are text in none of the usual encodings, nor in the `declared` one."""
    if not declared and (text := _plainly_utf8(data)):
        return text.replace("\ufeff", "")
    from charset_normalizer import from_bytes

    candidates = [declared, *_ENCODINGS] if declared else list(_ENCODINGS)
    readings = from_bytes(
        data, cp_isolation=candidates, threshold=math.inf, language_threshold=math.inf, preemptive_behaviour=False
    )
    # The library's own `best()` judges by language, and takes sound UTF-8 with an emoji or arrows for something else.
    plainest = min(
        readings,
        key=lambda reading: (declared not in reading.could_be_from_charset, len(_ASCII.sub("", str(reading)))),
        default=None,
    )
    return None if plainest is None else str(plainest).replace("\ufeff", "")


def decode(data: bytes, source: str, declared: str = "") -> str:
    """A file that a person saved, with any line endings, as text with line feeds."""
    for magic, kind in _NOT_TEXT.items():
        if data.startswith(magic):
            raise PbemError(f"{source} is {kind}. Save it as plain text.")
    text, no_text = text_in(data, declared), f"{source} is damaged, or is not a text file"
    if text is None:
        raise PbemError(f"{no_text}. Save it as plain text.")
    text = text.rstrip("\0\x1a")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise PbemError(f"{no_text}: line {line} holds a NUL character. Save it as plain text.")
    return _LINE_END.sub("\n", text)


def uncoloured(text: str) -> str:
    """The text without the colour codes that it has if it was saved from a terminal."""
    return _COLOUR.sub("", text)


def printable(text: str) -> str:
    """One line with single spaces, and nothing that a terminal would obey or hide."""
    if not text.isprintable():
        text = "".join(c for c in text if c.isspace() or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    return " ".join(text.split())


def plain(text: str) -> str:
    """The text with typographic dashes and digits in their keyboard forms, and without quotation marks."""
    text = text.translate(_PLAIN)
    if text.isascii():
        return text
    pieces = (unicodedata.normalize("NFKC", text[start : start + _SHORT]) for start in range(0, len(text), _SHORT))
    return "".join(pieces).translate(_PLAIN)


def fold(word: str) -> str:
    """The spelling in which letter case, accents and typography make no difference."""
    if len(word) <= _SHORT:
        return _fold(word)
    return "".join(_fold(word[start : start + _SHORT]) for start in range(0, len(word), _SHORT))


@lru_cache(maxsize=20_000)
def _fold(word: str) -> str:
    if word.isascii():
        return word.translate(_PLAIN).lower()
    letters = unicodedata.normalize("NFKD", plain(word).casefold())
    return "".join(c for c in letters if not unicodedata.combining(c))


def unaccented(text: str) -> str:
    """The text without the accents of its Latin letters, which `fold` ignores and some shells garble."""
    bare = (unicodedata.normalize("NFD", letter)[0] for letter in text)
    return "".join(base if base.isascii() else letter for base, letter in zip(bare, text, strict=True))


def suggestion(word: str, known: Iterable[str]) -> str:
    """A question that names the nearest known words, or nothing if none is near."""
    from difflib import get_close_matches

    spellings = {fold(name): name for name in known}
    near = get_close_matches(fold(word[:60]), spellings, n=3, cutoff=0.6)
    return f"Did you mean {' or '.join(spellings[name] for name in near)}?" if near else ""
