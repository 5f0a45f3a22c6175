"""Dice. Rules see only `Dice`, so the source of the faces can change without them."""

import hmac
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import count

Rolls = dict[str, list[int]]
"""The faces thrown in one step, in order, by purpose."""


class Dice(ABC):
    def __init__(self) -> None:
        self.rolls: Rolls = {}

    def roll(self, purpose: str) -> int:
        thrown = self.rolls.setdefault(purpose, [])
        thrown.append(self.face(purpose, len(thrown)))
        return thrown[-1]

    @abstractmethod
    def face(self, purpose: str, counter: int) -> int:
        """What the die with this number, counted from 0 for each purpose, shows."""


class KeyedDice(Dice):
    """Every face follows from the step's key, to which the judge was committed before any order."""

    def __init__(self, key: bytes) -> None:
        super().__init__()
        self._key = key

    def face(self, purpose: str, counter: int) -> int:
        # 252 is the largest multiple of 6 that a byte holds; higher bytes would favour low faces.
        blocks = (hmac.digest(self._key, f"{purpose}:{counter}:{n}".encode(), "sha256") for n in count())
        return next(byte % 6 + 1 for block in blocks for byte in block if byte < 252)


class LoadedDice(Dice):
    """The faces that a case dictates."""

    def __init__(self, faces: Mapping[str, Sequence[int]], rest: int = 3) -> None:
        super().__init__()
        self._faces = faces
        self._rest = rest

    def face(self, purpose: str, counter: int) -> int:
        faces = self._faces.get(purpose, ())
        return faces[counter] if counter < len(faces) else self._rest


class NoDice(Dice):
    """For checking orders: there is no dry run with dice."""

    def face(self, purpose: str, counter: int) -> int:
        raise AssertionError(f"a {purpose} die was thrown outside adjudication")
