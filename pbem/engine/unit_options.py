"""What a unit may be told, as data. `pbem moves` is worded from it, and the order pad is a way to point at it.

The options are a tree. Each choice is a clause of the order language, and leads to those that may follow it.
"""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum

from msgspec import Struct

from pbem.engine.prose import Section

ANYWHERE = "*"
"""In place of a hex or town: whichever the player names. Such a choice has not been tried against the rules."""
THEN = " then "


class Kind(StrEnum):
    MOVE = "move"
    POSTURE = "posture"
    """A turn, or a change of formation."""
    ATTACK = "attack"
    OTHER = "other"


class Mark(Struct, frozen=True):
    """Something to know about the end of a move, with the sign that stands for it in a list of hexes."""

    sign: str
    meaning: str


class Choice(Struct, frozen=True, kw_only=True):
    """One clause that a unit could obey, after the clauses that led to it."""

    kind: Kind
    group: str
    """The heading that it shares with its like, as in "Move" or "Form line"."""
    words: str
    """The clause, as an order spells it."""
    label: str = ""
    """What tells it from the others of its group, if `at` does not."""
    at: str = ""
    """The hex, town or cell of a battle board that it is aimed at; or `ANYWHERE`, which then stands in `words` too."""
    path: tuple[str, ...] = ()
    """The places that the unit enters."""
    facing: int = 0
    formation: str = ""
    """With `facing`, how it leaves the unit standing, if the rules know of such things."""
    wing: int = 0
    """The hour toward its second hex, if it is left standing in two."""
    cost: str = ""
    """Movement points. For a move, all that the unit has then spent; for anything else, what it adds."""
    marks: tuple[Mark, ...] = ()
    notes: tuple[str, ...] = ()
    joiner: str = THEN
    """What stands between the clause before and this one."""
    joint: bool = False
    """Whether it begins a line of its own, which names all the units that are given the same words."""
    company: tuple[str, ...] = ()
    """The names of any other units that must be given it too, on the same line."""
    advised: bool = False
    """For a choice of the whole army: whether orders should have it unless the player takes it out."""
    then: Callable[[], Iterable["Choice"]] | None = None
    """Works out the choices that may follow. They are many, so none is worked out until it is asked for."""
    in_short: tuple["Choice", ...] | None = None
    """What a page that has no room for all of `then` may offer instead."""


class UnitOptions(Struct, frozen=True):
    title: str
    remarks: Sequence[str]
    choices: Sequence[Choice]
    points: str = "MP"
    """What the rule set calls the unit of a `Choice.cost`."""
    background: Sequence[Section] = ()
    """What a reader without a map needs beside them."""


def anywhere(group: str, words: str, note: str, then: Callable[[], Iterable[Choice]] | None = None) -> Choice:
    """A move to whichever place the player names. `words` has `ANYWHERE` where that place goes."""
    return Choice(kind=Kind.MOVE, group=group, words=words, at=ANYWHERE, notes=(note,), then=then)


def cell_name(town: str, rank: int, cell: int) -> str:
    """What a choice calls one cell of the battle board in a town. Ranks and cells count from 0, as in the scene."""
    return f"{town}:{rank}:{cell}"
