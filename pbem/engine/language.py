"""A rule set's part of the order language: its verbs, and how the clauses of a line become orders."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from pbem.engine.names import Names
from pbem.engine.orders import UnitOrder
from pbem.engine.refusals import MALFORMED
from pbem.engine.standing import Topic
from pbem.notation.words import Words

L = TypeVar("L", bound="Language")


class Verb(Generic[L]):
    """The words that may begin a clause, and the parser for the rest of that clause.

    `read` returns the order that the clause gives by itself, with its `text` in standard spelling. The engine adds
    the units, the condition and the phase. A verb that does not need a subject means `all` when it has none.
    One that needs `options` is read in any game, so that its rule can refuse it, but is taught only where it is of use.
    """

    def __init__(
        self,
        name: str,
        *synonyms: str,
        read: Callable[[L, Words], UnitOrder],
        needs_subject: bool = True,
        options: Iterable[str] = (),
    ) -> None:
        self.name = name
        self.words = (name, *synonyms)
        self.read = read
        self.needs_subject = needs_subject
        self.options = frozenset(options)


class VerbClause(NamedTuple):
    """A verb, and the words that follow it up to the next "then"."""

    verb: Verb[Any]
    words: Words


class Language(ABC):
    """Reads one commander's lines, knowing only the names in his view. Its methods raise `Refusal`."""

    states: Mapping[str, str] = {}
    """Each word that a condition may test a unit for, and the state that it stands for."""
    foreign_verbs: Mapping[str, str] = {}
    """Verbs of other games that a player may try in this one, each with the reason why it has none."""
    has_local_plans = False
    """Whether a standing order can be given for a location, as well as to units."""

    def __init__(self, verbs: Iterable[Verb[Any]], topics: Iterable[Topic], names: Names) -> None:
        self.verbs = {word: verb for verb in verbs for word in verb.words}
        self.topics = {word: topic for topic in topics for word in (topic.name, *topic.synonyms)}
        self.names = names

    # Locations

    @abstractmethod
    def location(self, word: str) -> str | None:
        """The hex or town that a word names; None if it does not look like one."""

    def hexes_in(self, word: str) -> list[str]:
        """The hexes that a word such as A1-A2 is made of, on a map with letters; otherwise none."""
        return []

    # Orders

    @abstractmethod
    def read_line(self, clauses: Sequence[VerbClause], of_group: bool) -> list[UnitOrder]:
        """The orders that a line's clauses give together: one for each phase that they touch.

        `of_group` is true if the line's subject includes a formation.
        """

    def completed(self, order: UnitOrder) -> UnitOrder:
        """An order as it is stored, now that its units are filled in. Few orders depend on whom they are given to."""
        return order

    def read_clause(self, clause: VerbClause) -> UnitOrder:
        """The order that one clause gives by itself."""
        return clause.verb.read(self, clause.words)

    @abstractmethod
    def read_standing_order(self, words: Words) -> tuple[str, str]:
        """The topic and the value of a standing order, from the words after its subject."""


def expect_end(words: Words) -> None:
    """Refuse a clause that has words left over."""
    if words:
        raise MALFORMED(what=f'"{" ".join(words.rest())}" is not understood here.', hint="")
