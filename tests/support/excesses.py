"""An input just past each limit, and the words that must refuse it. The tests and bench/limits.py both run these.

Each is for step 1 of a game called qb1, in which the French have a 1/92 and are to move.
"""

import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pbem import limits

HEADER = "orders qb1 french step 1"


@dataclass(frozen=True)
class Excess:
    file: str
    make: Callable[[Path, str], object]
    """Writes the file, given the commander's key."""
    words: str = ""

    def arguments(self, game: Path, key: str) -> list[str]:
        """Writes the file, and returns the command that reads it."""
        path = (game if self.file == "game.toml" else game.parent) / self.file
        self.make(path, key)
        commands = {
            "game.toml": ["mail", game],
            "view.json": ["check", path, "-"],
            "game.zip": ["verify", path],
            "allowed_signers": ["verify", game, "--signers", path],
            "scenario.toml": ["new", game.parent / "other", "--scenario", path],
        }
        return [str(each) for each in commands.get(self.file, ["submit", game, path])]


def block(lines: str, tail: str = "") -> str:
    return f"{HEADER}{tail}\n{lines}\nend\n"


def text(file: str, content: Callable[[], str], words: str = "") -> Excess:
    return Excess(file, lambda path, key: path.write_bytes(content().encode()), words)


def orders(lines: Callable[[], str], words: str = "") -> Excess:
    return text("orders.txt", lambda: block(lines()), words)


def sparse(file: str, limit: int, words: str) -> Excess:
    def make(path: Path, key: str) -> None:
        with path.open("wb") as stream:
            stream.truncate(limit + 1)

    return Excess(file, make, words)


def message(key: str, rest: str) -> bytes:
    """`rest` begins with the remaining headers."""
    return f"From: french@example.org\nSubject: Re: [qb1] french step 1 key {key}: your move\n{rest}".encode()


def mail(rest: Callable[[], str], words: str = "") -> Excess:
    return Excess("reply.eml", lambda path, key: path.write_bytes(message(key, rest())), words)


PLAIN = "\n1/92 halt\nend\n"
HTML = "Content-Type: text/html\n\n1/92 halt<br>end<br>"


def multipart(*parts: str, boundary: str = "b") -> str:
    within = "".join(f"--{boundary}\n{part}\n" for part in parts)
    return f"Content-Type: multipart/mixed; boundary={boundary}\n\n{within}--{boundary}--\n"


def nested(depth: int, inner: str = PLAIN) -> str:
    heads = (f"Content-Type: multipart/mixed; boundary=b{level}x\n\n--b{level}x\n" for level in range(depth))
    return "".join([*heads, inner, *(f"\n--b{level}x--" for level in reversed(range(depth)))])


def attachment(content: str, name: str = "orders.txt", kind: str = "text/plain") -> str:
    return f"Content-Type: {kind}\nContent-Disposition: attachment; filename={name}\n\n{content}"


def zipped(entries: int, size: int, words: str = "") -> Excess:
    """Only the zip's list has so many files of that size, since nothing else is read before the refusal."""

    def make(path: Path, key: str) -> None:
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("steps/0000/state.json", "")
            for number in range(1, entries):
                entry = zipfile.ZipInfo(f"steps/{number:04}/state.json")
                entry.file_size, entry.header_offset, entry.CRC = size, 0, 0
                archive.filelist.append(entry)

    return Excess("game.zip", make, words)


def scenario(side: int, units: int) -> str:
    hexes = [f"{column:03}{row:03}" for column in range(1, 101) for row in range(1, 101)]
    sides = [("french", "russian")[2 * number >= units] for number in range(units)]
    lines = (
        f'u{n} = {{ side = "{sides[n]}", at = "{hexes[-1 - n if sides[n] == "russian" else n]}" }}'
        for n in range(units)
    )
    return "\n".join(['rules = "borodino"', f"map.size = [{side}, {side}]", "[units]", *lines, ""])


def _numbered(line: str, count: int) -> str:
    return "\n".join(line.format(number) for number in range(count))


EXCESSES = {
    "order file, size": orders(lambda: "pass\n#".ljust(limits.ORDERS_BYTES, "x"), "limit of 1 MB"),
    "order file, lines": orders(lambda: "pass\nend\n" + "x\n" * 490_000, "limit of 50,000 lines"),
    "order file, blocks": text("orders.txt", lambda: block("pass") * (limits.BLOCKS + 1), "limit of 20 blocks"),
    "order file, one commander's blocks": text(
        "orders.txt", lambda: block("pass") * (limits.BLOCKS_OF_A_COMMANDER + 1), "limit of 5 blocks for one"
    ),
    "block, lines": orders(lambda: "1/92 halt\n" * (limits.ORDER_LINES + 1), "limit of 10,000 lines"),
    "line, length": orders(lambda: "1/92 move" + " 0511" * 199_000, "limit of 4,000 characters"),
    "lines for one unit": orders(lambda: "all march to 0101\n" * limits.ORDER_LINES, "limit of 20 lines for one unit"),
    "conditions": orders(lambda: "if 0101 empty: 1/92 halt\n" * (limits.CONDITIONS + 1), "limit of 200 conditions"),
    "dispatches": orders(lambda: _numbered("dispatch all: {}", limits.DISPATCHES + 1), "limit of 200 dispatches"),
    "message, size": sparse("reply.eml", limits.MESSAGE_BYTES, "limit of 25 MB"),
    "message, lines": mail(lambda: PLAIN + "\n" * 24_000_000, "limit of 500,000 lines"),
    "message, depth": mail(lambda: nested(limits.MIME_DEPTH + 1), "limit of 20 parts within one another"),
    "message, enclosed": mail(lambda: "Content-Type: message/rfc822\n\n" * 5000, "limit of 20 parts within"),
    "message, parts": mail(lambda: multipart(PLAIN, *[""] * limits.MIME_PARTS), "limit of 200 parts"),
    "message, header": mail(lambda: f"To: {'a;' * 12_000_000}\n{PLAIN}", "limit of 100,000 characters of headers"),
    "message, text": mail(lambda: PLAIN.ljust(limits.ORDERS_BYTES + 2, "x"), "text is over the limit of 1 MB"),
    "message, text's lines": mail(lambda: PLAIN + "\n" * 490_000, "limit of 50,000 lines"),
    "message, attachment": mail(
        lambda: multipart("", attachment(PLAIN.ljust(limits.ORDERS_BYTES + 1, "x"))), "limit of 1 MB for orders"
    ),
    "message, blocks": mail(lambda: "\n" + _numbered(block("dispatch all: {}"), 2000), "limit of 20 blocks"),
    "message, block's lines": mail(lambda: "\n" + "x\n" * 49_000 + "end", "limit of 10,000 lines"),
    "HTML, size": mail(lambda: HTML + " " * limits.HTML_BYTES, "HTML is over the limit of 5 MB"),
    "HTML, tags": mail(lambda: HTML + "<p>" * limits.HTML_TAGS, "limit of 100,000 tags"),
    "HTML, depth": mail(lambda: HTML + "<div>" * (limits.HTML_DEPTH + 1), "limit of 500 elements within"),
    "HTML, one tag": mail(lambda: HTML + "<a" + " b" * 1_000_000 + ">", "limit of 250,000 characters in one tag"),
    "game.toml, size": text("game.toml", lambda: "#" * (limits.SETTINGS_BYTES + 1), "limit of 100 kB"),
    "game.toml, holidays": text(
        "game.toml", lambda: f"deadline.holidays = {['Sunday'] * (limits.HOLIDAYS + 1)}", "limit of 1,000 entries"
    ),
    "game.toml, nesting": text("game.toml", lambda: "a." * 49_000 + "a = 1", "limit of 20"),
    "allowed_signers, size": sparse("allowed_signers", limits.SETTINGS_BYTES, "limit of 100 kB"),
    "view, size": sparse("view.json", limits.VIEW_BYTES, "limit of 50 MB"),
    "archive, size": sparse("game.zip", limits.ARCHIVE_BYTES, "limit of 1,000 MB"),
    "archive, files": zipped(limits.ARCHIVE_ENTRIES + 1, 0, "limit of 100,000 files"),
    "archive, one file": zipped(2, limits.VIEW_BYTES + 1, "limit of 50 MB unpacked"),
    "archive, unpacked": zipped(102, limits.VIEW_BYTES, "limit of 5,000 MB unpacked"),
}
