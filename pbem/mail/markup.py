"""An HTML body as the lines that its writer saw, with `>` before those in a blockquote."""

import re
from html.parser import HTMLParser

_BLOCKS = re.compile(r"p|div|li|ul|ol|dl|dt|dd|tr|table|h[1-6r]|pre|blockquote|section|header|footer|main|summary")
_UNSEEN = ("style", "script", "title")
_EMPTY = ("br", "hr", "img", "meta", "link", "input", "wbr", "col")
_DEEPEST = 200


class _Lines(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._pieces: list[str] = []
        self._open: list[tuple[str, bool]] = []
        """Each open element, and whether it keeps line ends."""

    def _inside(self, *tags: str) -> bool:
        return any(tag in tags for tag, _ in self._open)

    def end_line(self, even_if_blank: bool = False) -> None:
        text = " ".join("".join(self._pieces).split())
        if text or even_if_blank:
            self.lines.append("> " * self._inside("blockquote") + text)
        self._pieces = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "br" or _BLOCKS.fullmatch(tag):
            self.end_line(even_if_blank=tag == "br")
        elif tag in ("td", "th"):
            self._pieces.append(" ")
        if tag not in _EMPTY and len(self._open) < _DEEPEST:
            style = dict(attrs).get("style") or ""
            self._open.append((tag, tag in ("pre", "textarea") or bool(re.search(r"white-space:\s*pre", style))))

    def handle_endtag(self, tag: str) -> None:
        if _BLOCKS.fullmatch(tag):
            self.end_line()
        while self._inside(tag) and self._open.pop()[0] != tag:
            pass

    def handle_data(self, data: str) -> None:
        if self._inside(*_UNSEEN):
            return
        *whole, rest = data.split("\n") if any(keeps for _, keeps in self._open) else [data]
        for line in whole:
            self._pieces.append(line)
            self.end_line(even_if_blank=True)
        self._pieces.append(rest)


def text_of(html: str) -> str:
    parser = _Lines()
    parser.feed(re.sub(r"<!\[(?!CDATA)[^<>]*>", "", html))  # Word's conditional marks, some of which stop the parser
    parser.close()
    parser.end_line()
    return "\n".join(parser.lines)
