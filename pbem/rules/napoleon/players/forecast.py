"""The general's sense of a position: the blocks that each army has lost, and will lose to hunger and to battle.

Every worth is in Allied blocks, roughly.
"""

from collections.abc import Sequence
from math import exp, log, sqrt

from pbem.rules.napoleon.campaign.victory import losses
from pbem.rules.napoleon.model.blocks import ALLIED, FRENCH, Army, Town, opponent
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.position import is_night
from pbem.rules.napoleon.players.forces import HORIZON, Body, Host, Hosts, of_side, total_in
from pbem.rules.napoleon.players.odds import DECISIVENESS, OVERRUN, Attack, Toll, chance, power_at, tolls

# The armies
_POWER = {FRENCH: 0.39, ALLIED: 0.28}
"""What a unit of power is worth at the start. It is worth less as the end nears."""
_COHESION = {FRENCH: 0.009, ALLIED: 0.03}
"""What it is worth besides, if its whole army is in one town."""
_FRENCH_BLOCK = 0.7
"""What a French block is worth at the start, apart from its power. At the end it is worth nothing."""
_RUIN = 12.0
"""What it costs the French to be beaten, at the start. Each block that they have in hand halves it."""
_BEATEN = 3.0
"""What it is worth to beat one Allied army, beyond its blocks."""
_VICTORY, _A_BLOCK_SHORT = 6.0, 0.7
"""What it is worth to beat them all, and the share of that left for each block by which the French fall short."""

# The supply towns
_DISCOUNT = 0.88
"""What a block that starves a turn later is worth."""
_DOUBT = 0.25
"""How fast the odds cease to decide a battle, for each move that it is away."""
_RELIEF = 0.85
"""The chance that Allies who could retake a supply town in a turn do."""
_FIRST_PULL, _LAST_PULL = 0.012, 0.042
"""What it is worth to bring a unit of French power a town nearer to its objective: at the start, and at the end."""
_FORBIDDING = 12
"""How many towns farther off an objective seems, if it cannot be taken."""
_MARGIN = 1.5
"""The odds at which the French think an objective as likely to be taken as not."""
_ALLURE = 3
"""How many towns nearer it seems, for each army that it feeds."""

# Attacks
_THREATS = (0.8, 0.3)
"""The weights of the enemy's best attack in his next turn, and of his second best."""
_NERVE = 0.95
"""What an attacker's power is multiplied by, since he cannot see what he attacks."""
_DESPERATION = 0.25
"""What the French add to their nerve by the last turn."""
_LAST_FEAR_OF_ATTACK, _LAST_FEAR_OF_RUIN = 0.4, 0.2
"""The shares of these fears that they still have by then."""


def _soft_cap(amount: float, cap: float) -> float:
    """The lesser of the two, with the corner rounded over a block or so."""
    return min(amount, cap) - log(1 + exp(-abs(amount - cap)))


class Forecast:
    """Judges, for the acting side, positions that may follow from `hosts` when `mover` is about to play `turn`."""

    def __init__(self, field: Field, hosts: Hosts, mover: str, turn: int) -> None:
        self.side = field.side
        self.mover = mover
        self.supply = field.setting.supply
        self.sizes = {army: size for army in Army if (size := losses(field.position.blocks, army)[1])}
        last = field.setting.turns
        self.is_quiet = is_night(turn) or turn > last
        self.lateness = min((turn - 1) / last, 1)
        self.power_worth = {side: worth * sqrt(1 - self.lateness) for side, worth in _POWER.items()}
        self.allied_turns = range(turn if mover == ALLIED else turn + 1, last + 1, 2)
        weights = [_DISCOUNT**number for number in range(len(self.allied_turns))]
        self.weights = [*weights[: HORIZON - 1], sum(weights[HORIZON - 1 :])]
        """For each Allied turn as far as the horizon, the last of which stands for all the rest."""
        self.remoteness = self._remoteness(hosts) if self.side == FRENCH else {}

    def _depots(self, hosts: Hosts) -> list[Town]:
        """The supply towns that feed an army that is on the map."""
        return [town for town, fed in self.supply.items() if any(army in hosts for army in fed)]

    def _remoteness(self, hosts: Hosts) -> dict[Town, float]:
        """How far each town seems from the best objective that the French could make for from it."""
        french, allies = hosts.get(Army.FRENCH), of_side(hosts, ALLIED)
        if not (french and (depots := self._depots(hosts))):
            return {}
        handicaps = {}
        for depot in depots:
            defence = sum(host.muster(depot)[0] + host.muster(depot)[2] for host in allies) / 2
            failure = 1 - chance(french.power, defence * _MARGIN, DECISIVENESS / 2)
            handicaps[depot] = _FORBIDDING * failure - _ALLURE * sum(army in hosts for army in self.supply[depot])
        theatre, least = french.theatre, min(handicaps.values())
        return {
            town: min(theatre.detours(FRENCH, depot)[town] + handicap - least for depot, handicap in handicaps.items())
            for town in theatre.roads
        }

    def worth_after(self, hosts: Hosts, attacks: Sequence[Attack]) -> float:
        """The mean worth of a position once the acting side's attacks are fought."""
        nerve = _NERVE + (_DESPERATION * self.lateness**3 if self.side == FRENCH else 0)
        battles, outcomes = [attack.town for attack in attacks], [(1.0, hosts)]
        for attack in attacks:
            outcomes = [
                (likelihood * share, after)
                for likelihood, now in outcomes
                for share, after in attack.outcomes(of_side(now, self.side), of_side(now, self.mover), battles, nerve)
            ]
        return sum(likelihood * self.worth(after) for likelihood, after in outcomes)

    def worth(self, hosts: Hosts) -> float:
        """How well the acting side stands."""
        hosts = {army: host for army, host in hosts.items() if self.in_hand(host) >= 0.5}
        french, allies = hosts.get(Army.FRENCH), of_side(hosts, ALLIED)
        starving = dict.fromkeys(Army, 0.0)
        worth = self.french_worth(french)
        if french:
            for depot in self._depots(hosts):
                siege = self.siege(french, allies, depot)
                for army in self.supply[depot]:
                    starving[army] += siege
            short = sum(max(self.in_hand(host) - starving[host.army], 0) for host in allies)
            worth += _VICTORY * _A_BLOCK_SHORT**short
        for army in self.sizes:
            if army.side == ALLIED:
                worth += self.allied_loss(army, hosts.get(army), starving[army])
        if self.mover == FRENCH:
            worth += self.threat(hosts)
        else:
            worth -= self.threat(hosts) * self.fear(_LAST_FEAR_OF_ATTACK)
        return worth if self.side == FRENCH else -worth

    def fear(self, last: float) -> float:
        """The share of a fear that the French feel now, if they feel `last` of it in the last turn."""
        return 1 - (1 - last) * self.lateness**2

    def limit(self, army: Army) -> int:
        """The loss that beats an army (victory)."""
        return (self.sizes.get(army, 0) + 1) // 2

    def in_hand(self, host: Host) -> float:
        """How many more blocks an army must lose to be beaten."""
        return host.blocks - self.sizes[host.army] // 2

    def might(self, host: Host) -> float:
        """What an army's power is worth, and its being together."""
        together = sum(body.power**2 for body in host.bodies.values()) / host.power
        return self.power_worth[host.army.side] * host.power + _COHESION[host.army.side] * together

    def french_worth(self, french: Host | None) -> float:
        """What the state of their own army is worth to the French."""
        in_hand = self.in_hand(french) if french else 0
        ruin: float = _RUIN * self.fear(_LAST_FEAR_OF_RUIN) * 0.5**in_hand
        worth = _FRENCH_BLOCK * (1 - self.lateness) * (in_hand - self.limit(Army.FRENCH)) - ruin
        if not french:
            return worth
        lag = sum(body.power * self.remoteness.get(town, 0) for town, body in french.bodies.items())
        return worth + self.might(french) - (_FIRST_PULL + (_LAST_PULL - _FIRST_PULL) * self.lateness) * lag

    def allied_loss(self, army: Army, host: Host | None, starving: float) -> float:
        """What the state of an Allied army is worth to the French. To starve it beyond its limit gains nothing."""
        if not host:
            return self.limit(army) + _BEATEN
        return _soft_cap(self.sizes[army] - host.blocks + starving, self.limit(army) + 1) - self.might(host)

    def siege(self, french: Host, allies: Sequence[Host], town: Town) -> float:
        """At the end of how many Allied turns the French may expect to hold a town. Later turns count for less."""
        besiegers = french.muster(town)
        relievers = [sum(powers) for powers in zip(*(host.muster(town) for host in allies), strict=True)]
        is_french, is_allied = town in french.bodies, any(town in host.bodies for host in allies)
        held, total = 1.0 if is_french else 0.0, 0.0
        for number, (turn, weight) in enumerate(zip(self.allied_turns, self.weights, strict=False)):
            moves = number + 1 if self.mover == FRENCH else number
            decisiveness = DECISIVENESS / (1 + _DOUBT * (number + moves))
            if moves and not (number == 0 and is_allied and is_night(turn - 1)):
                held = max(held, chance(besiegers[moves], relievers[number], decisiveness))
            if not (number == 0 and is_french and is_night(turn)):
                tenable = 1 - chance(relievers[number + 1], besiegers[moves], decisiveness)
                held -= _RELIEF * max(held - tenable, 0)
            total += weight * held
        return total

    def cost(self, side: str, body: Body, toll: Toll) -> float:
        """What it costs a side that a body pays a toll."""
        block = 1 - _FRENCH_BLOCK * self.lateness if side == FRENCH else 1
        return block * body.blocks * toll.blocks + self.power_worth[side] * body.power * toll.power

    def threat(self, hosts: Hosts) -> float:
        """What the mover stands to gain by his best attacks."""
        attackers, defenders = of_side(hosts, self.mover), of_side(hosts, opponent(self.mover))
        if self.is_quiet or not attackers:
            return 0
        blocks_a_power = sum(host.blocks for host in attackers) / sum(host.power for host in attackers)
        gains = []
        for town in dict.fromkeys(town for host in defenders for town in host.bodies):
            if power := sum(host.strike(town) for host in attackers):
                gains.append(self.gain(Body(power * blocks_a_power, power), defenders, town))
        return sum(weight * gain for weight, gain in zip(_THREATS, sorted(gains, reverse=True), strict=False))

    def gain(self, force: Body, defenders: Sequence[Host], town: Town) -> float:
        """What the mover gains by attacking a town with a force; nothing if he had better not."""
        defender, body = opponent(self.mover), total_in(defenders, town)
        if defenders[0].theatre.is_overrun(body):
            return self.cost(defender, body, OVERRUN)
        attack, defence = force.power, power_at(defenders, town)
        (winning, beaten), (holding, repulsed) = tolls(attack, defence), tolls(defence, attack)
        won = self.cost(defender, body, beaten) - self.cost(self.mover, force, winning)
        lost = self.cost(defender, body, holding) - self.cost(self.mover, force, repulsed)
        success = chance(attack, defence)
        return max(success * won + (1 - success) * lost, 0)
