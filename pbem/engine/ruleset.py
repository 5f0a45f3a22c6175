"""What a rule set must provide. Everything above `pbem.rules` knows a rule set only by this.

Three types are the rule set's own: its position `P`, which is stored; what a reader knows of that, `K`; and its field
`F`, which wraps a position for the length of a step and is what its phases act on.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, partial, reduce
from importlib import import_module
from operator import or_
from random import Random
from types import ModuleType
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from msgspec import UNSET, Struct, convert
from msgspec.structs import asdict

from pbem.engine.bulletin import Bulletin
from pbem.engine.corrections import FIRST_VERSION, Correction
from pbem.engine.documents.faults import Faults
from pbem.engine.documents.tables import plain_data
from pbem.engine.documents.toml import packaged
from pbem.engine.events import COMMON_EVENTS, Audience, Change, Event
from pbem.engine.language import Language, Verb
from pbem.engine.names import Names
from pbem.engine.narrator import Narrator
from pbem.engine.orders import COMMON_ORDERS, Order, UnitOrder
from pbem.engine.phases import OrderKind, Phase
from pbem.engine.place import Place
from pbem.engine.play import Play
from pbem.engine.prose import Table
from pbem.engine.refusals import Refusal
from pbem.engine.rulebook import Option, Rulebook
from pbem.engine.seats import Piece, Seat
from pbem.engine.standing import Topic
from pbem.engine.views import View

if TYPE_CHECKING:
    from pbem.engine.adviser import Adviser
    from pbem.engine.scene import Intentions, Scene, Threats
    from pbem.engine.unit_options import Choice, UnitOptions

P = TypeVar("P")
K = TypeVar("K")
F = TypeVar("F")
Document = dict[str, Any]
"""Decoded TOML."""


class RuleSet(ABC, Generic[P, K, F]):
    """One game system, at one of its versions."""

    # What it is

    name: str
    corrections: tuple[Correction, ...] = ()
    """Every change by which the same state, orders and dice give another result. The highest version is the latest."""
    options: tuple[Option, ...] = ()
    dice_purposes: tuple[str, ...]
    """What dice are rolled for. Each purpose has its own run of faces."""
    open_dice: bool
    """False if any roll is hidden from a player."""
    on_hexes = True
    """False for a map of towns."""

    # What it is made of

    phases: tuple[Phase[F], ...]
    """The phases of one player turn, in order."""
    order_kinds: tuple[OrderKind[F, Any], ...]
    """Its orders to units. The verbs, the stored types and the work of each phase all follow from these."""
    topics: tuple[Topic, ...]
    """Its kinds of standing order."""
    narrator_type: type[Narrator]
    """Its wording. The events that it can store are those for which this has a passage."""
    position_type: type[P]
    knowledge_type: type[K]
    unit_type: type[Struct]
    """The type of its units, whose fields are the columns of a unit list."""

    def __init__(self, version: int | None = None) -> None:
        self.version = self.latest_version if version is None else version
        """The version by which this instance rules."""

    # Versions and options

    @property
    def latest_version(self) -> int:
        """The version that a new game gets."""
        return max((correction.version for correction in self.corrections), default=FIRST_VERSION)

    def applies(self, correction: Correction) -> bool:
        """Whether this version has the correction. A rule that has a `Play` at hand asks that."""
        return self.version >= correction.version

    def corrections_between(self, old: int, new: int) -> list[Correction]:
        """The corrections that version `new` has and version `old` lacks."""
        return [correction for correction in self.corrections if old < correction.version <= new]

    def dice_are_open(self, options: Collection[str]) -> bool:
        """Whether a game with these options shows every roll to every player."""
        return self.open_dice

    def minutes_for_a_move(self, options: Collection[str]) -> int | None:
        """The minutes that the rules allow for a move, after which orders are refused; None if they set no limit."""
        return None

    def default_commands(self, options: Collection[str]) -> Mapping[str, Sequence[str]]:
        """By commander, the formations that have one of their own unless the umpire says otherwise."""
        return {}

    # Orders and events

    @cached_property
    def verbs(self) -> list[Verb[Any]]:
        """Every verb of its order language."""
        return [verb for kind in self.order_kinds for verb in kind.verbs]

    def verbs_in_use(self, options: Collection[str]) -> list[str]:
        """The names of the verbs that a game with these options has a use for."""
        return [verb.name for verb in self.verbs if verb.options.issubset(options)]

    def kind_of(self, order: UnitOrder) -> OrderKind[F, Any]:
        """The declaration of an order's type."""
        return self._kinds[type(order)]

    @cached_property
    def _kinds(self) -> dict[type[UnitOrder], OrderKind[F, Any]]:
        return {kind.order_type: kind for kind in self.order_kinds}

    @cached_property
    def order_union(self) -> Any:
        """The type by which a stored order is decoded."""
        order_types: list[type[Order]] = [*COMMON_ORDERS, *self._kinds]
        return reduce(or_, order_types)

    @cached_property
    def own_events(self) -> tuple[type[Event], ...]:
        """The types of event that it adds to those which every rule set has."""
        return tuple(self.narrator_type.passages)

    @cached_property
    def events(self) -> dict[str, type[Event]]:
        """Every type of event that a step can produce, by its stored kind."""
        return {event.kind(): event for event in (*COMMON_EVENTS, *self.own_events)}

    @cached_property
    def event_union(self) -> Any:
        """The type by which a stored event is decoded."""
        return reduce(or_, self.events.values())

    # Scenarios and positions

    @abstractmethod
    def read_scenario(self, document: Document, options: Collection[str], faults: Faults) -> tuple[P, Place]:
        """The position that a scenario sets up, and the place at which play begins.

        It reads as much as can be read. If it adds to `faults`, the position is fit only for `position_faults`.
        """

    @abstractmethod
    def write_scenario(self, position: P, place: Place) -> Document:
        """The scenario from which `read_scenario` would make this position and place."""

    @abstractmethod
    def position_faults(self, position: P) -> list[str]:
        """Every way in which a position breaks the rules. Play never leads to one."""

    @abstractmethod
    def sides_of(self, position: P) -> Sequence[str]:
        """The sides, in the order in which they play."""

    @abstractmethod
    def units_of(self, position: P) -> Sequence[Struct]:
        """All the units. Each has an `id`, and is `at` a hex, a town or None."""

    def unit_facts(self, position: P, unit: str) -> Document:
        """The fields of the unit with this id, as a case expects them."""
        fields = next(each for each in map(asdict, self.units_of(position)) if each["id"] == unit)
        facts: Document = plain_data({key: "none" if value is UNSET else value for key, value in fields.items()})
        return facts | {"at": facts["at"] or "gone"}

    def amend(self, position: P, what: str, name: str, values: Mapping[str, str]) -> list[Change]:
        """Change a position as the umpire asks, and return the changes; or raise a `PbemError`.

        The work is done by `Amendments` in the rule set's `amendments.py`.
        """
        changes: list[Change] = self._module("amendments").Amendments(position).make(what, name, values)
        return changes

    # The sequence of play

    @abstractmethod
    def field_of(self, position: P, play: Play) -> F:
        """The field through which phases change this position."""

    def phase_index(self, name: str) -> int:
        """How many phases of a player turn come before the one with this name."""
        return [phase.name for phase in self.phases].index(name)

    @abstractmethod
    def preview_orders(self, field: F, orders: Sequence[UnitOrder]) -> None:
        """Take note of all of a step's orders before its first phase, for rules that look ahead."""

    def conflicting_orders(self, field: F, orders: Sequence[UnitOrder]) -> dict[int, Refusal]:
        """By entry, the refusals of those of a commander's lines that an earlier line rules out."""
        return {}

    @abstractmethod
    def next_place(self, field: F) -> Place:
        """The place after the phase just run. It may end the game, by setting `Play.outcome`."""

    def awaited(self, position: P, place: Place) -> Audience | None:
        """Who must give orders before play goes on from this place; by default, a side whose turn begins."""
        return Audience(sides=(place.side,)) if place.phase == self.phases[0].name else None

    def courier_delay(self, position: P, place: Place, options: Collection[str], sender: Seat, recipient: Seat) -> int:
        """The turns that a dispatch takes between two commanders; 0 if it goes with the next report."""
        return 0

    # What a reader knows

    @abstractmethod
    def known_to(self, position: P, reader: Seat) -> K:
        """All that a reader may know of a position."""

    def reveal_secrets(self, position: P) -> None:
        """Lay open what was secret until the end, because the players or the umpire have cut the game short."""

    @abstractmethod
    def pieces_in(self, known: K, place: Place) -> list[Piece]:
        """The units that a reader knows of, as the engine needs them to read names and judge conditions."""

    @abstractmethod
    def imagine(self, known: K) -> P:
        """A fresh position that agrees with what is known, with stand-ins for what is not."""

    def imagined_field(self, view: View[K, Event]) -> F:
        """The field as a view's reader imagines it, on which orders can be tried without dice."""
        return self.field_of(self.imagine(view.known), Play.imagined(view))

    @abstractmethod
    def destinations(self, field: F, unit: str) -> list[str]:
        """The empty hexes or towns that the unit with this id could move to."""

    # What a player gets

    @abstractmethod
    def language(self, known: K, names: Names) -> Language:
        """The order language, for a commander who knows this much."""

    def narrator(self, view: View[K, Event]) -> Narrator:
        """The wording of a view."""
        return self.narrator_type(view, partial(self.imagined_field, view))

    def bulletin(self, view: View[K, Event]) -> Bulletin:
        """What the view's step came to, from the rule set's `bulletin.py`."""
        bulletin: Bulletin = self._module("bulletin").bulletin(view)
        return bulletin

    def scene(self, view: View[K, Event]) -> "Scene":
        """What a map of the view shows, from the rule set's `picture.py`."""
        scene: Scene = self._module("picture").scene(view)
        return scene

    def unit_options(self, field: F, unit: str) -> "UnitOptions":
        """What the reader's unit with this id may be told, by the rule set's `unit_options.py`."""
        options: UnitOptions = self._module("unit_options").unit_options(field, unit)
        return options

    def formation_choices(self, field: F) -> "list[Choice]":
        """What any of the reader's formations may be told as a whole."""
        return list(self._module("unit_options").formation_choices(field))

    def army_choices(self, field: F) -> "list[Choice]":
        """What `all` may be told."""
        return list(self._module("unit_options").army_choices(field))

    def threats(self, view: View[K, Event]) -> "Threats":
        """The fronts and zones of a commander's enemy, from the rule set's `overlays.py`."""
        threats: Threats = self._module("overlays").threats(self.imagined_field(view), view.reader.side)
        return threats

    def intentions(self, field: F) -> "Intentions":
        """What the orders that were rehearsed on a field aim at, from the rule set's `overlays.py`."""
        intentions: Intentions = self._module("overlays").intentions(field)
        return intentions

    def draft(self, view: View[K, Event], style: str, stream: Random) -> list[str]:
        """A computer player's lines, from the rule set's `players/purposeful.py` or `players/random.py`."""
        lines: list[str] = self._module(f"players.{style}").draft(view, self.imagined_field(view), stream)
        return lines

    def adviser(self, view: View[K, Event]) -> "Adviser[P, K, F]":
        """What the general's search needs for this view, from the rule set's `players/general.py`."""
        adviser: Adviser[P, K, F] = self._module("players.general").Adviser(self, view)
        return adviser

    def rulebook(self) -> Rulebook:
        """The text of every rule, from the rule set's `data/rulebook.toml`."""
        return convert(packaged(self._package, "rulebook.toml"), Rulebook)

    @abstractmethod
    def printed_tables(self) -> dict[str, list[Table]]:
        """The standard tables by name, laid out for the rules page."""

    @property
    def _package(self) -> str:
        return type(self).__module__.rpartition(".")[0]

    def _module(self, name: str) -> ModuleType:
        """A module of the rule set that most commands do not need, and that is imported only now."""
        return import_module(f"{self._package}.{name}")


AnyRules = RuleSet[Any, Any, Any]
