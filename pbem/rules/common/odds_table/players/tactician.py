"""The general's tactics in an odds-table game. Every attack and every hex is weighed on the table, in strength."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from functools import cache
from random import Random

from pbem.board.hexes import Hex
from pbem.rules.common.hex.plans import Outlook, Plan, Task
from pbem.rules.common.odds_table.model.ground import stretch
from pbem.rules.common.odds_table.model.tables import FACES, MP, Result
from pbem.rules.common.odds_table.model.units import Unit, strength_of
from pbem.rules.common.odds_table.players import purposeful
from pbem.rules.common.odds_table.players.staff import Staff

Party = Mapping[Unit, Hex]
"""The units of an attack, each with the hex that it attacks from."""

_LARGEST_PARTY = 6
_A_UNITS_TIME = 0.04
"""What an attack must gain for each point of strength that it takes up."""
_A_RETREAT = 0.4
"""What it is worth to drive a unit back."""
_A_RESCUE = 1.5
"""What it is worth to take on an enemy who would otherwise draw units off another attack."""
_FEAR = 0.5
"""How likely the enemy is to make any one attack that is open to him."""


class Tactician(purposeful.Tactician):
    """Writes one turn's lines for a plan. `winning`: a term is met already. `leaving`: the aim is to leave the map."""

    def __init__(self, staff: Staff, stream: Random, outlook: Outlook, plan: Plan, winning: bool, leaving: bool):
        super().__init__(staff, stream)
        field = self.field
        self.plan, self.outlook, self.postings = plan, outlook, outlook.postings(plan)
        self.winning, self.wanted, self.held = winning, plan.hexes(Task.TAKE), plan.hexes(Task.HOLD, Task.SCREEN)
        self.exits = stretch(field.grid, field.setting.exits.get(self.side, [])) if leaving else []
        self.caution = 1 - 0.3 * plan.daring
        haste = 1 / max(outlook.turns_left, 1)
        self.prizes = {s.at: s.worth * haste for s in outlook.stakes if s.at in self.wanted + self.held}
        self.chances = cache(self._chances)
        self.assailants = cache(self._assailants)

    # Attacks

    def gather_attacks(self) -> None:
        """Make the attack that promises most, then the best of those left, for as long as one is worth making."""
        parties = {name: self._best_party(name) for name in self.foes}
        while parties:
            name = max(parties, key=lambda name: parties[name][0])
            worth, party = parties.pop(name)
            if worth <= 0:
                return
            if (afresh := self._best_party(name))[0] < worth - 0.5:  # an earlier attack has taken its units or hexes
                parties[name] = afresh
            elif party := afresh[1]:
                self.launch(name, {u: (at, None if at == u.at else self.reach[u][at]) for u, at in party.items()})
                parties |= {near: self._best_party(near) for near in self.field.grid.within(name, 2) if near in parties}

    def _places(self, unit: Unit, name: Hex) -> list[Hex]:
        """The hexes from which a unit could join an attack. Guns may move up to bombard."""
        field, places = self.field, list(self.posts(unit, name))
        if unit.is_guns and not places and self.staff.is_free(unit) and unit.id not in self.postings.garrisons:
            ring = (at for at in field.grid.within(name, field.tables.combat.gun_range) if at in self.reach[unit])
            quiet = (at for at in ring if at not in field.zones(self.side) and field.has_room(at, unit))
            places = [at for at in quiet if not field.ground.screen(at, name)]
        return places

    def _best_party(self, name: Hex) -> tuple[float, Party]:
        """The best attack that the idle units can make on a hex, and by how much it is better than none."""
        idle = (unit for unit in self.staff.units if unit.strength and unit not in self.busy)
        places = {unit: found for unit in idle if (found := self._places(unit, name))}
        party = {unit: unit.hex for unit in places if unit.at in self.field.ground.touching(name)}
        best = (self._promise(name, party), party) if party else (0.0, {})
        bound = max(-best[0], 0) + 0.01 if party else 0  # units in contact must attack in any case
        if any(unit.at in self.field.ground.touching(name) for unit in self.busy):
            bound += _A_RESCUE
        while len(party) < _LARGEST_PARTY:
            larger = [
                party | {unit: at}
                for unit in places
                if unit not in party
                for at in places[unit]
                if at == unit.at or self._has_room(at, unit, party)
            ]
            if not larger:
                break
            worth, party = max(((self._promise(name, each), each) for each in larger), key=lambda pair: pair[0])
            if worth > best[0]:
                best = worth, party
        return best[0] + bound, best[1]

    def _has_room(self, at: Hex, unit: Unit, party: Party) -> bool:
        coming = [other for other, there in party.items() if there == at != other.at]
        return self.field.fits([*self.field.stack(at), *coming, unit])

    def _promise(self, name: Hex, party: Party) -> float:
        """The strength that an attack is likely to gain, less what it is likely to lose, then or in the enemy's turn.

        Other enemies that it touches must be attacked too: by those who touch them, or else by the whole party.
        """
        field, around = self.field, self.field.ground.touching(name)
        close = {unit: at for unit, at in party.items() if at in around}
        attacked = self.staff.targets_of(self.attacks) | {name}
        touched = {unit: set(field.foes_touching(at, self.side)) - attacked for unit, at in close.items()}
        bystanders = sorted(set[Hex]().union(*touched.values()))
        drawn_off = {unit: at for unit, at in close.items() if touched[unit]}
        if not bystanders:
            gain = self._fight([name], party, close.values())
        elif len(drawn_off) == len(close):
            gain = self._fight([name, *bystanders], close, close.values())
        else:
            rest = {unit: at for unit, at in party.items() if unit not in drawn_off}
            gain = self._fight([name], rest, close.values()) + self._fight(bystanders, drawn_off, ())
        moved = {unit: at for unit, at in party.items() if at != unit.at}
        risk = sum(self._danger(unit, at, ignoring=name) for unit, at in moved.items()) / max(len(close), 1)
        return gain - self.caution * risk - _A_UNITS_TIME * strength_of(moved)

    def _fight(self, targets: Sequence[Hex], party: Party, ring: Collection[Hex]) -> float:
        """What one throw of the die gains on average. `ring` is the hexes from which the first target is hemmed in."""
        field, name = self.field, targets[0]
        close = {unit: at for unit, at in party.items() if len(targets) > 1 or at in field.ground.touching(name)}
        defenders = sum(strength_of(field.troops(each)) for each in targets)
        defence = sum(strength_of(field.troops(each)) * self._cover(each, party.values()) for each in targets)
        attack = sum(unit.strength * self._force(at, name) for unit, at in party.items())
        prize = self.prizes.get(name, 0) * (1 if close else 0.2)
        trapped = strength_of(field.troops(name)) if ring and self._is_trapped(name, ring) else 0
        least = min((unit.strength for unit in close if unit.strength >= defenders), default=defenders + 1)
        exchanged = self.caution * min(least, strength_of(close))
        cut_off = strength_of(unit for unit, at in close.items() if self._has_no_way_back(unit, at))
        worths = {
            Result.DE: defenders + prize,
            Result.DR: max(trapped, _A_RETREAT) + prize,
            Result.EX: defenders + (prize if len(close) > 1 else prize / 3) - exchanged,
            Result.LOWER_EX: (defenders - exchanged) / 2,
            Result.AR: -cut_off - _A_RETREAT - sum(self.prizes.get(at, 0) for at in close.values()) if close else 0,
            Result.AE: -self.caution * strength_of(close),
            Result.NONE: 0,
        }
        gain = sum(worths[result] for result in self.chances(int(attack), round(defence))) / len(FACES)
        return gain + min(0.05 * attack / max(defence, 1), 0.15)  # a step toward the next column counts a little

    def _has_no_way_back(self, unit: Unit, at: Hex) -> bool:
        zones, ways = self.field.zones(self.side), self.field.ground.ways(at, unit.arm, unit.side)
        return all(way in zones or self.field.is_hostile(way, self.side) for way in ways)

    def _chances(self, attack: int, defence: int) -> list[Result]:
        """The result of each face of the die."""
        table = self.field.tables.combat
        return [table.result(table.column(attack, defence), face) for face in FACES]

    def _force(self, at: Hex, name: Hex) -> float:
        """What a unit's strength is multiplied by, if it attacks one hex from another."""
        field = self.field
        if (distance := field.grid.distance(at, name)) > 1:
            return 1 if distance <= field.tables.combat.gun_range else 0.5
        return min((_number(side.attack) for side in field.ground.crossed(at, name).values()), default=1)

    def _cover(self, name: Hex, places: Collection[Hex]) -> float:
        """What the defence of a hex is multiplied by, against attackers in these hexes."""
        ground, around = self.field.ground, self.field.ground.touching(name)
        crossings = (ground.crossed(at, name).values() for at in places if at in around)
        walls = (max((_number(side.defence) for side in sides), default=1) for sides in crossings)
        return max(_number(ground.effects(name).defence), min(walls, default=1))

    def _is_trapped(self, name: Hex, places: Collection[Hex]) -> bool:
        """Whether the enemy in a hex would have no retreat, with attackers in these hexes."""
        field, foe = self.field, self.field.stack(name)[0]
        fixed = [unit.hex for unit in self.busy if unit.at and field.grid.distance(unit.at, name) <= 2]
        closed = {near for at in (*places, *fixed) for near in (at, *field.ground.touching(at))}
        return closed.issuperset(field.ground.ways(name, foe.arm, foe.side))

    # Manoeuvres

    def _assailants(self, at: Hex) -> list[tuple[float, Hex, bool]]:
        """The enemies who could attack a hex next turn, the strongest first, and whether each could get behind it."""
        gaps = ((foe, self.field.grid.distance(foe.at, at)) for foe in self.outlook.theirs)
        return sorted(((f.power, f.at, gap + 1 <= f.pace) for f, gap in gaps if gap <= f.pace + 1), reverse=True)

    def _danger(self, unit: Unit, at: Hex, ignoring: Hex = "") -> float:
        """The strength that a unit is likely to lose by standing in a hex through the enemy's turn."""
        field = self.field
        foes = [foe for foe in self.assailants(at) if foe[1] != ignoring]
        if not foes or not unit.strength:
            return 0
        beside = (other for name in field.ground.touching(at) for other in field.troops(name))
        friends = {other.at for other in beside if other.side == self.side and other is not unit}
        foes = foes[: max(4 - len(friends), 2)]
        company = strength_of(other for other in field.troops(at) if other is not unit and other.side == self.side)
        defence = (unit.strength + company) * _number(field.ground.effects(at).defence)
        encircled = (0.8, 0.45, 0.1)[min(len(friends), 2)] if len(foes) > 1 and any(foe[2] for foe in foes) else 0
        losses = {Result.DE: 1, Result.DR: encircled, Result.EX: 0.1, Result.AE: -1}
        results = self.chances(int(sum(foe[0] for foe in foes)), round(defence))
        return _FEAR * unit.strength * max(sum(losses.get(result, 0) for result in results), 0) / len(FACES)

    def goal(self, unit: Unit) -> Hex | None:
        goal, field = self.postings.goals.get(unit.id), self.field
        if goal and unit.id in self.postings.garrisons:
            return None if unit.at == goal else goal
        empty = [name for name in self.wanted if name in self.reach[unit] and not field.stack(name)]
        if empty and unit.strength:
            return empty[0]
        if self.exits and unit.strength:
            return min(self.exits, key=lambda name: field.grid.distance(unit.at or name, name))
        if not goal:
            return super().goal(unit)
        hunting = self.plan.tasks[goal] is Task.SCREEN or not (self.winning or self.wanted)
        return min(self.foes, key=lambda name: field.grid.distance(goal, name), default=goal) if hunting else goal

    def exposure(self, unit: Unit, at: Hex) -> float:
        """The cost of ending a move in a hex, in twelfths of a movement point; less than nothing for an objective."""
        if unit.is_leader:
            return super().exposure(unit, at)
        prize = 0 if any(other is not unit for other in self.field.troops(at)) else self.prizes.get(at, 0)
        return MP * ((2 - 1.5 * self.plan.daring) * self._danger(unit, at) - 2 * prize)


@cache
def _number(figure: int | str) -> float:
    return float(Fraction(figure))
