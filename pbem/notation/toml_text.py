"""What `tomllib` does not tell: where each key stands, and what a person can do about a syntax error."""

import re
import tomllib
from collections.abc import Iterator

_TEXT = r'"""(?:\\.|[^\\"]|"(?!""))*+"{0,5}|"(?:\\.|[^"\\\n])*+"?|' r"'''(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*+'?"
"""Matches a TOML string. An unclosed one matches too, so that no part is searched twice."""
_MOMENT = r"\d{4}-\d\d-\d\d \d\d:[\w:.+-]+"
_TOKEN = re.compile(rf"#[^\n]*|({_TEXT}|{_MOMENT}|[][{{}}=,]|[^][{{}}=,#\"'\s]++)", re.S)
_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")
_HINTS = (
    ("^```", "Remove this line."),
    ("[\u201c\u201d\u201e\u2018\u2019]", 'Use straight quotes, like "this", and not curly ones.'),
    ("[\xa0\u2007\u202f\u200b]", "The line holds a no-break or invisible space. Type it again."),
    (r"^\s*[^\s\"'=\[]*[^\sA-Za-z0-9_.\"'=\[-][^\s=]*\s*=", 'Put a name with / or an accent in quotes, as in "1/92".'),
    (r"[=\[,]\s*(0\d|\d+[/:]\d)", 'Put hexes, fractions, odds and times in quotes, as in "0505" or "1/2".'),
    (r"=\s*(True|False|TRUE|FALSE)\b", "Write true or false in small letters."),
    (r"=\s*(?!true|false)[^\W\d][\w-]*\s*([,}#]|$)", 'Put text in quotes, as in side = "french".'),
    (r"\\", "Write / between folders, not \\."),
    (r"\{[^}]*$", "A table in { } must end on the same line."),
    (r"\"\s+[\"\w]|\d\s+\w", "Is a comma missing?"),
)
_UNCLOSED = "Is a ] missing above this line?"
_MOST_ERRORS = 20
_MOST_TO_READ_AGAIN = 100_000


def measure(text: str) -> tuple[int, int]:
    """What a text, valid or not, would cost `tomllib`: its count of marks, and the most dots in one key."""
    skeleton = re.sub(rf"#[^\n]*|{_TEXT}", "", text, flags=re.S)
    dots = max((key.count(".") for key in re.findall(r"\.[^=,\]\n]*", skeleton)), default=0)
    return sum(map(skeleton.count, "=,.[{")), dots


def key_lines(text: str) -> dict[str, int]:
    """The line of every table, key and item of a valid document, by a path such as `victory[0].side`."""
    return _Outline(text).lines


class _Outline:
    def __init__(self, text: str) -> None:
        self.lines: dict[str, int] = {}
        self._line = 1
        self._tokens = self._scan(text)
        self._repeats: dict[str, int] = {}
        table = ""
        for token in self._tokens:
            if token == "[":
                table = self._heading()
            elif token != "]":
                self._pair(table, token)

    def _scan(self, text: str) -> Iterator[str]:
        counted = 0
        for match in _TOKEN.finditer(text):
            if match[1]:
                self._line += text.count("\n", counted, match.start())
                counted = match.start()
                yield match[1]

    def _key(self, path: str, token: str, stop: str) -> str:
        while token != stop:
            parts = [tomllib.loads(f"key = {token}")["key"]] if token[0] in "\"'" else filter(None, token.split("."))
            for part in parts:
                path += f"[{self._repeats[path]}]" if path in self._repeats else ""
                path = f"{path}.{part}" if path else part
                self.lines.setdefault(path, self._line)
            token = next(self._tokens)
        return path

    def _heading(self) -> str:
        if (token := next(self._tokens)) != "[":
            return self._key("", token, "]")
        path = self._key("", next(self._tokens), "]")
        self._repeats[path] = self._repeats.get(path, -1) + 1
        path += f"[{self._repeats[path]}]"
        self.lines[path] = self._line
        return path

    def _pair(self, table: str, token: str) -> None:
        self._value(self._key(table, token, "="), next(self._tokens))

    def _value(self, path: str, opening: str) -> None:
        self.lines.setdefault(path, self._line)
        closing, index = {"[": "]", "{": "}"}.get(opening), 0
        while closing and (token := next(self._tokens)) != closing:
            if token != "," and opening == "{":
                self._pair(path, token)
            elif token != ",":
                self._value(f"{path}[{index}]", token)
                index += 1


def syntax_errors(text: str, error: tomllib.TOMLDecodeError) -> Iterator[str]:
    """The error in words, and later ones for as long as a bad line can be left out without harm to the next."""
    lines = text.split("\n")
    for _ in range(_MOST_ERRORS):
        place = _PLACE.search(str(error))
        cause = _PLACE.sub("", str(error))
        if not (place and place[1]):
            yield f"at its end: not valid TOML: {cause}. Is a closing quote or bracket missing?"
            return
        line = lines[int(place[1]) - 1][:1000]
        hint = next((hint for pattern, hint in _HINTS if re.search(pattern, line)), "")
        if re.search("overwrite|twice|Duplicate", cause):
            hint = "This name is used twice. Remove or rename one."
        elif cause == "Unclosed array" and "[" not in line and "=" in line:
            hint = _UNCLOSED
        yield f"line {place[1]}: not valid TOML: {cause}. {hint}".strip()
        whole = "=" in line and all(line.count(a) == line.count(b) for a, b in ("[]", "{}"))
        if not whole or '"""' in line or hint == _UNCLOSED or len(text) > _MOST_TO_READ_AGAIN:
            return
        lines[int(place[1]) - 1] = ""
        try:
            tomllib.loads("\n".join(lines))
        except tomllib.TOMLDecodeError as another:
            error = another
        except (ValueError, RecursionError):
            return
        else:
            return
