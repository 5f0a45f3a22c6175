"""Canonical JSON: sorted keys, no spaces, UTF-8. Equal values give equal bytes."""

from hashlib import sha256

import msgspec

_ENCODER = msgspec.json.Encoder(order="sorted")


def encode(value: object) -> bytes:
    return _ENCODER.encode(value)


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()
