"""What one unit may do next in its move, and at what cost. Nothing here changes the field."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from pbem.board.facing import hours_apart, turned
from pbem.board.hexes import Hex
from pbem.engine.prose import listing
from pbem.engine.refusals import Cause, Refusal
from pbem.rules.common.drill.paths import history
from pbem.rules.common.drill.receipts import in_runs
from pbem.rules.la_bataille.formation.formations import (
    CORNER_FACING,
    OPEN_GROUND_ONLY,
    formation_on,
    formations_of,
    suits,
)
from pbem.rules.la_bataille.formation.fronts import arcs
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.ground import MP, Costs, Edge, points
from pbem.rules.la_bataille.model.units import Formation, Unit
from pbem.rules.la_bataille.movement.zones import stopper, watchers


class Deed(Enum):
    """One thing that a unit does in a move."""

    START = auto()
    TURN = auto()
    CHANGE = auto()
    STEP = auto()


class Stance(NamedTuple):
    """How a unit stands after one deed of its move. `before` leads back to the start."""

    at: Hex
    facing: int
    formation: Formation
    spent: int
    halted: bool
    shots: int = 0
    """How often the move has drawn opportunity fire."""
    deed: Deed = Deed.START
    items: Costs = ()
    before: "Stance | None" = None

    def path(self) -> list[Hex]:
        """The hexes entered so far."""
        return [stance.at for stance in history(self) if stance.deed is Deed.STEP]


class _Hazards(NamedTuple):
    """What the enemy does to a moving unit in one hex."""

    foes: list[Unit]
    stops: bool
    fire_on_turning: bool
    fire_on_leaving: bool


def moves_in_line(unit: Unit) -> bool:
    """Whether a unit is infantry that began its move in line, and so is slower (move-allowance)."""
    return unit.is_infantry and (unit.marks.began or unit.formation) is Formation.LINE


def allowance(field: Field, unit: Unit) -> int:
    """The half points that a unit has for its move (move-allowance)."""
    penalty = field.tables.movement.line_penalty if moves_in_line(unit) else 0
    whole = max(unit.move - penalty, 0) * MP
    return whole // 2 if unit.disordered else whole


def itemised(end: Stance) -> str:
    """What a move has paid for, as in "line 1, 3 x clear 1, woods 3"."""
    stances = history(end)
    items = [item for stance in stances for item in stance.items]
    if stances and stances[0].before and stances[0].before.spent:
        items.insert(0, ("already spent", stances[0].before.spent))
    return in_runs(f"{what} {points(cost)}" for what, cost in items)


class Mover:
    """Works out the deeds that one unit can do from any stance, and their costs."""

    def __init__(self, field: Field, unit: Unit) -> None:
        self.field = field
        self.ground = field.ground
        self.unit = unit
        self.allowance = allowance(field, unit)
        self.turn_cost = 0 if unit.is_leader else field.tables.movement.turn * MP
        self._hazards: dict[Hex, _Hazards] = {}

    def start(self) -> Stance:
        unit = self.unit
        return Stance(unit.hex, unit.facing, unit.formation, unit.marks.spent, unit.marks.halted)

    def hazards(self, name: Hex) -> _Hazards:
        found = self._hazards.get(name)
        if found is None:
            field, unit = self.field, self.unit
            foes = field.foes(name, unit.side)
            if unit.is_leader or not field.foes_beside(name, unit.side):
                found = _Hazards(foes, False, False, False)
            else:
                turning, leaving = (
                    any(not foe.is_cavalry for foe in watchers(field, name, unit.side, leaving))
                    for leaving in (False, True)
                )
                found = _Hazards(foes, stopper(field, unit, name) is not None, turning, leaving)
            self._hazards[name] = found
        return found

    def on_road(self, formation: Formation) -> bool:
        return formation is Formation.ROAD or self.unit.is_leader

    def edges(self, stance: Stance) -> dict[int, Edge]:
        return self.ground.edges(stance.at, self.unit.arm, self.on_road(stance.formation))

    def onward(self, stance: Stance, within: Callable[[Hex, int], bool]) -> Iterator[Stance]:
        """Each step that it could take, with whatever turn that needs.

        `within(hex, spent)` weeds out, before they are worked out in full, steps that must cost too much.
        """
        for edge in self.edges(stance).values():
            least = 0 if self.hazards(edge.to).foes else edge.cost or 0
            if within(edge.to, stance.spent + least) and self.bar(stance, edge) is None:
                yield self.advance(stance, edge)

    def bar(self, stance: Stance, edge: Edge) -> Cause | None:
        """Why a step is out of the question, whatever it would cost; None if it is not."""
        unit, formation = self.unit, stance.formation
        if self.hazards(stance.at).foes:
            return no.ENGAGED
        if formation is Formation.CARRE and (stance.halted or edge.rough):
            return no.CARRE_SLOW
        if stance.halted:
            return no.MUST_STOP if self.hazards(stance.at).stops else no.CARRE_SLOW
        if formation is Formation.UNLIMBERED:
            return no.UNLIMBERED
        if edge.cost is None:
            return no.BARRED
        if foes := self.hazards(edge.to).foes:
            if foes[0].in_carre and formation is Formation.CARRE:
                return no.FORM_FIRST
            if not foes[0].in_carre or unit.is_guns or unit.is_leader:
                return no.ENEMY_HEX
            return self.bar_carre(edge.to)
        return None

    def bar_carre(self, name: Hex) -> Cause | None:
        """Why the unit cannot enter the hex of an enemy carré; None if it can."""
        if self.unit.is_cavalry:
            return no.MUST_CHARGE_CARRE
        charged = any(friend.is_cavalry for friend in self.field.troops(name, self.unit.side))
        return no.MIXED_ASSAULT if charged else None

    def refusal(self, cause: Cause, stance: Stance, to: Hex) -> Refusal:
        """The refusal for a cause that `bar` has given."""
        name = stance.at if cause in (no.ENGAGED, no.MUST_STOP, no.CHARGE_STOPS) else to
        enemy = stopper(self.field, self.unit, name)
        terrain = self.ground.terrain(name)
        return cause(unit=self.unit.name, hex=name, terrain=terrain, enemy=enemy.name if enemy else "")

    def advance(self, stance: Stance, edge: Edge) -> Stance:
        """The stance after a step, with whatever turn it needs first."""
        return self.step(self.fronting(stance, edge.hour), edge)

    def fronting(self, stance: Stance, hour: int) -> Stance:
        """The stance after the least turn that brings a hexside in front (facing-turn)."""
        front = arcs(self.unit, stance.formation)[0]
        if hours_apart(stance.facing, hour) <= front:
            return stance
        facings = (turned(stance.facing, by) for by in (2, -2, 4, -4, 6))
        return self.turn(stance, next(facing for facing in facings if hours_apart(facing, hour) <= front))

    def step(self, stance: Stance, edge: Edge, extra: Costs = ()) -> Stance:
        """The stance after a step through a hexside that is already in front."""
        unit, hazards = self.unit, self.hazards(edge.to)
        formation = formation_on(unit, stance.formation, edge.rough, edge.on_road)
        items = edge.items
        if hazards.foes:  # lb-11d-infantry, lb-11d-cavalry
            items = (("enter carre", self.field.tables.movement.enter_carre * MP), *items[1:])
        if stance.formation is Formation.GENERAL and formation is Formation.COLUMN:
            extra += (("column", self.ground.change_cost(unit.arm)),)
        keeps_facing = formation in CORNER_FACING or formation is Formation.CARRE or unit.is_leader
        items = extra + items if extra else items
        draws_fire = hazards.foes or (stance.at and self.hazards(stance.at).fire_on_leaving)
        return Stance(
            edge.to,
            stance.facing if keeps_facing else edge.hour,
            formation,
            stance.spent + sum(cost for _, cost in items),
            hazards.stops or bool(hazards.foes) or formation is Formation.CARRE,
            stance.shots + 1 if draws_fire else stance.shots,
            Deed.STEP,
            items,
            stance,
        )

    def _in_place(self, stance: Stance, deed: Deed, item: tuple[str, int], facing: int, to: Formation) -> Stance:
        shots = stance.shots + 1 if self.hazards(stance.at).fire_on_turning else stance.shots
        return Stance(stance.at, facing, to, stance.spent + item[1], stance.halted, shots, deed, (item,), stance)

    def turn(self, stance: Stance, facing: int) -> Stance:
        """The stance after a turn to a facing that is known to be legal."""
        if facing == stance.facing or stance.formation is Formation.CARRE or self.unit.is_leader:
            return stance
        cost = hours_apart(stance.facing, facing) // 2 * self.turn_cost
        return self._in_place(stance, Deed.TURN, ("turn", cost), facing, stance.formation)

    def face(self, stance: Stance, facing: int) -> Stance:
        """The stance after an ordered turn, or its refusal."""
        if not self.unit.is_leader:
            self._must_be_free(stance)
            self._must_suit(stance.formation, facing)
        return self.turn(stance, facing)

    def changes(self, stance: Stance, formation: Formation, facing: int | None = None) -> list[Stance]:
        """The stances that a change of formation can lead to (lb-10i).

        With a facing there is one. Without, there is one for each facing that comes free with the change.
        """
        if formation is stance.formation:
            return [stance if facing is None else self.face(stance, facing)]
        self._must_be_free(stance)
        self.must_allow(stance.at, formation)
        swing = 6 if stance.formation is Formation.CARRE else 1
        hours = (turned(stance.facing, by) for by in (0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6))
        free = [hour for hour in hours if hours_apart(hour, stance.facing) <= swing and suits(formation, hour)]
        if formation is Formation.CARRE:
            free = [stance.facing]
        elif facing is not None:
            self._must_suit(formation, facing)
            free = [min(free, key=lambda hour: hours_apart(hour, facing))]
        cost = 0 if formation is Formation.GENERAL else self.ground.change_cost(self.unit.arm)
        changed = [self._in_place(stance, Deed.CHANGE, (formation, cost), hour, formation) for hour in free]
        return changed if facing is None else [self.turn(changed[0], facing)]

    def must_allow(self, name: Hex, formation: Formation) -> None:
        """Refuse a formation that the unit cannot take in a hex."""
        unit, ground = self.unit, self.ground
        if formation not in formations_of(unit):
            own = "none" if unit.is_leader else listing(formations_of(unit))
            raise no.NOT_ITS_FORMATION(unit=unit.name, formation=formation, own=own)
        if formation is Formation.CARRE and unit.disordered:
            raise no.DISORDERED_CARRE(unit=unit.name)
        needs_road = formation is Formation.ROAD and not ground.has_road(name)
        gunless = unit.is_guns and ground.hex_cost(name, unit.arm) is None
        if ground.is_rough(name) and (formation in OPEN_GROUND_ONLY or needs_road or gunless):
            raise no.ROUGH_GROUND(unit=unit.name, formation=formation, terrain=ground.terrain(name), hex=name)
        if formation is Formation.GENERAL and not ground.is_rough(name):
            raise no.OPEN_GROUND(hex=name)

    def _must_be_free(self, stance: Stance) -> None:
        if self.hazards(stance.at).foes:
            raise no.ENGAGED(unit=self.unit.name, hex=stance.at)

    def _must_suit(self, formation: Formation, facing: int) -> None:
        if not suits(formation, facing):
            raise no.WRONG_FACING(
                unit=self.unit.name,
                formation=formation,
                kind="corner (an odd hour)" if formation in CORNER_FACING else "hexside (an even hour)",
                facing=facing,
                before=turned(facing, -1),
                after=turned(facing, 1),
            )

    def joined(self, stance: Stance) -> Stance:
        """The stance in which a move ends: infantry in a friendly carré's hex forms up with it (lb-11i)."""
        unit = self.unit
        if not unit.is_infantry or unit.disordered or stance.deed is not Deed.STEP:
            return stance
        carre = any(f.in_carre and f is not unit for f in self.field.troops(stance.at, unit.side))
        return self.changes(stance, Formation.CARRE)[0] if carre and not self.hazards(stance.at).foes else stance
