"""What a rule set tells the general: the moves worth trying, what the enemy may hide, and who stands better."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from random import Random
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

from pbem.engine.events import Event
from pbem.engine.place import Place
from pbem.engine.views import View

if TYPE_CHECKING:
    from pbem.engine.ruleset import RuleSet

P = TypeVar("P")
K = TypeVar("K")
F = TypeVar("F")


class Adviser(ABC, Generic[P, K, F]):
    """Advises one commander on one step. It is handed his view, and nothing else of the game."""

    effort: ClassVar[int]
    """The work that a step is given: the number of playouts, times the units that each must move."""
    playouts_a_candidate: ClassVar[int] = 5
    """On average. The more the dice sway a playout, the more it takes to tell a good move from a lucky one."""
    trust: ClassVar[float] = 0
    """The worth by which another candidate must fare better than the first, to be made in its place."""
    habits: ClassVar[Mapping[str, str]] = {}
    """By topic, the standing orders that every other commander is supposed to have given."""

    def __init__(self, rules: "RuleSet[P, K, F]", view: View[K, Event]) -> None:
        self.rules = rules
        self.view = view
        self.side = view.reader.side

    def playouts(self) -> int:
        """How many playouts the step is given. With fewer than two, the first candidate is made untried."""
        in_play = sum(not piece.absence for piece in self.rules.pieces_in(self.view.known, self.view.place))
        return self.effort // max(in_play, 1)

    @abstractmethod
    def candidates(self, stream: Random) -> Iterator[list[str]]:
        """Whole sets of lines that are worth trying: at least one, and the likeliest first. It need not end."""

    def sample(self, stream: Random) -> P:
        """A fresh position that agrees with the view, with a guess for each hidden fact. Every unit has a name."""
        return self.rules.imagine(self.view.known)

    @abstractmethod
    def worth(self, position: P, place: Place) -> float:
        """How much better the commander's side stands than its enemy. About 1 is as good as won."""

    def is_answered(self, place: Place) -> bool:
        """Whether a playout that has come to this place has had the enemy's answer, and may be judged."""
        return place.side == self.side and place.turn > self.view.place.turn
