"""The general's plan for a turn: which objectives to hold, take or give up, and which units go to each."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from pbem.board.hexes import Hex
from pbem.rules.common.hex.plans import Force, Outlook, Stake

_WARNING = 3
"""An objective gets a garrison when an enemy is within so many turns of it."""
_TO_HOLD = 0.65
"""The power that holds an objective, for each of the enemy's that bears on it."""
_SHORTFALL = 0.5
"""The part of that power which may be lacking, before an objective is left to its garrison."""
_TO_TAKE = 1.6
_TO_TAKE_AT_LEISURE = 2.5
"""For a side that is winning already, and has no great strength to use."""
_TO_STORM = 1.6
"""What it takes besides, for each of the power that stands in the objective itself."""
_A_PATROL = 0.3
"""The power that takes an objective which nobody defends."""
_MUCH_STRONGER = 1.4
_NEARLY_ENOUGH = 0.6
LAST_CHANCE = 4
"""With no more turns left than this, a side that is behind attacks with what it has."""
_RELIEF = 1.4
"""How much stronger a unit must be, to take the place of a garrison."""


class Postings(Struct, frozen=True):
    """Where a plan sends each unit, by its id."""

    goals: dict[str, Hex]
    garrisons: dict[Hex, str]
    """The unit that is to stand in each objective that has one."""
    delaying: bool
    """Whether the side leads and is the weaker, so that it need only hold the enemy up."""


def _power(forces: Iterable[Force]) -> float:
    return sum(force.power for force in forces)


def is_weaker(outlook: Outlook) -> bool:
    return _power(outlook.ours) < _power(outlook.theirs)


def is_much_stronger(outlook: Outlook) -> bool:
    """Whether the side has an advantage that it should use now, since the enemy may be reinforced."""
    return _power(outlook.ours) > _MUCH_STRONGER * _power(outlook.theirs)


class Staff:
    """Shares out one side's forces. `wanting` is the worth that it must yet take to win."""

    def __init__(self, outlook: Outlook, wanting: float, daring: float) -> None:
        self.outlook = outlook
        self.wanting = wanting
        self.daring = daring
        self.delaying = wanting <= 0 and is_weaker(outlook)
        self.free = list(outlook.ours)
        self.goals: dict[str, Hex] = {}
        self.sent = {stake.at: 0.0 for stake in outlook.stakes}
        self.threats = self._threats()

    def _turns(self, force: Force, name: Hex) -> float:
        return self.outlook.grid.distance(force.at, name) / max(force.pace, 1)

    def _threats(self) -> dict[Hex, float]:
        """The enemy's power that bears on each objective. A unit is shared among them, the nearest having most."""
        threats = dict.fromkeys(self.sent, 0.0)
        for foe in self.outlook.theirs:
            turns = {name: self._turns(foe, name) for name in threats}
            claims = {name: 1 / (0.7 + away) ** 2 for name, away in turns.items() if away <= self.outlook.turns_left}
            for name, claim in claims.items():
                threats[name] += foe.power * claim / sum(claims.values()) / (1 + (turns[name] / _WARNING) ** 2)
        return threats

    def _send(self, force: Force, name: Hex) -> None:
        self.goals[force.id] = name
        self.sent[name] += force.power
        self.free.remove(force)

    def postings(self) -> Postings:
        """Garrisons first; then a detachment for each objective that can be had; then the rest as supports."""
        garrisons = self._garrisons()
        chosen, unplanned = [], list(self.outlook.stakes)
        while offers := [(stake, party) for stake in unplanned if (party := self._detachment(stake)) is not None]:
            stake, party = max(offers, key=lambda offer: self._return_on(*offer))
            unplanned.remove(stake)
            chosen.append(stake)
            if not stake.ours:
                self.wanting -= stake.worth
            for force in party:
                self._send(force, stake.at)
        if self.wanting > 0 and (hope := self._best_hope([stake for stake in unplanned if not stake.ours])):
            chosen.append(hope)
        chosen = chosen or [stake for stake in unplanned if stake.ours or self.wanting > 0]
        for force in list(self.free) if chosen else ():
            self._send(force, max(chosen, key=lambda stake: self._need(stake, force)).at)
        if self.wanting <= 0:  # with nothing to go for, the rest stay where they are
            self.goals |= {force.id: force.at for force in self.free}
        return Postings(self.goals, garrisons, self.delaying)

    def _garrisons(self) -> dict[Hex, str]:
        stakes = sorted(self.outlook.stakes, key=lambda stake: -stake.worth)
        warning = min(_WARNING, self.outlook.turns_left + 1)
        guarded = [s.at for s in stakes if s.ours and any(self._turns(f, s.at) <= warning for f in self.outlook.theirs)]
        garrisons = {}
        for name in guarded:
            near = [f for f in self.free if f.at == name or (f.at not in guarded and self._turns(f, name) <= 2)]
            if near:
                garrison = max(near, key=lambda force: self._fitness(force, name))
                garrisons[name] = garrison.id
                self._send(garrison, name)
        return garrisons

    def _fitness(self, force: Force, name: Hex) -> float:
        """How good a garrison a unit would be."""
        power = force.power if force.holds_ground else force.power / 4
        return power * _RELIEF if force.at == name else power / (1 + 2 * self._turns(force, name) ** 2)

    def _lacking(self, stake: Stake) -> float:
        """The power that must yet be sent, to hold or to take an objective."""
        threat = self.threats[stake.at]
        if stake.ours:
            return _TO_HOLD * threat - self.sent[stake.at]
        odds = _TO_TAKE if self.wanting > 0 or is_much_stronger(self.outlook) else _TO_TAKE_AT_LEISURE
        garrison = _power(foe for foe in self.outlook.theirs if foe.at == stake.at)
        return odds * (1 - self.daring / 3) * threat + _TO_STORM * garrison + _A_PATROL

    def _best_hope(self, stakes: Sequence[Stake]) -> Stake | None:
        """The objective to try for with too few. While there is time to wait, they must not be far too few."""
        power = _power(self.free)
        if self.outlook.turns_left > LAST_CHANCE:
            stakes = [stake for stake in stakes if power >= _NEARLY_ENOUGH * self._lacking(stake)]
        return max(stakes, key=lambda stake: self._return_on(stake, self.free) / self._lacking(stake), default=None)

    def _detachment(self, stake: Stake) -> list[Force] | None:
        """The nearest free units that are enough for an objective; None if too few can come in time."""
        threat, lacking = self.threats[stake.at], self._lacking(stake)
        party = []
        for force in sorted(self.free, key=lambda force: self._turns(force, stake.at)):
            if lacking <= 0 or self._turns(force, stake.at) > self.outlook.turns_left + 0.3:
                break
            party.append(force)
            lacking -= force.power
        return party if lacking <= (_TO_HOLD * threat * _SHORTFALL if stake.ours else 0) else None

    def _return_on(self, stake: Stake, party: Sequence[Force]) -> float:
        """An objective's worth, for the power and the marching that it takes."""
        return stake.worth / (1 + sum(force.power * (1 + self._turns(force, stake.at)) for force in party))

    def _need(self, stake: Stake, force: Force) -> float:
        """How much one more unit is wanted at an objective."""
        turns, threat = self._turns(force, stake.at), self.threats[stake.at]
        wanted = (threat if stake.ours else 2 * threat) + 0.1
        in_time = 1 if turns <= self.outlook.turns_left else 0.1
        return in_time * stake.worth * wanted / (wanted + self.sent[stake.at] + 1) / (1 + turns)
