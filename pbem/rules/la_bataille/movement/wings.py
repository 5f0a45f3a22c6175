"""The second hex of a moving unit: extending, closing, wheeling and keeping abreast (premier-long-line)."""

from contextlib import suppress
from typing import get_args

from msgspec.structs import replace

from pbem.board.facing import hours_apart, turned
from pbem.board.hexes import Hex
from pbem.engine.refusals import Refusal
from pbem.rules.common.drill.orders import Side
from pbem.rules.la_bataille.formation.formations import least_for_two_hexes
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.ground import MP, Edge
from pbem.rules.la_bataille.model.units import Formation
from pbem.rules.la_bataille.movement.hazards import BaseMover
from pbem.rules.la_bataille.movement.stances import Deed, Stance
from pbem.rules.la_bataille.wording.phrases import posture


class WingMover(BaseMover):
    """Works out where a unit's wing can go, and at what cost."""

    def wing_obstacle(self, formation: Formation, edge: Edge | None, beside: Hex) -> str:
        """What keeps a wing from a step that should bring it beside a hex, in words; empty if nothing does."""
        if edge is None:
            return "the map ends there"
        if hexside := edge.barrier or self.ground.barrier(beside, edge.to, self.unit.arm, marching=False):
            return f"a {hexside} cuts off {edge.to}"
        if self.hazards(edge.to).foes:
            return f"the enemy holds {edge.to}"
        if edge.cost is None or (edge.rough and formation is Formation.LINE):
            return f"{edge.to} is {self.ground.terrain(edge.to)}"
        return ""

    def _wing_step(self, stance: Stance, hour: int, beside: Hex, deed: str) -> Edge:
        """The step of a wing from where it stands through a hexside, or its refusal."""
        edge = self.ground.edges(stance.wing or stance.at, self.unit.arm).get(hour)
        if obstacle := self.wing_obstacle(stance.formation, edge, beside):
            raise no.WING_BLOCKED(unit=self.unit.name, deed=deed, obstacle=obstacle)
        assert edge
        return edge

    def _with_wing(self, stance: Stance, wing: Hex) -> Stance:
        return replace(stance, wing=wing, halted=stance.halted or self.hazards(wing).stops)

    def _wheel(self, stance: Stance, facing: int, pivot: Hex) -> Stance:
        """The stance after a unit in two hexes has turned on one of them, which becomes `at` (premier-long-line).

        Each 60 degrees swings the other end one hex, at that hex's cost if it is dearer than a turn. To face about,
        both ends stay where they are.
        """
        grid, swings = self.field.grid, hours_apart(stance.facing, facing) // 2
        end, cost = next(name for name in stance.hexes if name != pivot), swings * self.turn_cost
        by = 2 if turned(stance.facing, 2 * swings) == facing else -2
        for _ in range(swings if swings < 3 else 0):
            hour = turned(grid.hexsides_toward(pivot, end)[0], 2 * by)
            swung = self._wing_step(replace(stance, wing=end), hour, pivot, f"wheel on {pivot} to face {facing}")
            end, cost = swung.to, cost + max((swung.cost or 0) - self.turn_cost, 0)
        wheeled = replace(self._in_place(stance, Deed.TURN, ("wheel", cost), facing, stance.formation), at=pivot)
        return replace(wheeled, wing=end) if end in stance.hexes else self._with_wing(wheeled, end)

    def extend(self, stance: Stance, side: Side | None) -> Stance:
        """The stance after taking a second hex on one side or, with no side, closing into one; or its refusal."""
        field = self.field
        if not field.premier:
            raise no.NEEDS_PREMIER(verb="extend" if side else "close")
        self._must_be_free(stance)
        cost = field.premier.extend * MP
        if side is None:
            closed = self._in_place(stance, Deed.EXTEND, ("close", cost), stance.facing, stance.formation)
            return closed if stance.wing else stance
        self._must_be_able_to_extend(stance.formation)
        hour = turned(stance.facing, 3 if side == "right" else -3)
        wing = self._wing_step(replace(stance, wing=""), hour, stance.at, f"extend {side} of {stance.at}").to
        if wing == stance.wing:
            return stance
        extended = self._in_place(stance, Deed.EXTEND, ("extend", cost), stance.facing, stance.formation)
        return self._with_wing(extended, wing)

    def extensions(self, stance: Stance) -> list[Stance]:
        """The stances that extending can lead to, on whichever sides the unit can."""
        found = []
        for side in get_args(Side):
            with suppress(Refusal):
                found.append(self.extend(stance, side))
        return found

    def _must_be_able_to_extend(self, formation: Formation) -> None:
        unit = self.unit
        least = least_for_two_hexes(self.field.premier, unit, formation)
        if least is None:
            raise no.NOT_IN_LINE(unit=unit.name, what="a leader" if unit.is_leader else posture(formation))
        if unit.increments < least:
            cause = no.TOO_FEW_RIDERS if unit.is_cavalry and formation is Formation.LINE else no.TOO_FEW
            raise cause(unit=unit.name, increments=unit.increments, least=least)

    def is_too_thick(self, stance: Stance) -> bool:
        """Whether skirmishers would stand in one hex, though they need two (premier-skirmishers)."""
        unit = self.unit
        if stance.formation is not Formation.SKIRMISH or stance.wing or self.hazards(stance.at).foes:
            return False
        began_so = unit.formation is Formation.SKIRMISH and not unit.wing
        return not began_so and self.field.may_stand_in_two(unit, Formation.SKIRMISH)
