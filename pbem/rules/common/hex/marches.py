"""What a march is in every hex game: an order that lasts from turn to turn, and takes its goals one by one."""

from collections.abc import Callable
from enum import StrEnum
from typing import Protocol, TypeVar

from pbem.board.hexes import Hex

Goals = tuple[Hex, ...]


class MarchEnd(StrEnum):
    """Why a march is over."""

    ARRIVED = "arrived"
    CONTACT = "contact"
    BLOCKED = "blocked"
    UNSAFE = "unsafe"
    """It was to go `safely`, and can get no nearer so."""


class Stop(Protocol):
    """A point that a move has come to."""

    @property
    def at(self) -> Hex: ...


S = TypeVar("S", bound=Stop)


def along_goals(start: S, goals: Goals, toward: Callable[[S, Hex, bool], S | None]) -> tuple[S, Goals]:
    """How far a march gets in one turn, and the goals that it has yet to reach.

    `toward(stop, goal, passing)` is the best stop on the way to one goal, or None if there is no better. A goal
    that the unit is only passing need not have room for it.
    """
    end = start
    while goals and (onward := toward(end, goals[0], len(goals) > 1)):
        end = onward
        if end.at != goals[0]:
            break
        goals = goals[1:]
    return end, goals


def unfinished_note(goals: Goals, lasting: bool) -> str:
    """What a receipt says of a march that has not come to its last goal."""
    return f"It {'goes on to' if lasting else 'falls short of'} {goals[-1]}."
