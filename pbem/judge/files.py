"""Reading the files that people hand in."""

from pathlib import Path
from typing import BinaryIO

from pbem.errors import PbemError

MEGABYTE = 1_000_000


def read_stream(stream: BinaryIO, source: str, limit: int) -> bytes:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise PbemError(f"{source} is over the limit of {limit // MEGABYTE} MB.")
    return data


def read_file(path: Path, limit: int = 25 * MEGABYTE) -> bytes:
    try:
        with path.open("rb") as stream:
            return read_stream(stream, str(path), limit)
    except OSError as error:
        raise PbemError(f"{path} cannot be read: {error.strerror}.") from None
