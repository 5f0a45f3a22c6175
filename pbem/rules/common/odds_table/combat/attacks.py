"""Attacks: who may join one, which are compulsory, and what one may bring (attack, attack-once, bombardment)."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.engine.prose import counted
from pbem.engine.refusals import Refusal
from pbem.rules.common.hex.counters import ids
from pbem.rules.common.odds_table.combat.duties import Duties
from pbem.rules.common.odds_table.combat.grouping import Grouping
from pbem.rules.common.odds_table.combat.odds import Odds, Reckoning
from pbem.rules.common.odds_table.corrections import ONE_BOMBARDED
from pbem.rules.common.odds_table.model import diagnoses
from pbem.rules.common.odds_table.model import refusals as no
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.plan import Attack, Party, Plan
from pbem.rules.common.odds_table.model.units import Unit, called
from pbem.rules.common.odds_table.wording import receipts


class Attacks:
    """Judges which attacks are allowed and which are compulsory. A rule set's subclass adds its own cases."""

    odds_type: Callable[[Any], Odds] = Odds

    def __init__(self, field: Field) -> None:
        self.field = field
        self.odds = self.odds_type(field)

    # Who can attack what

    def is_open(self, name: Hex) -> bool:
        """Whether a hex holds enemy troops that have yet to be attacked."""
        troops = self.field.troops(name)
        return self.field.is_hostile(name, self.field.side) and bool(troops) and not any(u.fought for u in troops)

    def adjacent(self, attack: Attack) -> list[Unit]:
        """The units of an attack that touch its target, and so do not bombard."""
        return [u for u in attack.units if u.at and attack.targets[0] in self.field.ground.touching(u.at)]

    def fault(self, unit: Unit, targets: Sequence[Hex]) -> Refusal | None:
        """Why a unit cannot take part in an attack on these hexes; None if it can."""
        field = self.field
        if not unit.at:
            return diagnoses.off_map(field, unit)
        if not unit.strength:
            return no.NO_STRENGTH(unit=unit.name)
        if unit.fought:
            return diagnoses.spent(field, unit)
        apart = [name for name in targets if name not in field.ground.touching(unit.at)]
        if apart and unit.is_guns and len(apart) == len(targets):
            faults = [self.bombard_fault(unit, name) for name in targets]
            if all(faults):
                return faults[0]
            if len(targets) > 1 and (field.play.applies(ONE_BOMBARDED) or unit.at in field.zones(unit.side)):
                return no.TWO_BOMBARDED(unit=unit.name, at=unit.at)
            return None
        return diagnoses.apart(field, unit, apart[0], len(targets)) if apart else None

    def bombard_fault(self, guns: Unit, name: Hex) -> Refusal | None:
        """Why guns cannot bombard a hex; None if they can."""
        field, ground = self.field, self.field.ground
        if guns.hex in field.zones(guns.side) and not field.tables.combat.engaged_guns_bombard:
            return diagnoses.engaged(field, guns)
        if fault := self.range_fault(guns, name, field.grid.distance(guns.hex, name)):
            return fault
        if block := ground.screen(guns.hex, name):
            return no.NO_SIGHT(unit=guns.name, hex=name, block=block, terrain=ground.terrain(block))
        return None

    def range_fault(self, guns: Unit, name: Hex, distance: int) -> Refusal | None:
        most = self.field.gun_range
        if 2 <= distance <= most:
            return None
        span = f"2 to {most}" if most > 2 else "2" if most == 2 else "no range"
        return no.OUT_OF_RANGE(unit=guns.name, hex=name, distance=counted(distance, "hex", "hexes"), range=span)

    def group_fault(self, attack: Attack) -> Refusal | None:
        """Why units that could each attack cannot do so together; None if they can."""
        return no.ONE_TARGET() if len(attack.targets) > 1 and not self.adjacent(attack) else None

    def has_yet_to_fight(self, unit: Unit) -> bool:
        """Whether a unit would have to attack an enemy that it touches."""
        return bool(unit.strength) and not unit.fought

    def duties(self, units: Iterable[Unit] | None = None) -> Duties:
        """The compulsory attacks of these units, or of the whole side (compulsory-combat)."""
        field = self.field
        touching: dict[Unit, list[Hex]] = {}
        shared: set[Hex] = set()
        zones = {} if field.is_night else field.zones(field.side)
        for unit in field.on_map(field.side) if units is None else units:
            if unit.at in zones and self.has_yet_to_fight(unit):
                near = list(filter(self.is_open, field.foes_touching(unit.hex, unit.side)))
                if not field.is_readers(unit):
                    shared.update(near)
                elif near:
                    touching[unit] = near
        return Duties(touching, covered=shared)

    def completed(self, given: Sequence[Attack]) -> list[Attack]:
        """The attacks, added to and regrouped until every duty is met (default-attacks)."""
        plan = Plan(given)
        self.complete(plan, self.field.on_map(self.field.side))
        return list(plan)

    def complete(self, plan: Plan, parties: Collection[Party]) -> None:
        """Add to a plan and regroup it, where only these units, and those beside these hexes, can have unmet duties.

        Guns that can no longer take part in their attack drop out of it.
        """
        grouping = Grouping(self.field, plan, self.duties)
        grouping.meet_duties(parties)
        dropping = [u for each in plan.involving(plan.unsettled) for u in each.units if self.fault(u, each.targets)]
        for guns in dropping:
            (attack,) = plan.involving([guns])
            plan.change(attack, replace(attack, units=tuple(unit for unit in attack.units if unit is not guns)))
            if not self.field.play.applies(ONE_BOMBARDED):
                self._join_another(plan, guns)
        grouping.meet_duties(dropping)  # engaged guns that have dropped out have a duty again

    def _join_another(self, plan: Plan, guns: Unit) -> None:
        """Have guns join the first attack of adjacent units that they can."""
        in_range = self.field.grid.within(guns.at, max(self.field.gun_range, 1)) if guns.at else []
        for attack in plan.involving(in_range):
            if self.adjacent(attack) and not self.fault(guns, attack.targets):
                plan.change(attack, replace(attack, units=(*attack.units, guns)))
                return

    def dropped_guns(self, given: Sequence[Attack], completed: Sequence[Attack]) -> Iterator[tuple[Attack, Unit]]:
        """Each battery that the default has left out by widening its attack, with the attack as it was given."""
        busy = {unit for attack in completed for unit in attack.units}
        for attack in given if self.field.play.applies(ONE_BOMBARDED) else ():
            yield from ((attack, unit) for unit in attack.units if unit not in busy)

    def with_guns(self, attacks: Sequence[Attack], guns: Unit, name: Hex) -> Attack | None:
        """The attack on a hex as it would be if these guns joined it, or began it; None if they cannot."""
        before = next((attack for attack in attacks if name in attack.targets), Attack((), (name,)))
        joined = replace(before, units=(*before.units, guns))
        return None if self.fault(guns, joined.targets) or self.group_fault(joined) else joined

    def add_guns(self, attacks: list[Attack], guns: Unit, name: Hex) -> bool:
        """Have guns join the attack on a hex, or begin one, and say whether they could."""
        if not (joined := self.with_guns(attacks, guns, name)):
            return False
        index = next((index for index, each in enumerate(attacks) if name in each.targets), len(attacks))
        attacks[index : index + 1] = [joined]
        self.commit(joined)
        return True

    def commit(self, attack: Attack) -> None:
        """Take note that an attack will be made, if the rule set allows only so many of its kind."""

    def is_left_alone(self, name: Hex) -> bool:
        """Whether guns that fire at will spare this hex, because their fire could spoil what is done there."""
        return False

    # What the attacker can know beforehand

    def is_exact(self, attack: Attack) -> bool:
        """Whether the attacker can know the odds beforehand."""
        return True

    def may_advance(self, unit: Unit, attack: Attack) -> bool:
        """Whether an attack order may name this unit to advance."""
        return unit in self.adjacent(attack)

    def forecast(self, attack: Attack) -> list[str]:
        """What a receipt says of an attack: its strengths, and its odds and chances."""
        reckoning = self.odds.reckon(attack)
        said = [
            f"Attack: {receipts.working_on(self.field, reckoning.attack_shares)}.",
            *self.prospects(attack, reckoning),
        ]
        if not self.adjacent(attack):
            said.append("Guns at a distance suffer no result.")
        return said

    def prospects(self, attack: Attack, reckoning: Reckoning) -> list[str]:
        """What a receipt says of the defence, and of the chances against it."""
        defence = receipts.working_on(self.field, reckoning.defence_shares)
        return [f"Defence: {defence}.", receipts.summary(self.odds, reckoning)]

    def foe_at(self, name: Hex) -> str:
        """What a receipt calls the enemy in a hex."""
        return f"{called(self.field.troops(name))} at {name}"

    # As the phase runs

    def stands(self, attack: Attack) -> bool:
        """Whether an attack can still be made just as it is."""
        faults = (self.fault(unit, attack.targets) for unit in attack.units)
        return all(map(self.is_open, attack.targets)) and not any(faults) and not self.group_fault(attack)

    def viable(self, attack: Attack) -> Attack | None:
        """As much of an attack as can still be made, if any. The rest lapses."""
        field = self.field

        def lapse(units: Sequence[Unit], why: Refusal) -> None:
            if attack.text:
                field.play.lapse(attack.text, ids(units), why)

        targets = tuple(filter(self.is_open, attack.targets))
        for name in (name for name in attack.targets if name not in targets):
            lapse(attack.units, diagnoses.no_target(field, name))
        faults = {unit: self.fault(unit, targets) for unit in attack.units if targets}
        for unit, fault in faults.items():
            if fault:
                lapse([unit], fault)
        left = replace(attack, units=tuple(unit for unit, fault in faults.items() if not fault), targets=targets)
        if left.units and (fault := self.group_fault(left)):
            lapse(left.units, fault)
            return None
        if not left.units:
            return None
        self.commit(left)
        return left
