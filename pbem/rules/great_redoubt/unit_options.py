"""What a unit may be told in The Great Redoubt, in the set-up and in play."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.engine.refusals import Refusal, passes
from pbem.engine.unit_options import Choice, Kind, Mark, UnitOptions, anywhere
from pbem.rules.common.drill.orders import MOVEMENT, OFFENSIVE_FIRE
from pbem.rules.common.drill.unit_options import FIRE_AT_BEST, MUST_STOP, DrillProspects, attack, marches_ending_in
from pbem.rules.common.hex.unit_options import HALT, NO_HEX, UNTRIED_MOVE, marches
from pbem.rules.great_redoubt.combat.fire import bears, range_of
from pbem.rules.great_redoubt.combat.hits import fire_share, melee_share, prospects
from pbem.rules.great_redoubt.combat.melee import reaches
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.options import FLANK_ATTACK, FREE_SETUP, WING_COMMANDS
from pbem.rules.great_redoubt.model.orders import ENTRY, SET_UP
from pbem.rules.great_redoubt.model.units import ALL_ROUND, FORMATIONS_OF, FRENCH, Formation, State, Unit
from pbem.rules.great_redoubt.movement.moves import reach_of
from pbem.rules.great_redoubt.movement.routes import Planner, Way
from pbem.rules.great_redoubt.set_up.flank_march import flank_corps
from pbem.rules.great_redoubt.set_up.placement import allowed_ground
from pbem.rules.great_redoubt.turn.arrivals import entry_hexes
from pbem.rules.great_redoubt.turn.sequence import PHASES
from pbem.rules.great_redoubt.wording.situation import stance_of

_POINTS = "MF"
_HEXSIDES = range(2, 13, 2)
_TO_MOVE = {Formation.UNLIMBERED: "limber", Formation.SQUARE: "form column"}
"""What a unit must do before it can move at all, by its formation."""
_FLANK_MARCHES = [
    Choice(kind=Kind.OTHER, group="Flank march", label=plan.capitalize(), words=f"flank {plan}", joint=True)
    for plan in ("shallow", "deep")
]
_WING = Choice(kind=Kind.OTHER, group="Other", label="Command the northern wing", words="wing")


def unit_options(field: Field, unit: str) -> UnitOptions:
    own = field.units[unit]
    if not own.at:
        return UnitOptions(own.name, ["It is not on the map."], list(_entries(field, own)), _POINTS)
    return _Prospects(field, own).options()


def formation_choices(field: Field) -> list[Choice]:
    if field.play.place.phase == SET_UP:
        placing = anywhere("Place", "place *", "Its units spread out around the hex.")
        return [placing] if FREE_SETUP in field.play.options else []
    return [*marches_ending_in([Formation.COLUMN, Formation.LINE]), HALT] if _is_to_come(field, MOVEMENT) else []


def army_choices(field: Field) -> list[Choice]:
    return [FIRE_AT_BEST] if field.play.place.phase != SET_UP and _is_to_come(field, OFFENSIVE_FIRE) else []


def _is_to_come(field: Field, phase: str) -> bool:
    names = [each.name for each in PHASES]
    return names.index(field.play.place.phase) <= names.index(phase)


def _onward() -> list[Choice]:
    return [UNTRIED_MOVE, *marches()]


def _entries(field: Field, unit: Unit) -> Iterator[Choice]:
    """The hexes at which a unit may come on."""
    if field.play.place.phase != ENTRY or not passes(entry_hexes, field, unit):
        return
    hexes = entry_hexes(field, unit)
    for name in hexes if unit.flanking else hexes[:1]:
        if field.has_room(unit, name) and not field.foes(name, unit.side):
            yield Choice(kind=Kind.MOVE, group="Enter", words=f"enter {name}", at=name, path=(name,), then=_onward)


class _Prospects(DrillProspects[Way, Unit]):
    def __init__(self, field: Field, unit: Unit) -> None:
        super().__init__(field, unit, FORMATIONS_OF[unit.arm])
        self.field = field
        self.planner = Planner(field, unit)
        self._setting_up = field.play.place.phase == SET_UP

    def options(self) -> UnitOptions:
        unit, remarks = self.unit, list[str]()
        title = f"{unit.name}, at {unit.at} {stance_of(unit)}, with {unit.move} {_POINTS}"
        if self._setting_up:
            return UnitOptions(title, [], list(self._set_up()), _POINTS)
        if unit.order is not State.GOOD:
            return UnitOptions(title, [f"It is {unit.order}."], self.other_orders([]) if unit.routed else [], _POINTS)
        choices = self.attacks_in_place(unit.formation)
        if _is_to_come(self.field, MOVEMENT):
            choices = [*self._manoeuvres(choices, remarks), *choices, *self._charges(), *self._demolitions()]
        return UnitOptions(title, remarks, choices, _POINTS)

    def _set_up(self) -> Iterator[Choice]:
        field, unit, options = self.field, self.unit, self.field.play.options
        for name in sorted(allowed_ground(field, unit.side)) if FREE_SETUP in options else ():
            if not (field.foes(name, unit.side) or field.is_forbidden(unit, name)) and field.has_room(unit, name):
                formation = field.ground.formation_at(unit, unit.formation, name)
                yield Choice(
                    kind=Kind.MOVE,
                    group="Place",
                    words=f"place {name}",
                    at=name,
                    path=(name,),
                    then=partial(self.after_move, replace(self.planner.start, at=name, formation=formation)),
                )
        if unit.side == FRENCH and FLANK_ATTACK in options and flank_corps(field, unit):
            yield from _FLANK_MARCHES
        body = field.position.formations.get(unit.command)
        commands_corps = unit.is_leader and body is not None and body.level == "corps"
        if unit.side == FRENCH and commands_corps and {FREE_SETUP, WING_COMMANDS} <= options:
            yield _WING

    def _manoeuvres(self, attacks: Sequence[Choice], remarks: list[str]) -> list[Choice]:
        """All that the unit may do in the movement phase. What needs saying about its reach is added to `remarks`."""
        unit, start = self.unit, self.planner.start
        mobile = Formation.LIMBERED if unit.is_guns else Formation.COLUMN
        opening = _TO_MOVE.get(unit.formation, "")
        choices = self.moves(mobile if opening else None, opening)
        if not choices:
            remarks.append(NO_HEX)
        elif opening:
            remarks.append(f"To move, it must first {opening}.")
        if not unit.is_leader:
            others = {after.formation for after in self.postures(start)} - {unit.formation}
            choices += self.moves_in(each for each in (Formation.COLUMN, Formation.LINE) if each in others)
            choices += [*self.posture_choices(start), *self.attacks_with_a_turn(start, attacks)]
        ends = (each for each in FORMATIONS_OF[unit.arm] if each is not Formation.ALL_AROUND)
        return [*choices, *self.other_orders([] if unit.is_leader else ends)]

    def _charges(self) -> Iterator[Choice]:
        field, unit = self.field, self.unit
        for name in self.foe_hexes if unit.is_cavalry else ():
            if 1 < field.grid.distance(unit.hex, name) <= unit.move + 1:
                with suppress(Refusal):
                    way = self.planner.charge(name)
                    for assault in (each for each in self.attacks_from(way) if each.at == name):
                        charge = attack("charge", name, field.foes(name, unit.side)[0].name, assault.notes[0])
                        yield replace(charge, path=way.path, facing=way.facing, formation=way.formation)

    def _demolitions(self) -> Iterator[Choice]:
        at = self.unit.hex
        for near in self.field.grid.neighbours(at).values() if self.unit.pioneers else ():
            if passes(self.planner.destroy, self.planner.start, (at, near)):
                yield Choice(kind=Kind.OTHER, group="Destroy bridge", label=f"To {near}", words=f"destroy {at}-{near}")

    def reach(self, formation: str | None) -> Mapping[Hex, Way]:
        return reach_of(self.field, self.unit, Formation(formation) if formation else None)

    def postures(self, before: Way) -> Iterator[Way]:
        for formation in FORMATIONS_OF[self.unit.arm]:
            with suppress(Refusal):
                formed = self.planner.form(before, formation)
                if self._setting_up:
                    formed = replace(formed, spent=before.spent)
                for hour in _HEXSIDES if self.has_facing(formation) else [formed.facing]:
                    after = self.planner.face(formed, hour)
                    if after.spent <= self.unit.move and (formation, hour) != (before.formation, before.facing):
                        yield after

    def circumstances(self, posture: Way) -> Hashable:
        return self.field.ground.terrain(posture.at), self.field.ground.has_road(posture.at)

    def target_range(self, formation: str) -> int:
        return 0 if self._setting_up or formation == Formation.LIMBERED else range_of(self.field, self.unit)

    def attacks(self, name: Hex) -> Iterator[Choice]:
        field, unit = self.field, self.unit
        foe, assaults = field.foes(name, unit.side)[0], []
        if reaches(field, unit, name):
            note = f"Melee with {foe.name}. {prospects(field, [melee_share(field, unit, foe, True)])}"
            assaults.append(attack("assault", name, foe.name, note))
        if bears(field, unit, name) and _is_to_come(field, OFFENSIVE_FIRE):
            note = f"Fire on {foe.name}. {prospects(field, [fire_share(field, unit, foe)])}"
            yield attack("fire", name, foe.name, note, then=assaults)
        yield from assaults

    def stand(self, posture: Way) -> None:
        unit = self.unit
        self.field.put(unit, posture.at)
        unit.facing, unit.formation, unit.moved = posture.facing, posture.formation, unit.moved or bool(posture.path)

    def path(self, posture: Way) -> Sequence[Hex]:
        return posture.path

    def marks(self, posture: Way) -> list[Mark]:
        return [MUST_STOP] if posture.halted else []

    def has_facing(self, formation: str) -> bool:
        return super().has_facing(formation) and formation not in ALL_ROUND
