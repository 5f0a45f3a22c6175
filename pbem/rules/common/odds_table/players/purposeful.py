"""The purposeful player: it attacks where it can gather good odds, holds what it has, and makes for the rest."""

from collections.abc import Mapping
from random import Random

from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.rules.common.odds_table.model.ground import stretch
from pbem.rules.common.odds_table.model.orders import Wishes
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.tables import MP
from pbem.rules.common.odds_table.model.units import Unit, strength_of
from pbem.rules.common.odds_table.movement.marches import headquarters
from pbem.rules.common.odds_table.movement.routes import Mover, Trail
from pbem.rules.common.odds_table.players.staff import Staff
from pbem.rules.common.odds_table.turn.victory import is_met, terms_of

_ENOUGH = 4
"""Odds at which no more units are called up."""
_STURDY = 4
"""The strength below which a unit keeps behind the others."""
_WATCH = 3
"""How near an enemy must be for a side that is winning to go and meet him."""


def draft(staff: Staff, stream: Random) -> list[str]:
    return Tactician(staff, stream).lines()


class Tactician:
    """Writes one turn's lines."""

    def __init__(self, staff: Staff, stream: Random) -> None:
        self.staff = staff
        self.stream = stream
        self.field = field = staff.field
        self.side = side = field.side
        self.foes = sorted({foe.hex for foe in field.on_map(field.setting.opponent(side)) if foe.strength})
        objectives = sorted(field.position.objectives.items())
        terms = [term for term in terms_of(field.setting) if term.side == side]
        needed = {name for term in terms for name in term.holds}
        self.held = [each.at for _, each in objectives if each.holder == side]
        self.wanted = [each.at for name, each in objectives if each.holder != side and name in needed]
        self.winning = any(term.holds and is_met(term, field.position) for term in terms)
        leaving = any(term.exited or term.exited_units for term in terms)
        self.exits = stretch(field.grid, field.setting.exits.get(side, [])) if leaving else []
        self.reach = {unit: staff.reach(unit) for unit in staff.units}
        self.threatened = {name for foe in self.foes for name in field.grid.within(foe, _WATCH)}
        self.attacks: list[Attack] = []
        self.busy: set[Unit] = set()

    def lines(self) -> list[str]:
        staff, field = self.staff, self.field
        if not field.is_night:
            self.gather_attacks()
        for unit in sorted(staff.units, key=lambda unit: (unit.is_leader, unit.is_guns, -unit.strength)):
            if staff.is_free(unit) and unit not in self.busy:
                self._manoeuvre(unit)
        staff.end_movement()
        attacks = staff.attacks.completed(self.attacks)
        for guns, targets in staff.idle_guns(attacks):
            attacked = staff.targets_of(attacks)
            targets.sort(key=lambda name: (name not in attacked, self._strength(name)))
            for name in targets:
                if staff.attacks.add_guns(attacks, guns, name):
                    break
        for attack in attacks:
            prize = any(name in self.wanted + self.held for name in attack.targets) and staff.attacks.adjacent(attack)
            staff.write(replace(attack, wishes=Wishes(advance=() if prize else None)))
        return staff.lines

    def gather_attacks(self) -> None:
        """Choose the turn's attacks, and move their units up."""
        for name in sorted(self.foes, key=self._priority):
            self._assail(name)

    def _strength(self, name: Hex) -> int:
        return strength_of(self.field.troops(name))

    def _priority(self, name: Hex) -> tuple[bool, bool, float]:
        """A key that sorts enemy hexes: fights that cannot be avoided, then objectives, then the weak."""
        engaged = name in self.field.zones(self.field.setting.opponent(self.side))
        return not engaged, name not in self.wanted, self._strength(name) + 3 * self.stream.random()

    def posts(self, unit: Unit, name: Hex) -> dict[Hex, Trail | None]:
        """The hexes from which a unit could attack this one, each with the trail there if it must move."""
        field, around = self.field, self.field.ground.touching(name)
        if unit.at in around:
            return {unit.hex: None}
        if unit.is_guns and unit.at and not self.staff.attacks.fault(unit, [name]):
            return {unit.at: None}
        if unit.is_guns or unit.at in self.held or not self.staff.is_free(unit):
            return {}
        return {at: self.reach[unit][at] for at in around if at in self.reach[unit] and field.has_room(at, unit)}

    def _assail(self, name: Hex) -> None:
        """Gather an attack on a hex, if it gets good odds or cannot be avoided."""
        field, staff = self.field, self.staff
        taken = staff.targets_of(self.attacks) | {name}
        posts = {u: found for u in staff.units if u.strength and u not in self.busy and (found := self.posts(u, name))}
        party: dict[Unit, tuple[Hex, Trail | None]] = {}
        others: set[Hex] = set()
        odds = 0.0
        for unit in sorted(posts, key=lambda unit: (unit.at not in posts[unit], -unit.strength)):
            crowd = [at for at, trail in party.values() if trail]
            free = [at for at in posts[unit] if at == unit.at or at not in crowd]
            if not free or (odds >= _ENOUGH and unit.at not in field.zones(self.side)):
                continue
            at = min(free, key=lambda at: self._awkwardness(at, taken, crowd))
            party[unit] = at, posts[unit][at]
            others |= set(field.foes_touching(at, self.side)) - taken
            odds = strength_of(party) / (self._defence(name) + sum(map(self._strength, others)) / 2)
        engaged = any(unit.at in field.zones(self.side) for unit in party)
        needs = 1.5 if name in self.wanted else 3 if self.winning else 2
        if (
            not party
            or (odds < needs and not engaged)
            or all(at not in field.zones(self.side) for at, _ in party.values())
        ):
            return
        self.launch(name, party)

    def launch(self, name: Hex, party: Mapping[Unit, tuple[Hex, Trail | None]]) -> None:
        """Move each unit along its trail, if it has one, and have them all attack a hex."""
        staff = self.staff
        for unit, (_, trail) in party.items():
            if trail and not staff.attack_on_the_move(unit, name, trail):
                staff.move(unit, trail)
        self.busy.update(party)
        attack = Attack(tuple(unit for unit in party if not staff.attacks.fault(unit, [name])), (name,))
        if attack.units and not staff.attacks.group_fault(attack):
            self.attacks.append(attack)

    def _defence(self, name: Hex) -> float:
        return self._strength(name) * (1 if self.field.ground.effects(name).defence == 1 else 1.75)

    def _awkwardness(self, at: Hex, taken: set[Hex], crowd: list[Hex]) -> tuple[int, int]:
        """A key that sorts the hexes to attack from.

        The fewer other enemies touched, the better; then the farther from the rest, since spreading out cuts off a
        retreat.
        """
        field = self.field
        touched = sum(self._strength(name) for name in field.foes_touching(at, self.side) if name not in taken)
        return touched, -sum(field.grid.distance(at, other) for other in crowd)

    def goal(self, unit: Unit) -> Hex | None:
        """The hex that a unit with no attack to make should head for; None if it should stay."""
        field, reach = self.field, self.reach[unit]
        here = unit.at or next(iter(reach))

        def nearest(hexes: list[Hex]) -> Hex | None:
            return min(hexes, key=lambda name: field.grid.distance(here, name), default=None)

        if unit.is_leader:
            troops = [other for other in field.on_map(self.side) if other.strength]
            corps = [other for other in troops if other.command == unit.command] or troops
            return headquarters(Mover(field, unit), corps) if corps else None
        if empty := [name for name in self.wanted + self.held if name in reach and not field.stack(name)]:
            return None if unit.at in self.held else nearest(empty)
        foe = nearest(self.foes)
        if unit.at in self.held and field.stack(unit.hex)[0] is unit:
            return None
        if self.winning and not (foe and field.grid.distance(here, foe) <= _WATCH):
            return nearest(self.held)
        return nearest(self.wanted) or nearest(self.exits) or foe

    def exposure(self, unit: Unit, at: Hex) -> float:
        """The cost of ending a move within the enemy's reach, which friends beside the unit lessen."""
        field = self.field
        if at in self.wanted + self.held or at not in self.threatened:
            return 0
        around = field.grid.neighbours(at).values()
        friends = sum(any(u.side == self.side and u is not unit for u in field.troops(name)) for name in around)
        weak = unit.is_guns or unit.strength < _STURDY
        return MP * (3 if weak else 1) * max(2 - friends, 0)

    def _manoeuvre(self, unit: Unit) -> None:
        field, staff, reach = self.field, self.staff, self.reach[unit]
        goal = self.goal(unit) if reach else None
        if goal is None:
            return
        start = Mover(field, unit).start
        ways_out = [start] if unit.at in self.exits else []
        ways_out += [reach[at] for at in self.exits if at in reach]
        if goal in self.exits and any(staff.move(unit, trail, leaving=True) for trail in ways_out[:2]):
            return
        zones, costs = field.zones(self.side), field.ground.costs_to(goal, unit)
        safe = [t for at, t in reach.items() if (at not in zones or (unit.is_leader and field.troops(at)))]
        stops = [trail for trail in safe if field.has_room(trail.at, unit)]
        if unit.at:
            stops.append(start)

        def cost(trail: Trail) -> float:
            left = costs.of(trail.at)
            cover = MP / 2 if field.ground.effects(trail.at).defence != 1 and not unit.is_leader else 0
            return (
                (99 * MP if left is None else left)
                - cover
                + self.exposure(unit, trail.at)
                + self.stream.random() * MP / 3
            )

        if stops and (best := min(stops, key=cost)).path:
            staff.move(unit, best)
