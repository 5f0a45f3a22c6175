"""A rule set's clauses and options, each with its origin."""

from enum import StrEnum

from msgspec import Struct


class Origin(StrEnum):
    """Where a rule comes from: the published text, the game's series, or ourselves."""

    PUBLISHED = "published"
    SERIES = "series"
    HOUSE = "house"


class Clause(Struct, frozen=True, forbid_unknown_fields=True):
    """One rule, under the id by which code, reports and cases cite it."""

    id: str
    origin: Origin
    text: str
    house: str = ""
    """What we add to a published or series rule to make it playable."""
    table: str = ""
    """The table that holds its figures."""


class Chapter(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    clauses: list[Clause]


class Rulebook(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    preface: str
    chapters: list[Chapter]

    @property
    def clauses(self) -> dict[str, Clause]:
        return {clause.id: clause for chapter in self.chapters for clause in chapter.clauses}


class Option(Struct, frozen=True):
    """A rule that a game may turn on or off."""

    name: str
    default: bool
    meaning: str


def _house(id: str, text: str) -> Clause:
    return Clause(id, Origin.HOUSE, text)


JUDGE = Chapter(
    "The judge's own rules",
    [
        _house(
            "order-block",
            "Orders stand between a line `orders GAME COMMANDER step N key KEY` and a line `end`. A block for "
            "another game or step, with a wrong key, or without its `end` is refused whole.",
        ),
        _house("order-syntax", "A line that cannot be read is refused. The judge never guesses at one."),
        _house(
            "order-names",
            "A subject is one of your own units or formations that is in play. A target is a hex or an enemy "
            "unit in sight.",
        ),
        _house(
            "order-wrapped",
            "An unreadable line that could be the wrapped tail of the one before takes that one with it. An order"
            " in a mail that could be the tail of a comment or dispatch is pointed out, or refused if that is likely.",
        ),
        _house(
            "order-turn",
            "Only an awaited commander moves, and only in phases still to come. Orders run phase by phase; "
            "within a phase, commanders in the scenario's order and lines as written. In a forced step, "
            "refused lines are dropped and defaults fill what is missing.",
        ),
        _house(
            "order-condition",
            "A condition is judged once, from what its commander sees as the line's first phase begins. A "
            "later line for the same units and deed is its alternative, and is left out whole if the condition holds.",
        ),
        _house(
            "order-pause", "`pause before PHASE` stops the whole side there. Unrun lines come back on the next form."
        ),
        _house(
            "standing",
            "A choice in the middle of a turn is settled by the unit's standing order, else its smallest "
            "formation's, else the one for `all`, else the default. Only its owner learns which.",
        ),
        _house("dispatch", "A dispatch reaches only those it names, with the next step's report."),
        _house(
            "concession",
            "A side loses when all its commanders have resigned; until then a teammate takes over. The game is "
            "drawn when all offer it. An offer stands until its commander moves without repeating it.",
        ),
        _house("umpire", "Whatever the umpire corrects, rewinds or ends is a step that all are told of."),
    ],
)
