"""An HTML body as the lines that its writer saw, with `>` before those in a blockquote."""

import re
from collections import Counter
from html.parser import HTMLParser

from pbem import limits
from pbem.errors import PbemError

_BLOCKS = re.compile(r"p|div|li|ul|ol|dl|dt|dd|tr|table|h[1-6r]|pre|blockquote|section|header|footer|main|summary")
_UNSEEN = ("style", "script", "title")
_NESTING = ("div", "blockquote", "table", "ul", "ol", "span", "font", "b", "i")
"""Of those that must be closed, the ones that mail programs put within one another."""
_PICTURE = re.compile(r"(?<=[\"'])data:image/[\w+.-]{1,20};base64,[\w+/=\s]*")
_SHORT_REST = 2_000


def _over(limit: str) -> PbemError:
    return PbemError(f"The message's HTML is over the limit of {limit}.")


class _Lines(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._pieces: list[str] = []
        self._depth = Counter[str]()
        """How many elements of each kind are open."""
        self._keeper: tuple[str, int] | None = None
        """The kind and depth of the element that keeps line ends, if one is open."""

    def end_line(self, even_if_blank: bool = False) -> None:
        text = " ".join("".join(self._pieces).split())
        if text or even_if_blank:
            self.lines.append("> " * bool(self._depth["blockquote"]) + text)
        self._pieces = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "br" or _BLOCKS.fullmatch(tag):
            self.end_line(even_if_blank=tag == "br")
        elif tag in ("td", "th"):
            self._pieces.append(" ")
        self._depth[tag] += 1
        if tag in _NESTING and sum(self._depth[each] for each in _NESTING) > limits.HTML_DEPTH:
            raise _over(f"{limits.HTML_DEPTH} elements within one another")
        keeps = tag in ("pre", "textarea") or re.search(r"white-space:\s*pre", dict(attrs).get("style") or "")
        if keeps and not self._keeper and tag not in ("br", "hr", "img"):
            self._keeper = (tag, self._depth[tag])

    def handle_endtag(self, tag: str) -> None:
        if _BLOCKS.fullmatch(tag):
            self.end_line()
        if self._keeper == (tag, self._depth[tag]):
            self._keeper = None
        self._depth[tag] = max(self._depth[tag] - 1, 0)

    def handle_data(self, data: str) -> None:
        if any(self._depth[tag] for tag in _UNSEEN):
            return
        *whole, rest = data.split("\n") if self._keeper else [data]
        for line in whole:
            self._pieces.append(line)
            self.end_line(even_if_blank=True)
        self._pieces.append(rest)


def _lines_of(html: str) -> list[str]:
    parser = _Lines()
    html = re.sub(r"<!\[(?!CDATA)[^<>]*\]>", "", html)  # Word's conditional marks, some of which stop the parser
    end = 0
    while end < len(html):  # what the parser has begun but not finished stays in `rawdata`
        start, end = end, end + limits.HTML_TAG_LENGTH + 1 - len(parser.rawdata)
        parser.feed(html[start:end])
        if len(parser.rawdata) > limits.HTML_TAG_LENGTH:
            raise _over(f"{limits.HTML_TAG_LENGTH:,} characters in one tag")
    # A browser shows nothing of a tag that never closes. Looking for text in a long one takes the square of its length.
    if len(parser.rawdata) <= _SHORT_REST or "<" not in parser.rawdata:
        parser.close()
    parser.end_line()
    return parser.lines


def text_of(*pages: str) -> str:
    bare = [_PICTURE.sub("", page) for page in pages]
    if sum(map(len, bare)) > limits.HTML_BYTES:
        raise _over(limits.size(limits.HTML_BYTES))
    if sum(page.count("<") for page in bare) > limits.HTML_TAGS:
        raise _over(f"{limits.HTML_TAGS:,} tags")
    return "\n".join(line for page in bare for line in _lines_of(page))
