"""Corrections: the rulings in which one version of a rule set differs from the one before."""

from msgspec import Struct

FIRST_VERSION = 1


class Correction(Struct, frozen=True):
    """A rule set lists these in its `corrections.py`. A rule asks `play.applies` for one, and compares no number."""

    id: str
    version: int
    """The version that it came in."""
    before: str
    """What earlier versions rule, as a sentence for players."""
    now: str
    """What is ruled from `version` on."""
