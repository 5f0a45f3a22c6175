"""What the engine lends a rule set while phases run: dice, the event list, standing orders."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Self

from pbem.engine.corrections import Correction
from pbem.engine.dice import Dice, NoDice
from pbem.engine.events import Decided, Event, Lapsed, Outcome, only
from pbem.engine.place import Place
from pbem.engine.refusals import Refusal
from pbem.engine.seats import PUBLIC, Seat, commander_of
from pbem.engine.standing import Standing, StandingBook
from pbem.engine.views import AnyView


class Play:
    def __init__(
        self,
        version: int,
        place: Place,
        seats: Iterable[Seat],
        standing: Iterable[Standing],
        options: Iterable[str],
        dice: Dice,
    ) -> None:
        self._version = version
        self.place = place
        self.options = frozenset(options)
        self.dice = dice
        self.events: list[Event] = []
        self.outcome: Outcome | None = None
        self.seats = list(seats)
        self.reader = PUBLIC
        """Whose view the position was imagined from, if it was."""
        self.commanders = commander_of(self.seats)
        self._book = StandingBook(standing)

    @classmethod
    def imagined(cls, view: AnyView) -> Self:
        """For trying things on a position that was made from a view."""
        play = cls(view.seal.rules_version, view.place, view.seats, view.standing, view.options, NoDice())
        play.reader = view.reader
        return play

    @classmethod
    def idle(cls, version: int, place: Place, options: Iterable[str] = ()) -> Self:
        """A play with no commanders and no dice, for asking the rules about a position."""
        return cls(version, place, (), (), options, NoDice())

    def applies(self, correction: Correction) -> bool:
        """Whether the game's version of the rules has this correction."""
        return self._version >= correction.version

    @property
    def rehearsing(self) -> bool:
        return isinstance(self.dice, NoDice)

    def muted(self) -> Self:
        """The same play without dice, and with events that go nowhere: for a rule set to think ahead with."""
        play = copy(self)
        play.dice, play.events = NoDice(), []
        return play

    def emit(self, event: Event) -> None:
        self.events.append(event)

    def standing(self, unit: str, subjects: Sequence[str], topic: str) -> str | None:
        """The standing order for a unit, which goes by these names, narrowest first."""
        return self._book.answer(self.commanders.get(unit, ""), subjects, topic)

    def decide(self, unit: str, subjects: Sequence[str], topic: str, default: str) -> str:
        """Settle a choice for the unit's owner, and tell him alone what settled it."""
        given = self.standing(unit, subjects, topic)
        audience = only(self.commanders[unit])
        value = given or default
        self.emit(
            Decided(rule="standing", audience=audience, unit=unit, topic=topic, value=value, by_default=not given)
        )
        return value

    def lapse(self, text: str, units: Sequence[str], why: Refusal) -> None:
        """Tell its commander that an accepted order could not be carried out, or not in full."""
        self.emit(
            Lapsed(
                rule=why.cause.rule,
                audience=only(self.commanders[units[0]]),
                units=tuple(units),
                text=text,
                cause=why.cause.id,
                facts=why.facts,
            )
        )
