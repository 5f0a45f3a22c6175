"""A position indexed for play: who stands where, zones of control (zoc) and stacking (stacking)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property

from pbem.board.hexes import Hex
from pbem.engine.events import Audience
from pbem.engine.play import Play
from pbem.engine.refusals import Refusal
from pbem.rules.common.hex.field import HexField
from pbem.rules.common.odds_table.corrections import BOTH_DEMORALISED, TRUE_CAUSES
from pbem.rules.common.odds_table.model.events import Closed, Demoralised, Gait, Lost
from pbem.rules.common.odds_table.model.ground import ground_of
from pbem.rules.common.odds_table.model.journeys import Journey
from pbem.rules.common.odds_table.model.plan import Plan
from pbem.rules.common.odds_table.model.position import Position, Tally
from pbem.rules.common.odds_table.model.units import Fate, Unit
from pbem.rules.common.undo import Restore


class Field(HexField[Unit]):
    def __init__(self, position: Position, play: Play) -> None:
        self.position = position
        self.setting = position.setting
        self.tables = position.setting.tables
        self.ground = ground_of(position.setting)
        super().__init__(position.units, self.ground.grid, play)

        self.ordered: set[str] = set()
        """The units that have had their movement order."""
        self.moving: set[str] = set()
        """The units that have a movement order in this step, whether or not its turn has come."""
        self.journeys: dict[str, Journey] = {}
        """By unit, the moves of this phase in the order made, which stacking may yet turn back."""
        self.halted: set[str] = set()
        """The units whose earlier march an order to attack has ended."""
        self.started_at = {unit.id: unit.at for unit in position.units if unit.at}
        """By unit, where it stood as the step began."""
        self.gave_ground: dict[str, Gait] = {}
        """By unit, why it has given up a hex in this step."""
        self.both_demoralised = False
        """Whether one result of this step has demoralised both sides."""
        self._steady: set[str] = set()
        self.attacking: dict[str, tuple[Hex, ...]] = {}
        """The targets that units are ordered to attack, which a march may go into contact with."""
        self.planned = Plan()
        self.unplanned: set[str] = set()
        """The units whose commander accepts the default grouping."""
        self.stirred: set[Hex] = set()
        """Where units have come, gone or fought since the attacks were last looked over."""
        self.stirred_units: set[Unit] = set()
        """The units that have come or gone in that time."""
        self._zones: dict[str, dict[Hex, Hex]] = {}
        for unit in position.units:
            if unit.at:
                self._stacks.setdefault(unit.at, []).append(unit)

    @property
    def is_night(self) -> bool:
        return self.play.place.turn in self.setting.nights

    @property
    def explains(self) -> bool:
        """Whether causes are told exactly. A check always does so, but version 1 must store what it always has."""
        return self.play.rehearsing or self.play.applies(TRUE_CAUSES)

    @property
    def gun_range(self) -> int:
        """The farthest that guns can bombard."""
        return self.tables.combat.gun_range

    def on_map(self, side: str) -> list[Unit]:
        return [unit for unit in self.position.units if unit.at and unit.side == side]

    def in_order(self, units: Iterable[Unit]) -> list[Unit]:
        """These units in the order in which the scenario lists them."""
        return sorted(units, key=self._ranks.__getitem__)

    @cached_property
    def _ranks(self) -> dict[Unit, int]:
        return {unit: rank for rank, unit in enumerate(self.position.units)}

    def is_readers(self, unit: Unit) -> bool:
        """Whether a unit is the concern of whoever is playing: in a check, only the reader's own are."""
        return not self.play.rehearsing or unit.id in self.play.reader.units

    def is_due(self, unit: Unit) -> bool:
        """Whether a unit may come on in this turn."""
        return unit.expected and unit.arrives <= self.play.place.turn

    def witnesses(self, unit: Unit) -> Audience | None:
        """Who sees a unit move; None for everybody."""
        return None

    def is_in_sight(self, name: Hex) -> bool:
        """Whether both sides know what units a hex holds."""
        return True

    def advance_fault(self, unit: Unit) -> Refusal | None:
        """Why the rule set lets a unit advance into no hex at all; None if it may."""
        return None

    def standing_order(self, unit: Unit, topic: str) -> str | None:
        return self.play.standing_order(unit.id, unit.subjects, topic)

    def stack(self, name: Hex) -> list[Unit]:
        return self._stacks.get(name, [])

    def troops(self, name: Hex) -> list[Unit]:
        """The units in a hex that can fight."""
        return [unit for unit in self.stack(name) if unit.strength]

    def is_hostile(self, name: Hex, side: str) -> bool:
        """Whether a hex holds the enemy of this side."""
        stack = self._stacks.get(name)
        return bool(stack and stack[0].side != side)

    def zones(self, side: str) -> dict[Hex, Hex]:
        """The hexes in the zones of this side's enemy, each with a hex that covers it."""
        if side not in self._zones:
            held = sorted((name for name in self._stacks if self.is_hostile(name, side)), reverse=True)
            self._zones[side] = {covered: name for name in held for covered in self.ground.touching(name)}
        return self._zones[side]

    def foes_touching(self, name: Hex, side: str) -> list[Hex]:
        """The hexes of enemy troops in whose zones a hex lies."""
        return sorted(n for n in self.ground.touching(name) if self.is_hostile(n, side) and self.troops(n))

    def fits(self, units: Iterable[Unit]) -> bool:
        """Whether these units may share a hex (stacking)."""
        leaders = [unit.is_leader for unit in units]
        limits = self.tables.movement
        return leaders.count(False) <= (limits.stack_with_leader if any(leaders) else limits.stack)

    def has_room(self, name: Hex, unit: Unit) -> bool:
        stack = self._stacks.get(name)
        return not stack or unit in stack or self.fits([*stack, unit])

    def _lift(self, unit: Unit) -> None:
        super()._lift(unit)
        self._note_change(unit)

    def _set_down(self, unit: Unit) -> None:
        super()._set_down(unit)
        self._note_change(unit)

    def _note_change(self, unit: Unit) -> None:
        if unit.at:
            self.stirred.add(unit.at)
            self.stirred_units.add(unit)
            if (enemy := self.setting.opponent(unit.side)) in self._zones:
                self._cover_afresh(enemy, unit.at)

    def _cover_afresh(self, side: str, name: Hex) -> None:
        """Bring a side's `zones` up to date, after its enemy has entered or left this hex."""
        zones, touching = self._zones[side], self.ground.touching
        if self.is_hostile(name, side):
            zones |= {near: name for near in touching(name) if name <= zones.get(near, name)}
            return
        for near in [near for near in touching(name) if zones.get(near) == name]:
            if holders := [other for other in touching(near) if self.is_hostile(other, side)]:
                zones[near] = min(holders)
            else:
                del zones[near]

    def spend(self, units: Iterable[Unit]) -> None:
        """Mark units that neither attack nor are attacked again in this player turn (attack-once)."""
        for unit in units:
            unit.fought = True
            self.stirred.add(unit.hex)

    def eliminate(self, unit: Unit, rule: str, shut_in: Sequence[Closed] | None = None) -> None:
        """Take a unit out of play, and count its loss, which may demoralise its side (demoralisation).

        `shut_in` is given if it is lost for want of a retreat.
        """
        side, strength = unit.side, unit.strength
        self.emit(
            Lost(
                rule=rule,
                unit=unit.id,
                name=unit.name,
                side=side,
                at=unit.hex,
                strength=strength,
                trapped=shut_in is not None,
                closed=tuple(shut_in or ()) if self.explains else (),
            )
        )
        self.put(unit, None)
        unit.fate = Fate.LOST
        unit.end_march()
        score, limit = self.position.score, self.setting.demoralisation
        score[side].lost += strength
        if not limit or score[side].demoralised or score[side].lost < limit.losses:
            return
        enemy = self.setting.opponent(side)
        if score[enemy].demoralised and enemy in self._steady:
            self.both_demoralised = True
        elif score[enemy].demoralised and limit.first_only:
            return
        score[side].demoralised = True
        self.emit(Demoralised(rule="demoralisation", side=side))

    @contextmanager
    def losses_together(self) -> Iterator[None]:
        """Count the block's losses as one result, which may demoralise both sides (demoralisation)."""
        if self.play.applies(BOTH_DEMORALISED):
            self._steady = {side for side, tally in self.position.score.items() if not tally.demoralised}
        yield
        self._steady = set()

    def victory_score(self) -> Mapping[str, Tally]:
        """Each side's score as the terms of victory count it."""
        return self.position.score

    def end_player_turn(self) -> None:
        """Clear what is marked on units only for one player turn."""
        for unit in self.position.units:
            unit.moved = unit.fought = False

    def checkpoint(self, units: Sequence[Unit]) -> Restore:
        restore_units = super().checkpoint(units)
        unordered = [unit.id for unit in units if unit.id not in self.ordered]

        def restore() -> None:
            restore_units()
            self.ordered.difference_update(unordered)
            for unit in unordered:
                self.journeys.pop(unit, None)

        return restore
