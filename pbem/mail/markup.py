"""An HTML body as the lines that its writer saw, with `>` before those in a blockquote."""

import re
from collections import Counter
from html.parser import HTMLParser

_BLOCKS = re.compile(r"p|div|li|ul|ol|dl|dt|dd|tr|table|h[1-6r]|pre|blockquote|section|header|footer|main|summary")
_UNSEEN = ("style", "script", "title")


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


def text_of(html: str) -> str:
    parser = _Lines()
    parser.feed(re.sub(r"<!\[(?!CDATA)[^<>]*\]>", "", html))  # Word's conditional marks, some of which stop the parser
    parser.close()
    parser.end_line()
    return "\n".join(parser.lines)
