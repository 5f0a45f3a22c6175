"""The route of a charge (charge-move, lb-32b, lb-32f). Nothing here changes the field."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import NoReturn

from msgspec.structs import replace

from pbem.board.facing import hours_apart
from pbem.board.hexes import Hex
from pbem.engine.prose import counted
from pbem.engine.refusals import Cause, Refusal
from pbem.rules.common.drill.orders import Go
from pbem.rules.la_bataille.formation.formations import CORNER_FACING
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.ground import MP, Costs, Edge, points
from pbem.rules.la_bataille.model.units import Formation, Readiness, Unit
from pbem.rules.la_bataille.movement.routes import OVERSHOOT, explore, go
from pbem.rules.la_bataille.movement.stacking import crowding, fits
from pbem.rules.la_bataille.movement.stances import Stance, allowance, itemised
from pbem.rules.la_bataille.movement.steps import Mover


def must_be_fit(field: Field, unit: Unit) -> None:
    """Refuse a unit that cannot charge at all (lb-32b)."""
    if not unit.is_cavalry:
        raise no.NOT_CAVALRY(unit=unit.name)
    if not unit.at:
        raise no.GONE(unit=unit.name)
    if unit.routed or unit.readiness is not Readiness.FRESH:
        raise no.UNFIT(unit=unit.name, condition="routed" if unit.routed else unit.readiness)
    if field.is_screen(unit):
        raise no.SCREEN(unit=unit.name)
    if field.inside_carre(unit):
        raise no.ENGAGED(unit=unit.name, hex=unit.at)


def charge_allowance(field: Field, unit: Unit) -> int:
    """The half points that a unit has for a charge."""
    return allowance(field, unit) + field.tables.charge.bonus * MP


def is_straight(field: Field, hexes: Sequence[Hex]) -> bool:
    """Whether enough of the last hexes entered lie in a line to double the charge (melee-value)."""
    needed = field.tables.charge.straight
    hours = {field.grid.hexsides_toward(a, b) for a, b in pairwise(hexes[-needed:])}
    return len(hexes) >= needed and len(hours) <= 1


class Charger(Mover):
    """A mover that is bound for one target, by the rules of the charge."""

    def __init__(self, field: Field, unit: Unit, target: Hex) -> None:
        super().__init__(field, unit)
        self.target = target
        self.allowance = charge_allowance(field, unit)
        self.turn_cost = self.veer_cost = field.tables.charge.turn * MP
        top = field.foes(target, unit.side)[0]
        self.against_carre = top.in_carre
        self.entry_is_free = top.in_carre and top.marks.tried

    def start(self) -> Stance:
        """The stance from which it sets off. A long line closes up to ride at a carré."""
        start = super().start()
        return replace(start, wing="") if self.against_carre else start

    def _in_contact(self, stance: Stance) -> list[Hex]:
        """The hexes of a stance that touch the target."""
        return [name for name in stance.hexes if self.field.grid.distance(name, self.target) == 1]

    def _is_held_by_friends(self, name: Hex) -> bool:
        friends = self.field.troops(name, self.unit.side)
        return any(friend.is_infantry or friend.formation is Formation.UNLIMBERED for friend in friends)

    def wing_obstacle(self, formation: Formation, edge: Edge | None, beside: Hex) -> str:
        if edge and self._is_held_by_friends(edge.to):
            return f"its own infantry or guns are at {edge.to}"
        return super().wing_obstacle(formation, edge, beside)

    def on_road(self, formation: Formation) -> bool:
        return False

    def bar(self, stance: Stance, edge: Edge) -> Cause | None:
        if edge.to != self.target and self._in_contact(stance):
            return no.CHARGE_STOPS
        if edge.rough:
            return no.FIRST_HEX if stance.formation is Formation.GENERAL else no.CHARGE_ROUGH
        if self._is_held_by_friends(edge.to):
            return no.MIXED_ASSAULT if edge.to == self.target else no.CHARGE_FRIENDS
        return super().bar(stance, edge)

    def bar_carre(self, name: Hex) -> Cause | None:
        return None if name == self.target else no.ENEMY_HEX

    def step(self, stance: Stance, edge: Edge, extra: Costs = ()) -> Stance:
        """The stance after a step at the gallop, at which a column gets no free turn."""
        veer = 0 if stance.formation in CORNER_FACING else hours_apart(stance.facing, edge.hour) // 2
        taken = super().step(stance, edge, (*extra, ("turn", veer * self.veer_cost)) if veer else extra)
        if edge.to == self.target and self.entry_is_free:
            return replace(taken, spent=stance.spent, items=())
        return taken

    def _finished(self, stance: Stance) -> Stance | None:
        """The stance in which the charge meets its target from here; None if it cannot end here."""
        grid = self.field.grid
        if self.against_carre:
            return stance if stance.at == self.target else None
        for name in self._in_contact(stance) if stance.formation is not Formation.GENERAL else ():
            with suppress(Refusal):  # its wing cannot wheel
                end = self.fronting(stance, grid.hexsides_toward(name, self.target)[0])
                if name in end.hexes and not self.ground.barrier(name, self.target, self.unit.arm, marching=False):
                    return end
        return None

    def _ends(self, starts: Sequence[Stance], limit: int, absent: Collection[Unit]) -> list[Stance]:
        """The ways to end the charge, up to the cheapest that has room."""
        field, unit = self.field, self.unit
        spared = 0 if self.against_carre and not self.entry_is_free else 1
        if starts[0].wing:
            spared += 1

        @cache
        def estimate(name: Hex) -> int:
            return max(field.grid.distance(name, self.target) - spared, 0) * MP

        ends = []
        for stance in explore(self, starts, limit, estimate, variant=self._last_hexes):
            if stance.spent + estimate(stance.at) > limit:
                break
            if (end := self._finished(stance)) and end.spent <= limit:
                ends.append(end)
                limit = end.spent if fits(field, unit, end.at, end.formation, absent, end.wing) else limit
        return ends

    def best(self, starts: Sequence[Stance], limit: int, absent: Collection[Unit] = ()) -> Stance | None:
        """The cheapest charge within a limit; of equals, a straight one."""
        field, ends = self.field, self._ends(starts, limit, absent)
        roomy = (end for end in ends if fits(field, self.unit, end.at, end.formation, absent, end.wing))
        return min(roomy, key=lambda end: (end.spent, not is_straight(field, end.path()), end.shots), default=None)

    def possible(self) -> Stance | None:
        """The best charge from where the unit stands; None if it has none."""
        return self.best([self.start()], self.allowance)

    def route(self, via: Sequence[Hex] = (), absent: Collection[Unit] = ()) -> Stance:
        """The best charge by way of these hexes. It raises the reason, if there is none."""
        unit, starts = self.unit, [self.start()]
        for name in via:
            if name != self.target:
                starts = go(self, starts, Go(to=name))
        if end := self.best(starts, self.allowance, absent):
            return end
        end = self.best(starts, self.allowance + OVERSHOOT, absent)
        if end is None:
            self._explain(starts[0], self._ends(starts, self.allowance, absent), absent)
        change = self.ground.change_cost(unit.arm) if unit.formation is Formation.GENERAL else 0
        cause = no.CHARGE_TOO_DEAR if end.spent - change <= self.allowance else no.CHARGE_TOO_FAR
        raise cause(unit=unit.name, cost=points(end.spent), has=points(self.allowance), items=itemised(end))

    def _last_hexes(self, stance: Stance) -> tuple[Hex, ...]:
        """The hexes behind a stance that will count toward a straight charge, the latest first.

        Near the target, two ways to one hex differ if they came by different hexes: only one may be straight.
        """
        to_go = self.field.grid.distance(stance.at, self.target)
        if not self.against_carre:
            to_go -= 1  # it stops beside the target
        wanted = self.field.tables.charge.straight - to_go
        return tuple(stance.path()[::-1][:wanted]) if wanted > 0 else ()

    def _explain(self, start: Stance, crowded: Sequence[Stance], absent: Collection[Unit]) -> NoReturn:
        """Raise the plainest reason why there is no charge."""
        field, unit = self.field, self.unit
        if crowded and (refusal := crowding(field, unit, crowded[0].at, crowded[0].formation, absent, crowded[0].wing)):
            raise refusal
        bars = {self.bar(start, edge) for edge in self.edges(start).values()}
        if start.formation is Formation.GENERAL and None not in bars:
            raise no.FIRST_HEX(unit=unit.name)
        if any(friend.is_infantry for friend in field.troops(self.target, unit.side)):
            raise no.MIXED_ASSAULT(hex=self.target)
        distance = counted(field.grid.distance(unit.hex, self.target), "hex", "hexes")
        raise no.NO_CHARGE_ROUTE(unit=unit.name, hex=self.target, distance=distance, has=points(self.allowance))
