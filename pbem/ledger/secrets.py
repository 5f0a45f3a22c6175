"""What is derived from a game's secret: dice keys, nonces and order keys."""

import hmac
import os
from typing import Self

from msgspec import Struct

SECRET_BYTES = 32
_KEY_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
"""Crockford's base 32, which has no letters that look like digits."""


class Secret(Struct, frozen=True):
    value: bytes

    @classmethod
    def fresh(cls) -> Self:
        return cls(os.urandom(SECRET_BYTES))

    @classmethod
    def from_seed(cls, seed: str) -> Self:
        return cls(hmac.digest(b"pbem practice game", seed.encode("utf-8", "replace"), "sha256"))

    @classmethod
    def of_game(cls, seed: str | None) -> Self:
        """A practice game's if there is a seed, and otherwise one that nobody can guess."""
        return cls.fresh() if seed is None else cls.from_seed(seed)

    def derive(self, label: str) -> bytes:
        return hmac.digest(self.value, label.encode(), "sha256")

    def dice_key(self, step: int) -> bytes:
        return self.derive(f"dice:{step}")

    def nonce(self, step: int) -> str:
        return self.derive(f"nonce:{step}").hex()

    def order_key(self, commander: str, step: int) -> str:
        letters = "".join(_KEY_ALPHABET[byte % 32] for byte in self.derive(f"orders:{step}:{commander}")[:8])
        return f"{letters[:4]}-{letters[4:]}"
