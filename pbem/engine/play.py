"""What the engine lends a rule set while phases run: dice, the event list, standing orders."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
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
    """All that a rule may use beside its own position: the place, options, dice, events and standing orders."""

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
        """The reader from whose view the position was imagined, if it was."""
        self.commanders = commander_of(self.seats)
        self._book = StandingBook(standing)

    @classmethod
    def imagined(cls, view: AnyView) -> Self:
        """A play without dice, for trying things on a position that was imagined from this view."""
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
        """Whether orders are only being tried, as in a check, and no die may be thrown."""
        return isinstance(self.dice, NoDice)

    def muted(self) -> Self:
        """A copy without dice, whose events go nowhere, for a rule set to think ahead with."""
        play = copy(self)
        play.dice, play.events = NoDice(), []
        return play

    def emit(self, event: Event) -> None:
        self.events.append(event)

    def standing_order(self, unit: str, subjects: Sequence[str], topic: str) -> str | None:
        """The value of a unit's standing order on a topic, if any. `subjects` are its names, narrowest first."""
        return self._book.answer(self.commanders.get(unit, ""), subjects, topic)

    def decide(self, unit: str, subjects: Sequence[str], topic: str, default: str) -> str:
        """The value of a unit's standing order, or else the default. Its owner alone is told which it was."""
        given = self.standing_order(unit, subjects, topic)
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

    @contextmanager
    def lapsing(self, text: str, units: Sequence[str]) -> Iterator[None]:
        """Let the order with this text lapse for these units, if the block raises a `Refusal`."""
        try:
            yield
        except Refusal as refusal:
            self.lapse(text, units, refusal)
