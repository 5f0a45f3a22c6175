"""The movement phase. The same code checks orders on an imagined field and carries them out on the real one."""

from collections.abc import Sequence

from pbem.board.hexes import Hex
from pbem.engine.events import Audience
from pbem.engine.orders import UnitOrder
from pbem.engine.refusals import Refusal
from pbem.engine.ruleset import Rehearsed, Unordered
from pbem.rules.common.odds_table.model import refusals as no
from pbem.rules.common.odds_table.model.events import MarchEnd, MarchEnded, Moved
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.orders import March, Move
from pbem.rules.common.odds_table.model.units import Fate, Unit
from pbem.rules.common.odds_table.movement import marches
from pbem.rules.common.odds_table.movement.routes import Mover, Trail
from pbem.rules.common.odds_table.wording import receipts


class Movement:
    def __init__(self, field: Field) -> None:
        self.field = field
        self.notes: list[str] = []

    def run(self, orders: Sequence[UnitOrder]) -> None:
        for order in orders:
            self.obey(order)
        self.go_on()

    def rehearse(self, order: UnitOrder) -> Rehearsed:
        with self.field.tentatively(self.field.named(order.units)):
            self.obey(order)
        return Rehearsed(order, self.notes)

    def unordered(self) -> Unordered:
        self.go_on()
        return Unordered(self.notes)

    def set_out(self, unit: Unit) -> None:
        """Raise a `Refusal` if a unit that is about to move is held back."""

    def obey(self, order: UnitOrder) -> None:
        field = self.field
        units = self._in_turn(field.named(order.units), order.goals[0] if isinstance(order, March) else None)
        for unit in units:
            try:
                self.give_order(unit, order)
                if isinstance(order, March):
                    self._march(unit, order, units)
                else:
                    self.move(unit, order)
            except Refusal as refusal:
                self._fail(order, unit, refusal)

    def give_order(self, unit: Unit, order: UnitOrder) -> None:
        if unit.id in self.field.ordered:
            raise no.MOVED(unit=unit.name)
        self.field.ordered.add(unit.id)
        unit.march = ()

    def _in_turn(self, units: list[Unit], goal: Hex | None) -> list[Unit]:
        """A march goes front first, leaders last. In a move, leaders go between, so that a full stack can follow."""
        troops, leaders = [u for u in units if not u.is_leader], [u for u in units if u.is_leader]
        if goal:
            return sorted(troops, key=lambda unit: self.field.grid.distance(unit.at or goal, goal)) + leaders
        limit = self.field.tables.movement.stack
        return troops[:limit] + leaders + troops[limit:]

    def _fail(self, order: UnitOrder, unit: Unit, refusal: Refusal) -> None:
        if not self.field.imagined:
            self.field.play.lapse(order.text, [unit.id], refusal)
        elif unit.id in order.unnamed:
            self.notes.append(f"Left out: {refusal.reason}")
        else:
            raise refusal

    def move(self, unit: Unit, order: UnitOrder) -> None:
        assert isinstance(order, Move)
        if not (order.steps or order.exit):
            self.notes.append(f"{unit.name} stays {f'at {unit.at}' if unit.at else 'off the map'}.")
            return
        mover = Mover(self.field, unit, order.enter)
        mover.must_be_free()
        trail, refusal = mover.walk(order.steps, order.exit)
        if not (refusal and self.field.imagined):
            self.set_out(unit)
            self.go(mover, mover.last_stop(trail) if refusal else trail, leaving=order.exit and not refusal)
        if refusal:
            raise refusal

    def go(self, mover: Mover, trail: Trail, leaving: bool = False, sequel: str = "") -> None:
        field, unit = self.field, mover.unit
        if field.imagined and field.is_readers(unit):
            self.notes.append(receipts.course(mover, trail, leaving) + sequel)
        if not (trail.path or leaving):
            return
        origin, unit.moved = unit.at, True
        field.put(unit, None if leaving else trail.at)
        if leaving:
            unit.fate, tally = Fate.EXITED, field.position.score[unit.side]
            tally.exited += unit.strength
            tally.exited_units += bool(unit.strength)
        rule, seen = "exit" if leaving else "move-cost" if origin else "arrivals", field.witnesses(unit)
        field.emit(Moved(rule=rule, audience=seen, unit=unit.id, origin=origin, path=trail.path, exited=leaving))

    def _march(self, unit: Unit, order: March, company: Sequence[Unit]) -> None:
        mover = Mover(self.field, unit, order.enter if unit.expected else None)
        mover.must_be_free()
        troops = [other for other in company if other.at and other.strength] if unit.is_leader else []
        trail, rest = marches.leg(mover, (marches.headquarters(mover, troops),) if troops else order.goals)
        if troops:
            rest = next((other.march for other in troops if other.march), MarchEnd.ARRIVED)
        unit.march = order.goals if order.lasting else ()  # a failed initiative costs it this turn only
        if trail.path:
            self.set_out(unit)
        unit.march = rest if order.lasting and isinstance(rest, tuple) else ()
        self.go(mover, trail, sequel=receipts.sequel(rest, order.lasting))
        if order.lasting and isinstance(rest, MarchEnd):
            self.field.emit(MarchEnded(rule="march", audience=Audience(sides=(unit.side,)), unit=unit.id, why=rest))

    def go_on(self) -> None:
        """Earlier marches continue, and arrivals without orders come on."""
        field = self.field
        idle = [u for u in field.position.units if u.side == field.side and u.id not in field.ordered]
        columns: dict[tuple[Hex, str], list[Unit]] = {}
        for unit in idle:
            if unit.march and (unit.at or field.is_due(unit)):
                columns.setdefault((unit.march[-1], unit.command), []).append(unit)
        for (goal, _), units in columns.items():
            for unit in self._in_turn(units, goal):
                order = March(text=f"{unit.name} march to {goal}", goals=unit.march, lasting=True, unnamed=(unit.id,))
                try:
                    unit.march = ()
                    self._march(unit, order, units)
                except Refusal as refusal:
                    self._fail(order, unit, refusal)
        for unit in filter(field.is_due, idle):
            mover = Mover(field, unit)
            stops = (trail for trail in mover.reach().values() if trail.at not in mover.zones)
            self.go(mover, next(stops, mover.start))
