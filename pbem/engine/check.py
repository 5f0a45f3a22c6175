"""The check: a commander's lines are played on his own view, so a refusal can never be a probe."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from pbem import limits
from pbem.engine.contingency import Contingencies
from pbem.engine.orders import Aside, DroppedLine, Order, OrderSheet, Pause, SetStanding, UnitOrder
from pbem.engine.phases import Rehearsed
from pbem.engine.play import Play
from pbem.engine.reader import Reader, Reading
from pbem.engine.refusals import NOT_AWAITED, PAUSE_TOO_SOON, PHASE_PAST, Refusal
from pbem.engine.ruleset import AnyRules
from pbem.engine.standing import with_order
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.notation.blocks import Statement, Tail


class Entry(Struct, frozen=True):
    """The verdict on one statement."""

    line: int
    text: str
    orders: list[Order]
    notes: list[str]
    refusal: Refusal | None
    doubtful: bool = False
    """Whether it hangs on a condition, and would lapse as things stand."""
    may_be_tail: bool = False
    """Whether it may have been meant as the rest of the comment or dispatch above it."""


class Checked(Struct, frozen=True):
    """The verdict on all of a commander's lines."""

    entries: list[Entry]
    notes: list[str]
    """What will happen without being ordered."""
    missing: list[Refusal]
    completion: list[str]
    """Lines that would supply what is missing."""
    warnings: list[str]
    """What the lines leave undone, and have probably forgotten."""

    @property
    def sound(self) -> bool:
        """Whether no line is refused and nothing is missing."""
        return not self.missing and not any(entry.refusal for entry in self.entries)

    def sheet(self) -> OrderSheet[Order]:
        """The accepted orders, as a step takes them."""
        return OrderSheet(
            lines=tuple(entry.text for entry in self.entries if not entry.refusal),
            orders=tuple(order for entry in self.entries for order in entry.orders),
            dropped=tuple(
                DroppedLine(entry.text, entry.refusal.cause.rule, entry.refusal.reason)
                for entry in self.entries
                if entry.refusal
            ),
        )


def check(rules: AnyRules, view: AnyView, statements: Sequence[Statement]) -> Checked:
    """Read a commander's statements, and rehearse them phase by phase on his view."""
    return _checked(rules, view, statements)[0]


def check_and_foresee(
    rules: AnyRules, view: AnyView, statements: Sequence[Statement]
) -> tuple[Checked, tuple[Any, AnyView] | None]:
    """The verdict and, if he is awaited, what `rehearsed` would give, for the price of one rehearsal."""
    checked, rehearsal = _checked(rules, view, statements)
    return checked, rehearsal.outcome() if view.reader.name in view.awaited else None


def _checked(rules: AnyRules, view: AnyView, statements: Sequence[Statement]) -> "tuple[Checked, _Rehearsal]":
    readings = Reader(rules, view).read_all(statements)
    refused: dict[int, Refusal] = {}
    for index, reading in enumerate(readings):
        if refusal := reading.refusal or _untimely(rules, view, reading):
            refused[index] = refusal
    wanted = [order for reading in readings for order in reading.orders if isinstance(order, UnitOrder)]
    pauses = (o for i, r in enumerate(readings) for o in r.orders if isinstance(o, Pause) and i not in refused)
    paused = min((rules.phase_index(pause.phase) for pause in pauses), default=len(rules.phases))
    view = _with_standing_orders(view, [o for i, r in enumerate(readings) if i not in refused for o in r.orders])
    # A refused line is dropped whole, which may free or strand later ones: go again until none fails.
    while True:
        rehearsal = _Rehearsal(rules, view, [order for order in wanted if order.entry not in refused], paused)
        if view.reader.name in view.awaited:
            rehearsal.run()
        if not rehearsal.refused:
            break
        refused |= rehearsal.refused
    refused |= rehearsal.conflicts
    entries = []
    for index, reading in enumerate(readings):
        text = reading.text or reading.statement.text
        if index in refused:
            entries.append(Entry(reading.statement.line, text, [], [], refused[index]))
        else:
            common = [order for order in reading.orders if not isinstance(order, UnitOrder)]
            orders = common + rehearsal.accepted.get(index, [])
            notes = rehearsal.notes.get(index) or _standing_notes(rules, common)
            doubts = (index in rehearsal.doubtful, reading.statement.tail is Tail.PERHAPS)
            entries.append(Entry(reading.statement.line, text, orders, notes, None, *doubts))
    return Checked(entries, rehearsal.remarks, rehearsal.missing, rehearsal.completion, rehearsal.warnings), rehearsal


def rehearsed(rules: AnyRules, view: AnyView, checked: Checked) -> tuple[Any, AnyView]:
    """The imagined field after an awaited commander's accepted lines, and the view that he would have of it."""
    orders = checked.sheet().orders
    accepted = [order for order in orders if isinstance(order, UnitOrder)]
    rehearsal = _Rehearsal(rules, _with_standing_orders(view, orders), accepted, len(rules.phases))
    rehearsal.run()
    return rehearsal.outcome()


class Checker:
    """Checks orders on one view. It keeps its last verdict, which a receipt and then a step both need."""

    def __init__(self, rules: AnyRules, view: AnyView) -> None:
        self.rules = rules
        self.view = view
        self.check = lru_cache(maxsize=1)(partial(check, rules, view))


def _with_standing_orders(view: AnyView, orders: Sequence[Order]) -> AnyView:
    """The view with the standing orders among these in force, as they will be when the step runs."""
    book = view.standing
    for order in (order for order in orders if isinstance(order, SetStanding)):
        book = with_order(book, view.reader.name, order)
    return replace(view, standing=book)


def _standing_notes(rules: AnyRules, orders: Sequence[Order]) -> list[str]:
    """What a receipt says of the standing orders among these."""
    return [
        note
        for order in orders
        for topic in rules.topics
        if isinstance(order, SetStanding) and order.topic == topic.name
        for words, note in topic.notes.items()
        if f"{order.value} ".startswith(f"{words} ")
    ]


def _untimely(rules: AnyRules, view: AnyView, reading: Reading) -> Refusal | None:
    """The refusal of a statement that comes at the wrong time, if it does."""
    now = rules.phase_index(view.place.phase)
    for order in reading.orders:
        if not isinstance(order, Aside) and view.reader.name not in view.awaited:
            return NOT_AWAITED()
        if isinstance(order, UnitOrder) and rules.phase_index(order.phase) < now:
            return PHASE_PAST(phase=order.phase)
        if isinstance(order, Pause) and rules.phase_index(order.phase) <= now:
            return PAUSE_TOO_SOON(now=view.place.phase)
    return None


def narrowed(orders: Sequence[UnitOrder]) -> list[UnitOrder]:
    """The orders, each without the units that have a narrower one.

    A unit's own line overrides its formation's, and a smaller formation's a larger one's.
    """
    narrowest: dict[tuple[str, str], int] = {}
    for order in orders:
        in_formation = set(order.unnamed)
        for unit in order.units:
            breadth = order.breadth if unit in in_formation else 0
            narrowest[unit, order.slot] = min(breadth, narrowest.get((unit, order.slot), breadth))
    kept = []
    for order in orders:
        overridden = {unit for unit in order.unnamed if narrowest[unit, order.slot] < order.breadth}
        units = tuple(unit for unit in order.units if unit not in overridden)
        unnamed = tuple(unit for unit in order.unnamed if unit not in overridden)
        kept.append(replace(order, units=units, unnamed=unnamed))
    return kept


class _Rehearsal(Struct, dict=True):
    """One pass through the phases. It stops after the first phase in which a line fails."""

    rules: AnyRules
    view: AnyView
    orders: list[UnitOrder]
    paused: int
    """The index of the first phase that a pause puts off. Its duties, and later ones, can wait."""
    accepted: dict[int, list[Order]] = {}
    notes: dict[int, list[str]] = {}
    refused: dict[int, Refusal] = {}
    conflicts: dict[int, Refusal] = {}
    doubtful: set[int] = set()
    remarks: list[str] = []
    missing: list[Refusal] = []
    completion: list[str] = []
    warnings: list[str] = []
    _foreseen: set[int] = set()
    """The lines that come so early that it is already known whether they apply."""
    _copies: dict[int, Any] = {}
    """By entry, the fields on which lines that would not apply are tried."""
    _uncertain: set[str] = set()
    """Units whose position or freedom to act hangs on a condition."""

    def run(self) -> None:
        rules = self.rules
        self._lines = Contingencies(self.view.reader.side)
        self._position, self._play = rules.imagine(self.view.known), Play.imagined(self.view)
        ordered_phases = {kind.phase for kind in rules.order_kinds}
        self._field = rules.field_of(self._position, self._play)
        self.conflicts = rules.conflicting_orders(self._field, narrowed(self.orders))
        orders = narrowed([order for order in self.orders if order.entry not in self.conflicts])
        rules.preview_orders(self._field, orders)
        for order in orders:
            if not order.units:
                self.notes[order.entry] = ["No unit is left to obey it."]
        foreseen = True  # until a phase has run in which dice or a teammate could change things
        teamed = len(self.view.awaited) > 1
        for phase in rules.phases[rules.phase_index(self.view.place.phase) :]:
            self._play.place = replace(self._play.place, phase=phase.name)
            due = [order for order in orders if order.phase == phase.name and order.units]
            self._judge(due)
            if foreseen:
                self._foreseen.update(order.entry for order in due)
            foreseen = foreseen and not (teamed or due) and phase.name in ordered_phases
            for order in due:
                self._try(order)
            if self.refused:
                return
            if phase.rehearse:
                rest = phase.rehearse(self._field, [o for o in orders if self._lines.applies.get(o.entry, True)])
                self.remarks += rest.notes
                if rules.phase_index(phase.name) < self.paused:
                    self.missing += rest.missing
                    self.warnings += rest.warnings
                    self.completion += rest.completion
                self.refused |= rest.refused
            if self.refused:
                return

    def outcome(self) -> tuple[Any, AnyView]:
        """The field as the pass has left it, and the reader's view of that."""
        reader = self.view.reader
        events = [shown for event in self._play.events if (shown := event.shown_to(reader))]
        return self._field, replace(self.view, known=self.rules.known_to(self._position, reader), events=events)

    def _judge(self, orders: Sequence[UnitOrder]) -> None:
        """Judge the conditions of a phase's orders, and note on each line whether it would apply."""
        rules, lines = self.rules, self._lines
        known = partial(rules.known_to, self._position, self.view.reader)
        for order in lines.judge(orders, lambda: rules.pieces_in(known(), self.view.place)):
            applies = lines.applies[order.entry]
            if order.entry in lines.superseded:
                self.notes[order.entry] = ["If no die changes things, an earlier line applies instead."]
            elif order.condition:
                verdict = "holds" if applies else "does not hold"
                self.notes[order.entry] = [f"If no die changes things, the condition {verdict}."]
            if not applies:  # it is still worth trying, on a copy of the field
                if len(self._copies) >= limits.CONDITIONS:
                    raise PbemError(
                        f"The orders are over the limit of {limits.CONDITIONS} conditions and alternatives."
                    )
                self._copies[order.entry] = rules.field_of(rules.imagine(known()), self._play.muted())

    def _try(self, order: UnitOrder) -> None:
        """Rehearse one order. It is refused only if it is sure to fail; otherwise its receipt warns of a lapse."""
        applies = self._lines.applies[order.entry]
        settled = order.entry in self._lines.alternatives or self._uncertain.isdisjoint(order.units)
        foreseen = order.entry in self._foreseen
        certain = applies and settled and (foreseen or not order.condition)
        try:
            result = self.rules.kind_of(order).rehearse(self._copies.get(order.entry, self._field), order)
        except Refusal as refusal:
            if certain or refusal.cause.firm:
                self.refused[order.entry] = refusal
                return
            if applies:
                self.doubtful.add(order.entry)
            result = Rehearsed(order, [f"As things stand it would lapse: {refusal.reason}"])
        if order.condition and not foreseen:
            self._uncertain.update(order.units)
        # A route found for a situation that may not arise is no use: it is found again when it does.
        self.accepted.setdefault(order.entry, []).append(result.order if certain else order)
        self.notes.setdefault(order.entry, []).extend(result.notes)
