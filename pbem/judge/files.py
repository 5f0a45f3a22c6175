"""Reading the files that people hand in."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from pbem import limits
from pbem.errors import PbemError
from pbem.notation.text import text_in

_MAIL_HEADERS = re.compile(r"(?:From .*\n|[0-9]+ *\n)?[!-9;-~]+:.*\n(?:[!-9;-~]+:.*\n|[ \t].*\n)+")


def is_mail_name(name: str) -> bool:
    return name.lower().endswith((".eml", ".emlx"))


def is_mail(name: str, data: bytes) -> bool:
    """By its name; or, as on standard input, by headers that name a sender.

    A .txt file may be a message as it was displayed, which is read as text. Only a raw one names its MIME version.
    """
    if is_mail_name(name):
        return True
    head = text_in(data[: limits.HEADERS_LENGTH]) or ""
    headers = _MAIL_HEADERS.match(re.sub(r"\r\n?", "\n", head).lstrip())
    signs = ["from|return-path", "mime-version"] if name.lower().endswith(".txt") else ["from|return-path"]
    return bool(headers and all(re.search(rf"(?im)^({sign}):", headers[0]) for sign in signs))


def is_archive(path: Path) -> bool:
    """By its name too, so that a zip with a damaged head is refused as one."""
    if not path.is_file():
        return path.suffix.lower() == ".zip" and not path.exists()
    with path.open("rb") as file:
        return path.suffix.lower() == ".zip" or file.read(2) == b"PK"


def too_large(source: str, limit: int) -> PbemError:
    return PbemError(f"{source} is over the limit of {limits.size(limit)}.")


def read_stream(stream: BinaryIO, source: str, limit: int) -> bytes:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise too_large(source, limit)
    return data


@contextmanager
def opened(path: Path, limit: int) -> Iterator[BinaryIO]:
    try:
        if path.is_dir():
            raise PbemError(f"{path} is a folder. Name a file.")
        if path.stat().st_size > limit:
            raise too_large(str(path), limit)
        with path.open("rb") as stream:
            yield stream
    except OSError as error:
        raise PbemError(f"{path} cannot be read: {error.strerror}.") from None


def read_file(path: Path, limit: int = limits.MESSAGE_BYTES) -> bytes:
    with opened(path, limit) as stream:
        return read_stream(stream, str(path), limit)
