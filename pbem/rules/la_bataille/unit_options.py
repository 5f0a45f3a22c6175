"""What a unit may be told in La Bataille."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.engine.refusals import Refusal, passes
from pbem.engine.unit_options import Choice, Kind, Mark, UnitOptions
from pbem.rules.common.drill.orders import CHARGE, MOVEMENT, OFFENSIVE_FIRE, Move
from pbem.rules.common.drill.unit_options import FIRE_AT_BEST, MUST_STOP, DrillProspects, attack, marches_ending_in
from pbem.rules.common.hex.unit_options import HALT, JOINS_FRIENDS, NO_HEX
from pbem.rules.la_bataille.charge.routes import Charger, charge_allowance, is_straight, must_be_fit
from pbem.rules.la_bataille.fire.volleys import bears, increments_firing, range_of
from pbem.rules.la_bataille.formation.formations import CORNER_FACING, formations_of, suits
from pbem.rules.la_bataille.formation.fronts import front_hexes, side_of
from pbem.rules.la_bataille.melee.assaults import reaches
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.ground import MP, points
from pbem.rules.la_bataille.model.units import Formation, Unit, opponent
from pbem.rules.la_bataille.movement.execution import pretend
from pbem.rules.la_bataille.movement.moves import must_be_free, reach_of
from pbem.rules.la_bataille.movement.routes import can_stop
from pbem.rules.la_bataille.movement.stances import Deed, Stance
from pbem.rules.la_bataille.movement.steps import Mover
from pbem.rules.la_bataille.turn.sequence import PHASE_NAMES
from pbem.rules.la_bataille.wording.receipts import fire_note, melee_note
from pbem.rules.la_bataille.wording.situation import hexes_of, stance_of

_DRAWS_FIRE = Mark("!", "may draw opportunity fire")
_ASSAULTS_CARRE = Mark("#", "assaults a carre")
_UNLESS_SQUARE = Choice(kind=Kind.OTHER, group="Charge", label="Unless square", words="unless square", joiner=" ")
_FORCE = Choice(
    kind=Kind.OTHER,
    group="Other",
    label="Force the march",
    words="force",
    notes=("For all the infantry of a division, before any of it moves.",),
)
_STANDING_STILL = (Formation.CARRE, Formation.UNLIMBERED, Formation.GENERAL)
"""The formations that a unit does not take in order to move."""


def unit_options(field: Field, unit: str) -> UnitOptions:
    return _Prospects(field, field.units[unit]).options()


def formation_choices(field: Field) -> list[Choice]:
    if not _is_to_come(field, MOVEMENT):
        return []
    marches = marches_ending_in([Formation.COLUMN, Formation.LINE])
    by_road = replace(marches[0], group="March by road", words="march to * in road")
    forced = replace(_FORCE, then=lambda: marches)
    return [*marches, by_road, *([forced] if field.premier else []), HALT]


def army_choices(field: Field) -> list[Choice]:
    return [FIRE_AT_BEST] if _is_to_come(field, OFFENSIVE_FIRE) else []


def _is_to_come(field: Field, phase: str) -> bool:
    return PHASE_NAMES.index(field.play.place.phase) <= PHASE_NAMES.index(phase)


class _Prospects(DrillProspects[Stance, Unit]):
    def __init__(self, field: Field, unit: Unit) -> None:
        super().__init__(field, unit, formations_of(unit))
        self.field = field
        self.mover = Mover(field, unit)
        self._start = unit.at
        self._mates = [other for other in field.troops(unit.at, unit.side) if other is not unit] if unit.at else []
        self._forecasts: dict[Hashable, str] = {}
        self.can_take_two_hexes = any(field.may_stand_in_two(unit, formation) for formation in CORNER_FACING)

    def options(self) -> UnitOptions:
        field, unit = self.field, self.unit
        where = f"at {hexes_of(unit)} {stance_of(unit)}".strip() if unit.at else f"arriving at {unit.entry}"
        remarks = [f"Its front: {' '.join(front_hexes(field.grid, unit))}."] if unit.at and not unit.is_leader else []
        choices = self.attacks_in_place(unit.formation) if unit.at else []
        try:
            must_be_free(field, unit, Move())
        except Refusal as refusal:
            remarks.append(refusal.reason)
        else:
            if _is_to_come(field, MOVEMENT):
                choices = [*self._manoeuvres(choices, remarks), *choices, *self._charges()]
        return UnitOptions(f"{unit.name}, {where}, with {points(self.mover.allowance)} MP", remarks, choices)

    def _manoeuvres(self, attacks: Sequence[Choice], remarks: list[str]) -> list[Choice]:
        """All that the unit may do in the movement phase. What needs saying about its reach is added to `remarks`."""
        unit, mover = self.unit, self.mover
        limbering = unit.formation is Formation.UNLIMBERED
        choices = self.moves(Formation.LIMBERED, "limber") if limbering else self.moves()
        if not choices:
            remarks.append(NO_HEX)
        elif limbering:
            remarks.append("To move, it limbers first.")
        if limbering and (drags := self.moves()):
            remarks.append(f"It can be dragged to {' '.join(sorted(drag.at for drag in drags))}.")
            choices += [replace(drag, kind=Kind.POSTURE, group="Drag", words=f"drag {drag.at}") for drag in drags]
        if unit.at and not unit.is_leader:
            plain = (after for after in self.postures(mover.start()) if after.deed is not Deed.EXTEND)
            others = {after.formation for after in plain} - {unit.formation, *_STANDING_STILL}
            choices += self.moves_in(each for each in formations_of(unit) if each in others and not unit.is_guns)
            choices += [*self.posture_choices(mover.start()), *self.attacks_with_a_turn(mover.start(), attacks)]
        ends = (each for each in formations_of(unit) if each not in (Formation.GENERAL, Formation.ROAD))
        return [*choices, *self.other_orders([] if unit.is_leader else ends)]

    def _charges(self) -> Iterator[Choice]:
        field, unit = self.field, self.unit
        if not (unit.at and _is_to_come(field, CHARGE) and passes(must_be_fit, field, unit)):
            return
        farthest = charge_allowance(field, unit) // MP + 1
        for name in self.foe_hexes:
            foes = field.foes(name, unit.side) if field.grid.distance(unit.at, name) <= farthest else []
            if foes and (end := Charger(field, unit, name).possible()):
                via = f" by way of {' '.join(end.path())}" if end.path() else ""
                straight = ", straight" if is_straight(field, end.path()) else ""
                note = f"It charges {foes[0].name}{via}: {points(end.spent)} MP{straight}."
                may_form_square = foes[0].is_infantry and not foes[0].in_carre
                choice = attack("charge", name, foes[0].name, note, then=[_UNLESS_SQUARE] if may_form_square else [])
                yield replace(choice, path=tuple(end.path()), facing=end.facing, formation=end.formation)

    def reach(self, formation: str | None) -> Mapping[Hex, Stance]:
        return reach_of(self.field, self.unit, Formation(formation) if formation else None)

    def postures(self, before: Stance) -> Iterator[Stance]:
        mates = [] if before.before else self._mates
        for formation in filter(partial(self._can_afford, before), formations_of(self.unit)):
            hours = [hour for hour in range(1, 13) if suits(formation, hour)]
            for hour in hours if self.has_facing(formation) else [None]:
                with suppress(Refusal):
                    after = self.mover.changes(before, formation, hour)[0]
                    ends = self.mover.extensions(after) if self.mover.is_too_thick(after) else [after]
                    yield from (end for end in ends if end is not before and can_stop(self.mover, end, mates))

    def _can_afford(self, before: Stance, formation: Formation) -> bool:
        try:
            return self.mover.changes(before, formation)[0].spent <= self.mover.allowance
        except Refusal:
            return False

    def company(self, posture: Stance) -> list[str]:
        alone = posture.at != self._start or can_stop(self.mover, posture)
        return [] if alone else [mate.name for mate in self._mates]

    def sequel(self, before: Stance, after: Stance) -> str:
        return self._extending(after) if after.deed is Deed.EXTEND else ""

    def reshapings(self, before: Stance) -> Iterator[tuple[str, Stance]]:
        if not self.field.may_stand_in_two(self.unit, before.formation):
            return
        with suppress(Refusal):
            for after in [self.mover.extend(before, None)] if before.wing else self.mover.extensions(before):
                if can_stop(self.mover, after):
                    yield self._extending(after) if after.wing else "close", after

    def _extending(self, posture: Stance) -> str:
        return f"extend {side_of(self.field.grid, posture.at, posture.facing, posture.wing)}"

    def wing(self, posture: Stance) -> int:
        return self.field.grid.hexsides_toward(posture.at, posture.wing)[0] if posture.wing else 0

    def hexes_held(self) -> Iterator[Hex]:
        return (name for foe in self.field.on_map(opponent(self.unit.side)) for name in foe.hexes)

    def circumstances(self, posture: Stance) -> Hashable:
        field, name = self.field, posture.at
        here = field.ground.terrain(name), field.ground.has_road(name), field.occupied(name) and name
        if not self.can_take_two_hexes:
            return here
        edges = field.ground.edges(name, self.unit.arm).values()
        around = tuple((e.hour, e.cost, e.rough, e.barrier, field.occupied(e.to) and e.to) for e in edges)
        return here, around, self.wing(posture)

    def target_range(self, formation: str) -> int:
        field, unit = self.field, self.unit
        if formation == Formation.LIMBERED or not field.has_fire(unit):
            return 0
        if unit.is_guns:
            return range_of(field, unit)
        most = field.tables.fire.skirmish_range if formation == Formation.SKIRMISH else 1
        return most + 1 if self.can_take_two_hexes and formation in CORNER_FACING else most

    def attacks(self, name: Hex) -> Iterator[Choice]:
        field, unit = self.field, self.unit
        foe, assaults = field.foes(name, unit.side)[0].name, []
        if reaches(field, unit, name):
            assaults.append(attack("assault", name, foe, self._forecast(melee_note, name)))
        if bears(field, unit, name) and increments_firing(field, unit) and _is_to_come(field, OFFENSIVE_FIRE):
            # Guns that move bear on so many hexes that their forecasts would fill a page.
            note = "" if unit.is_guns and unit.at != self._start else self._forecast(fire_note, name)
            yield attack("fire", name, foe, note, then=assaults)
        yield from assaults

    def _forecast(self, wording: Callable[[Field, Sequence[Unit], Hex], str], name: Hex) -> str:
        """What a receipt would say of an attack on a hex. Which way the attacker faces does not come into it."""
        alike = wording, name, self.unit.hexes, self.unit.formation
        if alike not in self._forecasts:
            self._forecasts[alike] = wording(self.field, [self.unit], name)
        return self._forecasts[alike]

    def stand(self, posture: Stance) -> None:
        pretend(self.field, self.unit, posture)

    def path(self, posture: Stance) -> Sequence[Hex]:
        return posture.path()

    def marks(self, posture: Stance) -> Iterator[Mark]:
        assaults = self.field.foes(posture.at, self.unit.side)
        if assaults:
            yield _ASSAULTS_CARRE
        elif posture.halted and posture.formation is not Formation.CARRE:
            yield MUST_STOP
        if posture.shots:
            yield _DRAWS_FIRE
        if self.field.occupied(posture.at) and not assaults and posture.at not in self.unit.hexes:
            yield JOINS_FRIENDS

    def points(self, cost: int) -> str:
        return points(cost)

    def has_facing(self, formation: str) -> bool:
        return super().has_facing(formation) and formation != Formation.CARRE
