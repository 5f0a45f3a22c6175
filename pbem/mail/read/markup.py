"""An HTML body as the lines that its writer saw."""

import re
from collections import Counter
from html.parser import HTMLParser

from pbem import limits
from pbem.mail.read.lines import Line
from pbem.mail.read.mime import over
from pbem.notation.text import printable

_BLOCKS = re.compile(r"p|div|li|ul|ol|dl|dt|dd|tr|table|h[1-6r]|pre|blockquote|section|header|footer|main|summary")
_EMPTY = ("br", "hr", "img", "input", "link", "meta", "wbr")
_NESTING = ("div", "blockquote", "table", "ul", "ol", "span", "font", "b", "i")
"""The elements that count toward the limit of depth: those that mail programs nest, and must close."""
_EFFECTS = {
    "unseen": (("style", "script", "title"), re.compile(r"(?i)display:\s*none")),
    "verbatim": (("pre", "textarea"), re.compile(r"(?i)white-space:\s*pre")),
    "struck": (("s", "strike", "del"), re.compile(r"(?i)line-through")),
}
"""What an element can do to its text: by which tags, and by which style."""
_STRUCK_CLASS = re.compile(r"\.([\w-]{1,80}+)\s{0,9}\{[^{}]{0,2000}?line-through")
PICTURE = re.compile(rb"(?<=[\"'])data:image/[\w+.-]{1,20};base64,[\w+/=\s]*")
_SHORT_REST = 2_000
HTML = "The message's HTML"


class _Lines(HTMLParser):
    def __init__(self, struck_classes: set[str]) -> None:
        super().__init__()
        self._struck_classes = struck_classes
        self.lines: list[Line] = []
        self._pieces: list[str] = []
        self._struck: list[str] = []
        self._depth = Counter[str]()
        """How many elements of each kind are open."""
        self._effects: dict[str, tuple[str, int]] = {}
        """The kind and depth of the outermost open element that has each effect."""

    def end_line(self, even_if_blank: bool = False) -> None:
        raw = "".join(self._pieces)
        text, struck = printable(raw), printable("".join(self._struck))
        if text or struck or even_if_blank:
            marked = bool(self._depth["blockquote"]) or text.startswith(">")
            self.lines.append(Line(text.lstrip("> "), marked, indented=raw.startswith("\xa0"), struck=struck))
        self._pieces, self._struck = [], []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "br" or _BLOCKS.fullmatch(tag):
            self.end_line(even_if_blank=tag == "br")
        elif tag in ("td", "th"):
            self._pieces.append(" ")
        self._depth[tag] += 1
        if tag in _NESTING and sum(self._depth[each] for each in _NESTING) > limits.HTML_DEPTH:
            raise over(f"{limits.HTML_DEPTH} elements within one another", HTML)
        given = dict(attrs)
        style = given.get("style") or ""
        if not self._struck_classes.isdisjoint((given.get("class") or "").split()):
            style += " line-through"
        for effect, (tags, pattern) in _EFFECTS.items():
            if tag in tags or (tag not in _EMPTY and pattern.search(style)):
                self._effects.setdefault(effect, (tag, self._depth[tag]))

    def handle_endtag(self, tag: str) -> None:
        if _BLOCKS.fullmatch(tag):
            self.end_line()
        self._effects = {effect: at for effect, at in self._effects.items() if at != (tag, self._depth[tag])}
        self._depth[tag] = max(self._depth[tag] - 1, 0)

    def handle_data(self, data: str) -> None:
        if "unseen" in self._effects:
            return
        for index, piece in enumerate(data.split("\n") if "verbatim" in self._effects else [data]):
            if index:
                self.end_line(even_if_blank=True)
            if len(self.lines) > limits.TEXT_LINES:
                raise over(f"{limits.TEXT_LINES:,} lines", HTML)
            (self._struck if "struck" in self._effects else self._pieces).append(piece)


def html_lines(html: str) -> list[Line]:
    parser = _Lines(set(_STRUCK_CLASS.findall(html)))
    html = re.sub(r"<!\[(?!CDATA)[^<>]*\]>", "", html)  # Word's conditional marks, some of which stop the parser
    end = 0
    while end < len(html):  # what the parser has begun but not finished stays in `rawdata`
        start, end = end, end + limits.HTML_TAG_LENGTH + 1 - len(parser.rawdata)
        parser.feed(html[start:end])
        if len(parser.rawdata) > limits.HTML_TAG_LENGTH:
            raise over(f"{limits.HTML_TAG_LENGTH:,} characters in one tag", HTML)
    # A browser shows nothing of a tag that never closes. Looking for text in a long one takes the square of its length.
    if len(parser.rawdata) <= _SHORT_REST or "<" not in parser.rawdata:
        parser.close()
    parser.end_line()
    return parser.lines
