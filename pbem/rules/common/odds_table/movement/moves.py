"""The movement phase. The same code checks orders on an imagined field and carries them out on the real one."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from pbem.board.hexes import Hex
from pbem.engine.events import Audience
from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Rehearsed, Unordered
from pbem.engine.refusals import Refusal
from pbem.rules.common.hex.marches import MarchEnd
from pbem.rules.common.odds_table.model import refusals as no
from pbem.rules.common.odds_table.model.events import MarchEnded, Moved
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.orders import March, Move
from pbem.rules.common.odds_table.model.units import Fate, Unit
from pbem.rules.common.odds_table.movement import marches
from pbem.rules.common.odds_table.movement.routes import Mover, Trail
from pbem.rules.common.odds_table.wording import receipts

AnOrder = TypeVar("AnOrder", bound=UnitOrder)


class Movement:
    """Carries out movement orders, and keeps what a receipt would say of them in `notes`."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.notes: list[str] = []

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
        unit.march = ()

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

    # Moves

    def move(self, order: Move) -> None:
        """Obey an order to move, enter, exit or halt."""
        self.obey_each(order, lambda unit: self._move(unit, order))

    def _move(self, unit: Unit, order: Move) -> None:
        if not (order.steps or order.exit):
            self.notes.append(f"{unit.name} stays {f'at {unit.at}' if unit.at else 'off the map'}.")
            return
        mover = Mover(self.field, unit, order.enter)
        mover.must_be_free()
        trail, refusal = mover.walk(order.steps, order.exit)
        if not (refusal and self.field.play.rehearsing):
            self.set_out(unit)
            self.go(mover, mover.last_stop(trail) if refusal else trail, leaving=order.exit and not refusal)
        if refusal:
            raise refusal

    # Marches

    def march(self, order: March) -> None:
        """Obey an order to march (march)."""
        company = self._in_turn(self.field.named(order.units), order.goals[0])
        self.obey_each(order, lambda unit: self._march(unit, order, company), order.goals[0])

    def _march(self, unit: Unit, order: March, company: Sequence[Unit]) -> None:
        """Make this turn's part of one unit's march. A leader keeps with the troops of his company."""
        mover = Mover(self.field, unit, order.enter if unit.expected else None)
        mover.must_be_free()
        troops = [other for other in company if other.at and other.strength] if unit.is_leader else []
        trail, rest = marches.leg(mover, (marches.headquarters(mover, troops),) if troops else order.goals)
        if troops:
            rest = next((other.march for other in troops if other.march), MarchEnd.ARRIVED)
        unit.march = order.goals if order.lasting else ()  # if `set_out` holds it back, it tries again next turn
        if trail.path:
            self.set_out(unit)
        unit.march = rest if order.lasting and isinstance(rest, tuple) else ()
        self.go(mover, trail, sequel=receipts.sequel(rest, order.lasting))
        if order.lasting and isinstance(rest, MarchEnd):
            self.field.emit(MarchEnded(rule="march", audience=Audience(sides=(unit.side,)), unit=unit.id, why=rest))

    # After the orders

    def finish(self) -> None:
        """Move the units that have no order: earlier marches go on, and arrivals come on (arrivals)."""
        field = self.field
        idle = [u for u in field.position.units if u.side == field.side and u.id not in field.ordered]
        self._go_on_marching(idle)
        for unit in filter(field.is_due, idle):
            mover = Mover(field, unit)
            stops = (trail for trail in mover.reach().values() if trail.at not in mover.zones)
            self.go(mover, next(stops, mover.start))

    def rehearse_finish(self) -> Unordered:
        """What the units that have no order will do."""
        self.finish()
        return Unordered(self.notes)

    def _go_on_marching(self, idle: Sequence[Unit]) -> None:
        columns: dict[tuple[Hex, str], list[Unit]] = {}
        for unit in idle:
            if unit.march and (unit.at or self.field.is_due(unit)):
                columns.setdefault((unit.march[-1], unit.command), []).append(unit)
        for (goal, _), units in columns.items():
            for unit in self._in_turn(units, goal):
                order = March(text=f"{unit.name} march to {goal}", goals=unit.march, lasting=True, unnamed=(unit.id,))
                try:
                    unit.march = ()
                    self._march(unit, order, units)
                except Refusal as refusal:
                    self._fail(order, unit, refusal)
