"""What the general expects of a battle, from the power of the two sides.

The figures are fitted to battles between two generals under the standard tables.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from pbem.rules.napoleon.model.blocks import Town
from pbem.rules.napoleon.players.forces import Body, Host, Hosts, total_in

DECISIVENESS = 6.0
"""The power to which the odds of a battle are raised, to give its chances."""
_TRIFLE = 0.3
"""The power that an empty town seems to have, so that the shadow of a body cannot take it."""
_CERTAIN = 0.97
"""The chance above which defeat is not thought of."""
_MOST_TOLL = 0.9
"""The greatest share of a body that a battle is expected to cost, if it has a retreat."""
_MOST_HELP = 0.55
"""The most that help from next door adds, as a share of the power in the town."""


class Toll(NamedTuple):
    """The shares of its blocks and of its power that a battle costs a side."""

    blocks: float
    power: float

    def borne_by(self, body: Body, engaged: float) -> "Toll":
        """The toll of all the power engaged, helpers too, as shares of the body that stood in the town."""
        scale = engaged / body.power
        return Toll(min(self.blocks * scale, _MOST_TOLL), min(self.power * scale, _MOST_TOLL))


OVERRUN = Toll(0.2, 0.4)


def chance(ours: float, theirs: float, decisiveness: float = DECISIVENESS) -> float:
    """The chance that one power beats another."""
    if ours < _TRIFLE / 10:
        return 0
    odds_against: float = ((theirs + _TRIFLE) / ours) ** decisiveness
    return 1 / (1 + odds_against)


def tolls(winner: float, loser: float) -> tuple[Toll, Toll]:
    """What a battle between these powers costs its winner and its loser. The closer it is, the dearer for both."""
    closeness = min(loser / winner, 1)
    return Toll(0.14 * closeness**5, 0.38 * closeness**4), Toll(0.12 + 0.38 * closeness, 0.25 + 0.42 * closeness)


def power_at(side: Sequence[Host], town: Town) -> float:
    """A side's power in a battle. Help comes a block at a time, so a small body is broken before much has come."""
    present = total_in(side, town).power
    return present + min(sum(host.help_for(town) for host in side), _MOST_HELP * present)


class Attack(NamedTuple):
    """An attack on a town, and the towns that it comes from."""

    town: Town
    approaches: tuple[Town, ...]

    def outcomes(
        self, attackers: Sequence[Host], defenders: Sequence[Host], battles: Collection[Town], nerve: float
    ) -> Iterator[tuple[float, Hosts]]:
        """The ways in which it may end, each with its chance. `nerve` multiplies the attacker's power for that."""
        town, theatre = self.town, attackers[0].theatre
        closed = {*self.approaches, *battles, *(held for host in attackers for held in host.bodies)}
        exits = [near for near in theatre.roads[town] if near not in closed]
        refuge = max(exits, key=lambda near: total_in(defenders, near).blocks, default=None)
        if theatre.is_overrun(total_in(defenders, town)):
            yield 1, {host.army: host for host in attackers} | self._after(defenders, OVERRUN, refuge)
            return
        attack, defence = power_at(attackers, town), power_at(defenders, town)
        success = chance(attack * nerve, defence)
        winning, beaten = tolls(attack, defence)
        beaten = beaten.borne_by(total_in(defenders, town), defence)
        won = self._after(attackers, winning, town) | self._after(defenders, beaten, refuge)
        if success > _CERTAIN:
            yield 1, won
            return
        holding, repulsed = tolls(defence, attack)
        repulsed = repulsed.borne_by(total_in(attackers, town), attack)
        yield success, won
        yield 1 - success, self._after(attackers, repulsed, self.approaches[0]) | self._after(defenders, holding, town)

    def _after(self, side: Sequence[Host], toll: Toll, refuge: Town | None) -> Hosts:
        """A side's armies once those in the town have paid a toll and gone to `refuge`. With none, they are lost."""
        after = {}
        for host in side:
            if body := host.bodies.get(self.town):
                survivors = [(refuge, body.times(1 - toll.blocks, 1 - toll.power))] if refuge else []
                after[host.army] = host.changed([(self.town, body.gone), *survivors])
            else:
                after[host.army] = host
        return after
