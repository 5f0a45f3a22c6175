"""What one unit may do next in its move, and at what cost. Nothing here changes the field."""

from collections.abc import Mapping, Sequence
from functools import cache

from pbem.board.facing import HEXSIDES, hours_apart, turned
from pbem.board.hexes import Hex
from pbem.engine.prose import listing
from pbem.engine.refusals import Cause, Refusal
from pbem.rules.common.drill.paths import history
from pbem.rules.common.hex.counters import Arm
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
from pbem.rules.la_bataille.model.ground import MP, Costs, Edge
from pbem.rules.la_bataille.model.units import Formation, Unit, Weight
from pbem.rules.la_bataille.movement.stances import Deed, Stance
from pbem.rules.la_bataille.movement.wings import WingMover
from pbem.rules.la_bataille.movement.zones import stopper

_ONE_HEX_A_TURN = (Formation.CARRE, Formation.UNLIMBERED)
"""The formations that keep their facing as they move, and stop after one hex (move-carre, premier-drag)."""
_KEEP_THEIR_FACING = (*CORNER_FACING, *_ONE_HEX_A_TURN)
_FORMATIONS = frozenset(Formation)
_ANY_WAY = 6
Heading = tuple[int, int]
"""For a step through one hexside: the facing that the unit keeps, or else 0; and the least that it pays to turn."""


@cache
def _fronts_of(arm: Arm, weight: Weight | None) -> Mapping[Formation, int]:
    """Leaders and dragged guns go any way without turning."""
    return {
        each: _ANY_WAY if arm is Arm.LEADER or each is Formation.UNLIMBERED else arcs(arm, weight, each)[0]
        for each in Formation
    }


@cache
def _fronting(facing: int, hour: int, front: int) -> int:
    """The facing after the least turn that brings a hexside within a front of so many hours (facing-turn)."""
    facings = (turned(facing, by) for by in (0, 2, -2, 4, -4, 6))
    return next(each for each in facings if hours_apart(each, hour) <= front)


@cache
def _headings(facing: int, front: int, keeps_facing: bool, turn_cost: int, veer_cost: int) -> Mapping[int, Heading]:
    headings = {}
    for hour in HEXSIDES:
        fronted = _fronting(facing, hour, front)
        cost = hours_apart(facing, fronted) // 2 * turn_cost
        headings[hour] = (fronted, cost) if keeps_facing else (0, cost + hours_apart(fronted, hour) // 2 * veer_cost)
    return headings


@cache
def _free_facings(facing: int, before: Formation, after: Formation) -> Sequence[int]:
    """The facings that come free with a change of formation, the nearest first (lb-10i)."""
    swing = 6 if before is Formation.CARRE else 1
    hours = (turned(facing, by) for by in (0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6))
    return [hour for hour in hours if hours_apart(hour, facing) <= swing and suits(after, hour)]


def barrier_refusal(field: Field, unit: Unit, origin: Hex, to: Hex, hexside: str) -> Refusal:
    """The refusal of a step, an assault or a charge across a hexside that bars the unit (lb-own-ground)."""
    mend = "It is crossed only in road march." if field.ground.has_bridge(origin, to) else ""
    return no.BARRIER(unit=unit.name, hexside=hexside, origin=origin, hex=to, mend=mend)


class Mover(WingMover):
    """Works out the deeds that one unit can do from any stance, and their costs."""

    def __init__(self, field: Field, unit: Unit) -> None:
        super().__init__(field, unit)
        self._fronts = _fronts_of(unit.arm, unit.weight)
        """By formation, how many hours from its facing the unit can step without a turn."""
        self._keeping = _FORMATIONS if unit.is_leader else _KEEP_THEIR_FACING
        self._marching = _FORMATIONS if unit.is_leader else (Formation.ROAD,)

    def start(self) -> Stance:
        unit = self.unit
        return Stance(unit.hex, unit.facing, unit.formation, unit.marks.spent, unit.marks.halted, wing=unit.wing or "")

    def on_road(self, formation: Formation) -> bool:
        return formation in self._marching

    def edges(self, stance: Stance) -> dict[int, Edge]:
        return self.ground.edges(stance.at, self.unit.arm, self.on_road(stance.formation))

    def keeps_facing(self, formation: Formation) -> bool:
        """Whether a step leaves the unit facing as it was, and not the way that it has gone."""
        return formation in self._keeping

    def headings(self, stance: Stance) -> Mapping[int, Heading]:
        """By the hour of each hexside, how the unit would set out through it."""
        front, keeps_facing = self._fronts[stance.formation], stance.formation in self._keeping
        return _headings(stance.facing, front, keeps_facing, self.turn_cost, self.veer_cost)

    def bar(self, stance: Stance, edge: Edge) -> Cause | None:
        """Why a step is out of the question, whatever it would cost; None if it is not."""
        unit, formation = self.unit, stance.formation
        if self.hazards(stance.at).foes:
            return no.ENGAGED
        if (stance.halted or edge.rough) and formation is Formation.CARRE:
            return no.CARRE_SLOW
        if stance.halted and any(self.hazards(name).stops for name in stance.hexes):
            return no.MUST_STOP
        if stance.halted:
            return no.DRAG_SLOW if unit.is_guns and self.field.premier else no.CARRE_SLOW
        is_dragged = formation is Formation.UNLIMBERED
        if is_dragged and not self.field.premier:
            return no.UNLIMBERED
        if edge.cost is None:
            return no.BARRIER if edge.barrier else no.BARRED
        if is_dragged and (edge.rough or not self._is_in_battery(stance)):
            return no.DRAG_SLOW
        if unit.marks.forcing and (self.hazards(edge.to).foes or self._on_entering(stance, edge) is not formation):
            return no.ENEMY_HEX if self.hazards(edge.to).foes else no.FORCED
        if foes := self.hazards(edge.to).foes:
            if foes[0].in_carre and formation is Formation.CARRE:
                return no.FORM_FIRST
            if not foes[0].in_carre or unit.is_guns or unit.is_leader:
                return no.ENEMY_HEX
            if cause := self.bar_carre(edge.to):
                return cause
        return no.WING_BLOCKED if stance.wing and self._wing_refusal(stance, edge) else None

    def _is_in_battery(self, stance: Stance) -> bool:
        """Whether guns have so far done nothing but turn, and so may be dragged (premier-drag)."""
        unchanged = self.unit.marks.began in (None, Formation.UNLIMBERED) and not self.unit.marks.trail
        return unchanged and all(each.deed is Deed.TURN for each in history(stance))

    def _on_entering(self, stance: Stance, edge: Edge) -> Formation:
        return formation_on(self.unit, stance.formation, edge.rough, edge.on_road)

    def _keeps_wing(self, stance: Stance, edge: Edge) -> bool:
        """Whether a step leaves a unit in two hexes. General order, or entering a carré, closes it up."""
        unchanged = bool(stance.wing) and self._on_entering(stance, edge) is stance.formation
        return unchanged and not self.hazards(edge.to).foes

    def _wing_refusal(self, stance: Stance, edge: Edge) -> Refusal | None:
        """Why the wing could not wheel for a step of `at`, or keep abreast in it; None if it could."""
        if self.field.grid.distance(stance.at, edge.to) != 1:
            return None
        try:
            self.advance(stance, edge)
        except Refusal as refusal:
            return refusal
        return None

    def bar_carre(self, name: Hex) -> Cause | None:
        """Why the unit cannot enter the hex of an enemy carré; None if it can."""
        if self.unit.is_cavalry:
            return no.MUST_CHARGE_CARRE
        charged = any(friend.is_cavalry for friend in self.field.troops(name, self.unit.side))
        return no.MIXED_ASSAULT if charged else None

    def refusal(self, cause: Cause, stance: Stance, to: Hex) -> Refusal:
        """The refusal for a cause that `bar` has given."""
        if cause in (no.WING_BLOCKED, no.BARRIER):
            edge = self.edges(stance)[self.field.grid.hexsides_toward(stance.at, to)[0]]
            if cause is no.BARRIER:
                return barrier_refusal(self.field, self.unit, stance.at, to, edge.barrier)
            if refusal := self._wing_refusal(stance, edge):
                return refusal
        if cause is no.FORCED:
            return no.FORCED(unit=self.unit.name, deed=f"take general order, as it would at {to}")
        name = stance.at if cause in (no.ENGAGED, no.MUST_STOP, no.CHARGE_STOPS) else to
        if cause is no.MUST_STOP and not self.hazards(name).stops:
            name = stance.wing
        enemy = stopper(self.field, self.unit, name)
        terrain = self.ground.terrain(name)
        return cause(unit=self.unit.name, hex=name, terrain=terrain, enemy=enemy.name if enemy else "")

    def advance(self, stance: Stance, edge: Edge) -> Stance:
        """The stance after a step, with whatever turn it needs first."""
        return self.step(self.fronting(stance, edge.hour), edge)

    def fronting(self, stance: Stance, hour: int) -> Stance:
        """The stance after the least turn that brings a hexside in front (facing-turn)."""
        facing = _fronting(stance.facing, hour, self._fronts[stance.formation])
        return stance if facing == stance.facing else self.turn(stance, facing)

    def step(self, stance: Stance, edge: Edge, extra: Costs = ()) -> Stance:
        """The stance after a step through a hexside that is already in front."""
        unit, hazards = self.unit, self.hazards(edge.to)
        formation = formation_on(unit, stance.formation, edge.rough, edge.on_road)
        items, stops, wing = edge.items, hazards.stops, ""
        if stance.wing and self._keeps_wing(stance, edge):
            abreast = self._wing_step(stance, edge.hour, edge.to, f"keep abreast of {edge.to}")
            items = max(edge, abreast, key=lambda each: each.cost or 0).items
            stops, wing = stops or self.hazards(abreast.to).stops, abreast.to
        if hazards.foes:  # lb-11d-infantry, lb-11d-cavalry
            items = (("enter carre", self.field.tables.movement.enter_carre * MP), *items[1:])
        if formation is not stance.formation and formation is Formation.COLUMN:  # out of general order
            extra += (("column", self.ground.change_cost(unit.arm)),)
        items = extra + items if extra else items
        draws_fire = hazards.foes or (stance.at and self.hazards(stance.at).fire_on_leaving)
        draws_fire = draws_fire or (stance.wing and self.hazards(stance.wing).fire_on_leaving)
        return Stance(
            edge.to,
            stance.facing if formation in self._keeping else edge.hour,
            formation,
            stance.spent + sum([cost for _, cost in items]),
            stops or bool(hazards.foes) or formation in _ONE_HEX_A_TURN,
            stance.shots + 1 if draws_fire else stance.shots,
            Deed.STEP,
            items,
            stance,
            wing,
        )

    def turn(self, stance: Stance, facing: int) -> Stance:
        """The stance after a turn to a facing that suits it. A wing that cannot follow raises its `Refusal`."""
        if facing == stance.facing or stance.formation is Formation.CARRE or self.unit.is_leader:
            return stance
        if stance.wing:
            return self._wheel(stance, facing, stance.at)
        cost = hours_apart(stance.facing, facing) // 2 * self.turn_cost
        return self._in_place(stance, Deed.TURN, ("turn", cost), facing, stance.formation)

    def face(self, stance: Stance, facing: int, pivot: Hex | None = None) -> Stance:
        """The stance after an ordered turn, on `at` unless another `pivot` is given; or its refusal."""
        if not self.unit.is_leader:
            self._must_be_free(stance)
            self._must_suit(stance.formation, facing)
        if pivot and pivot not in stance.hexes:
            raise no.NO_PIVOT(unit=self.unit.name, hex=pivot)
        if pivot == stance.wing and facing != stance.facing:
            return self._wheel(stance, facing, stance.wing)
        return self.turn(stance, facing)

    def changes(self, stance: Stance, formation: Formation, facing: int | None = None) -> list[Stance]:
        """The stances that a change of formation can lead to (lb-10i).

        With a facing there is one. Without, there is one for each facing that comes free with the change.
        """
        if formation is stance.formation:
            return [stance if facing is None else self.face(stance, facing)]
        self._must_be_free(stance)
        self.must_allow(stance.at, formation)
        free = _free_facings(stance.facing, stance.formation, formation)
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
        if self.field.premier:
            self._must_allow_in_premier(name, formation)
        needs_road = formation is Formation.ROAD and not ground.has_road(name)
        gunless = unit.is_guns and ground.hex_cost(name, unit.arm) is None
        if ground.is_rough(name) and (formation in OPEN_GROUND_ONLY or needs_road or gunless):
            raise no.ROUGH_GROUND(unit=unit.name, formation=formation, terrain=ground.terrain(name), hex=name)
        if formation is Formation.GENERAL and not ground.is_rough(name):
            raise no.OPEN_GROUND(hex=name)

    def _must_allow_in_premier(self, name: Hex, formation: Formation) -> None:
        unit = self.unit
        if formation is Formation.SKIRMISH and not unit.skirmishes:
            raise no.NOT_SKIRMISHERS(unit=unit.name)
        if unit.disordered and formation in CORNER_FACING and not self.ground.is_rough(name):
            raise no.DISORDERED_LINE(unit=unit.name, formation=formation)
        if unit.marks.forcing:
            raise no.FORCED(unit=unit.name, deed="change formation")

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
        if not unit.is_infantry or unit.disordered or unit.marks.forcing or stance.deed is not Deed.STEP:
            return stance
        carre = any(f.in_carre and f is not unit for f in self.field.troops(stance.at, unit.side))
        return self.changes(stance, Formation.CARRE)[0] if carre and not self.hazards(stance.at).foes else stance
