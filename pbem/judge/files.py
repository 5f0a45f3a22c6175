"""Reading the files that people hand in."""

import re
from pathlib import Path
from typing import BinaryIO

from pbem.errors import PbemError

MEGABYTE = 1_000_000
FILE_LIMIT = 25 * MEGABYTE
_MAIL_HEADERS = re.compile(rb"(?:From .*\n)?[!-9;-~]+:.*\n(?:[!-9;-~]+:.*\n|[ \t].*\n)+")


def is_mail(name: str, data: bytes) -> bool:
    """By its name; or, as on standard input, by headers that name a sender."""
    if name.lower().endswith((".eml", ".txt")):
        return name.lower().endswith(".eml")
    headers = _MAIL_HEADERS.match(data)
    return bool(headers and re.search(rb"(?im)^(from|return-path):", headers[0]))


def read_stream(stream: BinaryIO, source: str, limit: int) -> bytes:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise PbemError(f"{source} is over the limit of {limit // MEGABYTE} MB.")
    return data


def read_file(path: Path, limit: int = FILE_LIMIT) -> bytes:
    try:
        with path.open("rb") as stream:
            return read_stream(stream, str(path), limit)
    except OSError as error:
        raise PbemError(f"{path} cannot be read: {error.strerror}.") from None
