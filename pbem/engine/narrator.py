"""How a rule set words its part of a report."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, TypeVar

from pbem.engine.events import Event, Outcome, PhaseBegan
from pbem.engine.prose import Passage, Section
from pbem.engine.refusals import Causes, Facts, Refusal
from pbem.engine.views import AnyView

E = TypeVar("E", bound=Event)
N = TypeVar("N", bound="Narrator")


class Passages:
    """A rule set's events, each with the function that words it.

    This is the only list of them: an event can be stored once it has a passage.
    """

    def __init__(self, shared: "Passages | None" = None) -> None:
        """`shared` holds the events that the rule set has in common with others."""
        self._wordings: dict[type[Event], Callable[[Any, Any], Passage]] = dict(shared._wordings) if shared else {}

    def of(self, *event_types: type[E]) -> Callable[[Callable[[N, E], Passage]], Callable[[N, E], Passage]]:
        """A decorator that registers a function as the wording of these events."""

        def register(wording: Callable[[N, E], Passage]) -> Callable[[N, E], Passage]:
            self._wordings |= dict.fromkeys(event_types, wording)
            return wording

        return register

    def __iter__(self) -> Iterator[type[Event]]:
        return iter(self._wordings)

    def __getitem__(self, event_type: type[Event]) -> Callable[[Any, Any], Passage]:
        return self._wordings[event_type]


class Narrator(ABC):
    """Words one view. A subclass declares the types of `known` and `field`."""

    passages: Passages
    causes: Causes

    def __init__(self, view: AnyView, imagine: Callable[[], Any]) -> None:
        self.view = view
        self.known = view.known
        self._imagine = imagine

    @cached_property
    def field(self) -> Any:
        """The field as the reader imagines it. A log needs none, so it is made only when it is asked for."""
        return self._imagine()

    # Names

    @abstractmethod
    def scenario_title(self) -> str:
        """The title of the scenario."""

    @abstractmethod
    def turn_name(self, number: int) -> str:
        """A turn in words, as in "turn 3 of 12, 14:40"."""

    @abstractmethod
    def phase_name(self, began: PhaseBegan) -> str:
        """The heading for the events of a phase, as in "French movement"."""

    @abstractmethod
    def unit_label(self, unit: str) -> str:
        """What the reader calls the unit with this id."""

    # What has happened

    def passage(self, event: Event) -> Passage:
        """One of the rule set's own events in words."""
        return self.passages[type(event)](self, event)

    def preceding(self, event: Event, *kinds: type[Event]) -> Event | None:
        """The latest event of these kinds that the reader saw before this one, for a passage that names its cause."""
        earlier = reversed(self.view.events[: self._positions.get(id(event), 0)])
        return next((each for each in earlier if isinstance(each, kinds)), None)

    @cached_property
    def _positions(self) -> dict[int, int]:
        """The index of each of the view's events, by its identity, since two events may be equal."""
        return {id(event): index for index, event in enumerate(self.view.events)}

    def cause_of(self, event: Event) -> Event | None:
        """The earlier event of the view that brought this one about, if it takes that to explain it."""
        return None

    def lapse_reason(self, cause: str, facts: Facts) -> str:
        """Why an order lapsed, from the id of the cause and the facts that the event stores."""
        return Refusal(self.causes[cause], facts).reason

    @abstractmethod
    def ending(self, outcome: Outcome) -> str:
        """How the game was won or drawn by the rule set's own terms, as in "on points"."""

    # How things stand

    @abstractmethod
    def briefing(self) -> list[Section]:
        """What the first report says of the scenario."""

    def main_tables(self) -> list[Section]:
        """This game's costs of terrain and its main tables, unless the briefing has them."""
        return []

    @abstractmethod
    def situation(self) -> list[Section]:
        """What every report says of the position: the roster, the enemy in sight, the score."""

    # What the reader can do

    @abstractmethod
    def form_notes(self) -> list[tuple[str, str]]:
        """For the order form: the name of each of the reader's units, and a comment on it."""

    def marching_units(self) -> list[str]:
        """The ids of the reader's units that go on with an earlier turn's order until told to `halt`."""
        return []
