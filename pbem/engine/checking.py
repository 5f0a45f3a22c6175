"""The check: a commander's lines are played on his own view, so a refusal can never be a probe."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from pbem.engine.orders import Aside, DroppedLine, Order, Pause, Sheet, UnitOrder
from pbem.engine.play import Play
from pbem.engine.reading import Reader, Reading
from pbem.engine.refusals import NOT_AWAITED, PAUSE_TOO_SOON, PHASE_PAST, Refusal
from pbem.engine.ruleset import AnyRules, Phase, Rehearsed
from pbem.engine.views import AnyView
from pbem.notation.blocks import Statement


@dataclass(frozen=True)
class Entry:
    """The verdict on one statement."""

    line: int
    text: str
    orders: list[Order]
    notes: list[str]
    refusal: Refusal | None


@dataclass(frozen=True)
class Checked:
    entries: list[Entry]
    notes: list[str]
    """What will happen without being ordered."""
    missing: list[Refusal]

    @property
    def sound(self) -> bool:
        return not self.missing and not any(entry.refusal for entry in self.entries)

    def sheet(self) -> Sheet[Order]:
        return Sheet(
            lines=tuple(entry.text for entry in self.entries if not entry.refusal),
            orders=tuple(order for entry in self.entries for order in entry.orders),
            dropped=tuple(
                DroppedLine(entry.text, entry.refusal.cause.rule, entry.refusal.reason)
                for entry in self.entries
                if entry.refusal
            ),
        )


def check(rules: AnyRules, view: AnyView, statements: Sequence[Statement]) -> Checked:
    readings = Reader(rules, view).read_all(statements)
    refused: dict[int, Refusal] = {}
    for index, reading in enumerate(readings):
        if refusal := reading.refusal or _untimely(rules, view, reading):
            refused[index] = refusal
    wanted = [order for reading in readings for order in reading.orders if isinstance(order, UnitOrder)]
    # A refused line is dropped whole, which may free or strand later ones: go again until none fails.
    while True:
        rehearsal = _Rehearsal(rules, view, [order for order in wanted if order.entry not in refused])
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
            entries.append(Entry(reading.statement.line, text, orders, rehearsal.notes.get(index, []), None))
    return Checked(entries, rehearsal.remarks, rehearsal.missing)


def _untimely(rules: AnyRules, view: AnyView, reading: Reading) -> Refusal | None:
    now = rules.phase_index(view.place.phase)
    for order in reading.orders:
        if not isinstance(order, Aside) and view.reader.name not in view.awaited:
            return NOT_AWAITED()
        if isinstance(order, UnitOrder) and rules.phase_index(order.phase) < now:
            return PHASE_PAST(phase=order.phase)
        if isinstance(order, Pause) and rules.phase_index(order.phase) <= now:
            return PAUSE_TOO_SOON(now=view.place.phase)
    return None


def _narrowed(orders: Sequence[UnitOrder]) -> list[UnitOrder]:
    """A unit's own line overrides its formation's, and a smaller formation's a larger one's."""
    narrowest: dict[tuple[str, str], int] = {}
    for order in orders:
        for unit in order.units:
            breadth = order.breadth if unit in order.unnamed else 0
            narrowest[unit, order.slot] = min(breadth, narrowest.get((unit, order.slot), breadth))
    narrowed = []
    for order in orders:
        overridden = {unit for unit in order.unnamed if narrowest[unit, order.slot] < order.breadth}
        units = tuple(unit for unit in order.units if unit not in overridden)
        unnamed = tuple(unit for unit in order.unnamed if unit not in overridden)
        narrowed.append(replace(order, units=units, unnamed=unnamed))
    return narrowed


@dataclass
class _Rehearsal:
    """One pass through the phases. It stops after the first phase in which a line fails."""

    rules: AnyRules
    view: AnyView
    orders: list[UnitOrder]
    accepted: dict[int, list[Order]] = field(default_factory=dict)
    notes: dict[int, list[str]] = field(default_factory=dict)
    refused: dict[int, Refusal] = field(default_factory=dict)
    conflicts: dict[int, Refusal] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    missing: list[Refusal] = field(default_factory=list)
    _met: dict[int, bool] = field(default_factory=dict)
    _copies: dict[int, Any] = field(default_factory=dict)
    _uncertain: set[str] = field(default_factory=set)
    """Units whose position or freedom to act hangs on a condition."""

    def run(self) -> None:
        rules = self.rules
        self._position, self._play = rules.imagine(self.view.known), Play.imagined(self.view)
        self._field = rules.field(self._position, self._play)
        self.conflicts = rules.conflicts(self._field, _narrowed(self.orders))
        orders = _narrowed([order for order in self.orders if order.entry not in self.conflicts])
        rules.brief(self._field, orders)
        for order in orders:
            if not order.units:
                self.notes[order.entry] = ["No unit is left to obey it."]
        for phase in rules.phases[rules.phase_index(self.view.place.phase) :]:
            self._play.place = replace(self._play.place, phase=phase.name)
            due = [order for order in orders if order.phase == phase.name and order.units]
            self._judge_conditions(due)
            for order in due:
                self._try(phase, order)
            if self.refused:
                return
            if phase.unordered:
                rest = phase.unordered(self._field, [o for o in orders if self._met.get(o.entry, True)])
                self.remarks += rest.notes
                self.missing += rest.missing

    def _judge_conditions(self, orders: Sequence[UnitOrder]) -> None:
        fresh = [(o.entry, o.condition) for o in orders if o.condition and o.entry not in self._met]
        if fresh:
            seen = self.rules.pieces(self.rules.know(self._position, self.view.reader), self.view.place)
            for entry, condition in fresh:
                met = self._met[entry] = condition.holds(seen, self.view.reader.side)
                verdict = "holds" if met else "does not hold"
                self.notes[entry] = [f"If no die changes things, the condition {verdict}."]

    def _scratch(self, entry: int) -> Any:
        """A copy of the field, on which a line that is not expected to run can be tried."""
        if entry not in self._copies:
            known = self.rules.know(self._position, self.view.reader)
            self._copies[entry] = self.rules.field(self.rules.imagine(known), self._play)
        return self._copies[entry]

    def _try(self, phase: Phase[Any], order: UnitOrder) -> None:
        assert phase.rehearse, f"the {phase.name} phase takes no orders"
        certain = not order.condition and self._uncertain.isdisjoint(order.units)
        met = self._met.get(order.entry, True)
        scene = self._field if met else self._scratch(order.entry)
        try:
            result = phase.rehearse(scene, order)
        except Refusal as refusal:
            if certain or refusal.cause.firm:
                self.refused[order.entry] = refusal
                return
            result = Rehearsed(order, [f"As things stand it would lapse: {refusal.reason}"])
        if order.condition:
            self._uncertain.update(order.units)
        # A route found for a situation that may not arise is no use: it is found again when it does.
        self.accepted.setdefault(order.entry, []).append(result.order if certain else order)
        self.notes.setdefault(order.entry, []).extend(result.notes)
