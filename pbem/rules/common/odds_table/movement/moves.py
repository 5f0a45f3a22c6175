"""The movement phase. The same code checks orders on an imagined field and carries them out on the real one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.engine.events import Audience
from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Rehearsed, Unordered
from pbem.engine.refusals import Refusal
from pbem.rules.common.hex.marches import MarchEnd
from pbem.rules.common.odds_table.corrections import SWAP
from pbem.rules.common.odds_table.model import refusals as no
from pbem.rules.common.odds_table.model.events import MarchEnded, Moved
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.journeys import Journey
from pbem.rules.common.odds_table.model.orders import March, Move
from pbem.rules.common.odds_table.model.units import Fate, Unit
from pbem.rules.common.odds_table.movement import marches
from pbem.rules.common.odds_table.movement.routes import Mover, Trail
from pbem.rules.common.odds_table.movement.stacking import Count
from pbem.rules.common.odds_table.wording import receipts

AnOrder = TypeVar("AnOrder", bound=UnitOrder)


class Movement:
    """Carries out movement orders, and keeps what a receipt would say of them in `notes`."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.notes: list[str] = []
        self._refused: dict[int, Refusal] = {}

    # What every movement order has in common

    def rehearse(self, order: AnOrder, obey: Callable[[AnOrder], None]) -> Rehearsed:
        """Obey an order for its notes. If it is refused, none of its units has moved."""
        with self.field.undone_if_refused(self.field.named(order.units)):
            obey(order)
        return Rehearsed(order, self.notes)

    def obey_each(self, order: UnitOrder, deed: Callable[[Unit], None], goal: Hex | None = None) -> None:
        """Have each of an order's units in turn do a deed, as its move for the turn. A march gives its `goal`."""
        for unit in self._in_turn(self.field.named(order.units), goal):
            try:
                self.give_order(unit, order)
                deed(unit)
            except Refusal as refusal:
                self._fail(order, unit, refusal)

    def give_order(self, unit: Unit, order: UnitOrder) -> None:
        """Use up a unit's one move of the turn, which ends any earlier march (one-order)."""
        if unit.id in self.field.ordered:
            raise no.MOVED(unit=unit.name)
        self.field.ordered.add(unit.id)
        unit.end_march()

    def set_out(self, unit: Unit) -> None:
        """Raise a `Refusal` if the rule set holds back a unit that is about to move."""

    def _in_turn(self, units: list[Unit], goal: Hex | None) -> list[Unit]:
        """The units in the order in which they move.

        A march goes front first, leaders last. In a move, leaders go between, so that a full stack can follow.
        """
        troops, leaders = [u for u in units if not u.is_leader], [u for u in units if u.is_leader]
        if goal:
            return sorted(troops, key=lambda unit: self.field.grid.distance(unit.at or goal, goal)) + leaders
        limit = self.field.tables.movement.stack
        return troops[:limit] + leaders + troops[limit:]

    def _fail(self, order: UnitOrder, unit: Unit, refusal: Refusal) -> None:
        """Let an order lapse for one unit. A check refuses the line instead, if it names that unit."""
        if not self.field.play.rehearsing:
            self.field.play.lapse(order.text, [unit.id], refusal)
        elif unit.id in order.unnamed:
            self.notes.append(f"Left out: {refusal.reason}")
        else:
            raise refusal

    def go(self, mover: Mover, trail: Trail, leaving: bool = False, sequel: str = "") -> None:
        """Take a unit along a planned trail, and off the map if it is `leaving`. `sequel` ends its note."""
        field, unit = self.field, mover.unit
        if field.play.rehearsing and field.is_readers(unit):
            self.notes.append(receipts.course(mover, trail, leaving) + sequel)
        if not (trail.path or leaving):
            return
        origin, unit.moved = unit.at, True
        field.put(unit, None if leaving else trail.at)
        if leaving:
            unit.fate, tally = Fate.EXITED, field.position.score[unit.side]
            tally.exited += unit.strength
            if unit.strength:
                tally.exited_units += 1
        rule = "exit" if leaving else "move-cost" if origin else "arrivals"
        seen = field.witnesses(unit)
        field.emit(Moved(rule=rule, audience=seen, unit=unit.id, origin=origin, path=trail.path, exited=leaving))

    @contextmanager
    def _journey(self, unit: Unit, order: Move | March, trail: Trail) -> Iterator[None]:
        """Record the move that the block makes, so that the count of the stacks can turn it back (stacking)."""
        field, before, first = self.field, unit.duplicate(), len(self.field.play.events)
        yield
        if field.play.applies(SWAP) and unit.at != before.at:
            field.journeys[unit.id] = Journey(unit, before, order, trail.path, tuple(field.play.events[first:]))

    # Moves

    def move(self, order: Move) -> None:
        """Obey an order to move, enter, exit or halt."""
        self.obey_each(order, lambda unit: self._move(unit, order))

    def _move(self, unit: Unit, order: Move) -> None:
        if not (order.steps or order.exit):
            if unit.expected and not unit.may_wait:
                raise no.MUST_ARRIVE(unit=unit.name)
            self.notes.append(f"{unit.name} stays {f'at {unit.at}' if unit.at else 'off the map'}.")
            return
        mover = Mover(self.field, unit, order.enter)
        mover.must_be_free(hopeful=True)
        trail, refusal = mover.walk(order.steps, order.exit)
        if not (refusal and self.field.play.rehearsing):
            self.set_out(unit)
            trail = mover.last_stop(trail) if refusal else trail
            with self._journey(unit, order, trail):
                self.go(mover, trail, leaving=order.exit and not refusal)
        if refusal:
            raise refusal

    # Marches

    def march(self, order: March) -> None:
        """Obey an order to march (march)."""
        company = self._in_turn(self.field.named(order.units), order.goals[0])
        advice = marches.advice_on(self.field, company, order) if self.field.play.rehearsing else []
        self.obey_each(order, lambda unit: self._march(unit, order, company), order.goals[0])
        self.notes += advice

    def _march(self, unit: Unit, order: March, company: Sequence[Unit]) -> None:
        """Make this turn's part of one unit's march."""
        caution = marches.caution_of(self.field, unit) if order.safely else None
        mover = Mover(self.field, unit, order.enter if unit.expected else None, caution)
        mover.must_be_free()
        if order.exit:
            mover.must_be_exit(order.goals[-1])
        trail, rest, leaving = self._leg(mover, order, company)
        if order.lasting:  # if it is held back or turned back, it tries again next turn
            unit.keep_marching(order.goals, order.safely, order.exit)
        if trail.path or leaving:
            self.set_out(unit)
        with self._journey(unit, order, trail):
            if order.lasting and isinstance(rest, tuple):
                unit.march = rest
            else:
                unit.end_march()
            self.go(mover, trail, leaving, receipts.sequel(rest, order))
            if order.lasting and isinstance(rest, MarchEnd) and not leaving:
                self._tell_of_end(unit, order.goals[-1], rest)

    def _leg(self, mover: Mover, order: March, company: Sequence[Unit]) -> marches.Leg:
        """The leg that a unit makes. A leader keeps with the troops of his company, and marches as long as they do."""
        troops = [other for other in company if other.at and other.strength] if mover.unit.is_leader else []
        if not troops:
            return marches.Marcher(mover).leg(order.goals, order.exit)
        trail = marches.Marcher(mover).leg((marches.headquarters(mover, troops),), exiting=False).trail
        return marches.Leg(trail, next((other.march for other in troops if other.march), MarchEnd.ARRIVED))

    def _tell_of_end(self, unit: Unit, goal: Hex, why: MarchEnd) -> None:
        event = MarchEnded(rule="march", audience=Audience(sides=(unit.side,)), unit=unit.id, why=why)
        self.field.emit(replace(event, goal=goal, at=unit.at) if self.field.explains else event)

    # After the orders

    def finish(self) -> None:
        """End the phase: earlier marches go on, the stacks are counted, and arrivals with no order come on."""
        field = self.field
        idle = [u for u in field.position.units if u.side == field.side and u.id not in field.ordered]
        self._go_on_marching(idle)
        count = Count(field)
        count.run()
        self.notes += count.notes
        self._refused = count.refused
        for unit in filter(field.is_due, field.position.units):
            if unit.side == field.side and (unit.id not in field.ordered or not unit.may_wait):
                self._bring_on(unit)

    def _bring_on(self, unit: Unit) -> None:
        """Bring an arrival on by its cheapest hex. Only one that may not wait enters an enemy zone (arrivals)."""
        field, mover = self.field, Mover(self.field, unit)
        reach = list(mover.reach().values())
        stops = [trail for trail in reach if trail.at not in mover.zones]
        if not unit.may_wait:
            stops += reach
        self.go(mover, stops[0] if stops else mover.start)
        if field.explains and not (stops or field.play.rehearsing):
            field.play.lapse(f"{unit.name} enter", [unit.id], no.NO_ENTRY(unit=unit.name, entry=unit.entry))

    def rehearse_finish(self) -> Unordered:
        """What the units that have no order will do."""
        self.finish()
        return Unordered(self.notes, refused=self._refused)

    def _go_on_marching(self, idle: Sequence[Unit]) -> None:
        columns: dict[tuple[Hex, str], list[Unit]] = {}
        for unit in idle:
            if unit.march and (unit.at or self.field.is_due(unit)):
                columns.setdefault((unit.march[-1], unit.command), []).append(unit)
        for (goal, _), units in columns.items():
            for unit in self._in_turn(units, goal):
                order = March(
                    text=f"{unit.name} march to {goal}{receipts.march_manner(unit.safely, unit.exiting)}",
                    goals=unit.march,
                    lasting=True,
                    safely=unit.safely,
                    exit=unit.exiting,
                    unnamed=(unit.id,),
                )
                try:
                    unit.end_march()
                    self._march(unit, order, units)
                except Refusal as refusal:
                    self._fail(order, unit, refusal)
