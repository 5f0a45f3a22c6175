"""The general's choice of a turn's attacks. Each is weighed on the table, in points of strength."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache

from pbem.board.hexes import Hex
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.tables import Result
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.players.deployment import Deployment
from pbem.rules.common.odds_table.players.forecast import Post
from pbem.rules.common.odds_table.players.survey import Survey

Party = tuple[Post, ...]

_LARGEST_PARTY = 7
_PRICES = (0.06, 0.01)
"""What an attack must gain for each point of strength that it takes up: at first, and then from those left over."""
_A_RETREAT = 0.15
"""What it is worth to drive a unit back."""
_A_DIVERSION = 0.5
"""What it costs to have guns fire on an enemy only because he must be attacked."""
_RISK = 0.07
"""The part of the danger of its post that counts against an attacker. The rest of the army has yet to come up."""
_STRONGEST = 2
"""How many of the units that could attack from one hex are tried, besides the weakest and those that charge."""


class Assaults:
    """Chooses attacks, and deploys their units. `caution`: how many enemy points one of the side's own is worth."""

    def __init__(self, survey: Survey, deployment: Deployment, caution: float) -> None:
        self.survey, self.deployment, self.caution = survey, deployment, caution
        self.field, self.forecast = survey.field, survey.forecast
        self.parties: dict[Hex, Party] = {}
        self.busy: set[Unit] = set()
        self._open_ground = survey.threats.open_ground(deployment)
        self._cost = cache(self._cost_of)
        self._posts = cache(self._posts_against)
        self._touched = cache(self._foes_touching)

    def choose(self) -> None:
        """Begin with the attacks that must be made. Then add what gains most, for as long as anything is worth it."""
        for unit in self.survey.troops:
            if unit.at and unit.strength and (foes := self._touched(unit.at)):
                name = min(foes, key=self.forecast.strength)
                self._commit(name, (*self.parties.get(name, ()), Post(unit, unit.at)))
        for price in _PRICES:
            gains = {name: self._best_party(name, price)[0] for name in self.survey.foes}
            while gains and gains[name := max(gains, key=gains.__getitem__)] > 0:
                del gains[name]
                gain, party = self._best_party(name, price)
                if gain < max(gains.values(), default=0) - _A_RETREAT:  # another attack has taken its units or hexes
                    gains[name] = gain
                elif gain > 0:
                    self._commit(name, party)
                    gains |= {near: self._best_party(near, price)[0] for near in self._bystanders(name, party)}

    def _commit(self, name: Hex, party: Party) -> None:
        self.parties[name] = party
        for post in party:
            self.busy.add(post.unit)
            self.deployment.put(post.unit, post.at)

    # Who could take part

    def _foes_touching(self, at: Hex) -> list[Hex]:
        return self.field.foes_touching(at, self.field.side)

    def _posts_against(self, name: Hex) -> list[list[Post]]:
        """The ways to attack a hex: for each hex beside it, strongest first; and for each battery, best first."""
        survey, troops = self.survey, [unit for unit in self.survey.troops if unit.strength]
        troops.sort(key=lambda unit: -unit.strength)
        groups = [
            [Post(unit, at) for unit in troops if at in survey.trails[unit] and not unit.is_guns]
            for at in self.field.ground.touching(name)
        ]
        span = self.field.grid.within(name, self.field.gun_range)
        for guns in (unit for unit in troops if unit.is_guns):
            posts = [Post(guns, at) for at in span if at in survey.trails[guns] and survey.can_bombard(at, name)]
            groups.append(sorted(posts, key=self._cost))
        return [group for group in groups if group]

    def _recruits(self, name: Hex, party: Party) -> Iterator[Post]:
        """The likeliest posts to add to a party."""
        forecast, taken = self.forecast, self.busy.union(post.unit for post in party)

        def is_open(post: Post) -> bool:
            coming = (other.unit for other in party if other.at == post.at)
            return post.unit not in taken and self.deployment.has_room(post.unit, post.at, coming)

        for group in self._posts(name):
            if not (posts := list(filter(is_open, group))):
                continue
            if posts[0].unit.is_guns:
                yield from dict.fromkeys([posts[0], max(posts, key=lambda p: forecast.force(p.unit, p.at, name))])
                continue
            yield from dict.fromkeys([*posts[:_STRONGEST], posts[-1]])
            charging = (post for post in posts if forecast.may_attack_on_the_move(post.unit, name))
            yield from (post._replace(on_the_move=True) for post in charging)

    def _is_allowed(self, name: Hex, party: Party) -> bool:
        """Whether the rule set lets these units combine, which it may not if all are guns."""
        if len(party) < 2 or any(self.forecast.is_close(post, name) for post in party):
            return True
        present = tuple(post.unit for post in party if post.unit.at)
        return not (present and self.survey.staff.attacks.group_fault(Attack(present, (name,))))

    def _best_party(self, name: Hex, price: float) -> tuple[float, Party]:
        """The best party that idle units can make of the attack on a hex, and by how much it betters the present."""
        party = best = present = self.parties.get(name, ())

        def net(each: Party) -> float:
            return self._promise(name, each) - price * sum(post.unit.strength for post in each[len(present) :])

        def growth(each: Party) -> float:
            """Strength that reaches no new column yet is a step toward one."""
            return self._promise(name, each) + price * self.forecast.force(each[-1].unit, each[-1].at, name)

        before = most = net(present) if present else -self._relief(name)
        while len(party) < _LARGEST_PARTY and self.forecast.chances([name], party).get(Result.DE, 0) < 1:
            larger = [each for post in self._recruits(name, party) if self._is_allowed(name, each := (*party, post))]
            if not larger:
                break
            if (worth := net(choice := max(larger, key=net))) > most:
                most, best = worth, choice
            party = max(larger, key=growth)
        for spare in best[len(present) :]:
            fewer = tuple(post for post in best if post is not spare)
            if fewer and self._is_allowed(name, fewer) and (worth := net(fewer)) > most:
                most, best = worth, fewer
        return most - before, best

    # What an attack is worth

    def _cost_of(self, post: Post) -> float:
        """What it costs to bring a unit to a post: the danger there, and any objective that it leaves open."""
        survey, unit, now = self.survey, post.unit, (self.deployment, self._open_ground)
        left = survey.prize(unit, unit.at, *now) if unit.at else 0
        return _RISK * self.caution * survey.risk(unit, post.at, *now) + left - survey.prize(unit, post.at, *now)

    def _bystanders(self, name: Hex, party: Party) -> list[Hex]:
        """The other enemies that a party touches, and that are as yet in no attack. They must be attacked too."""
        touched = {near for post in party if not post.on_the_move for near in self._touched(post.at)}
        return sorted(touched - self.parties.keys() - {name})

    def _relief(self, name: Hex) -> float:
        """What other attacks would gain if this hex had one of its own."""
        hampered = [(near, party) for near, party in self.parties.items() if name in self._bystanders(near, party)]
        return sum(self._hindrance(near, party, [name]) for near, party in hampered)

    def _promise(self, name: Hex, party: Party) -> float:
        """The strength that an attack is likely to gain, less what it is likely to lose then or in the enemy's turn."""
        gain = self._fight([name], party) - sum(map(self._cost, party))
        if bystanders := self._bystanders(name, party):
            hindrance = self._hindrance(name, party, bystanders)
            if all(self._can_be_diverted(near, party) for near in bystanders):
                hindrance = min(hindrance, _A_DIVERSION * len(bystanders))
            return gain - hindrance
        return gain

    def _can_be_diverted(self, name: Hex, party: Party) -> bool:
        """Whether there are guns, idle and not of this party, that could fire on a hex."""
        batteries = {group[0].unit for group in self._posts(name) if group[0].unit.is_guns} - self.busy
        return bool(batteries.difference(post.unit for post in party))

    def _hindrance(self, name: Hex, party: Party, bystanders: Sequence[Hex]) -> float:
        """What an attack loses if it must take on bystanders: all together, or else with those who touch them."""
        close = [post for post in party if self.forecast.is_close(post, name)]
        drawn_off = [post for post in close if not set(bystanders).isdisjoint(self._touched(post.at))]
        if len(drawn_off) == len(close):
            left = self._fight([name, *bystanders], close)
        else:
            rest = [post for post in party if post not in drawn_off]
            left = self._fight([name], rest) + self._fight(bystanders, drawn_off)
        return max(self._fight([name], party) - left, 0)

    def _fight(self, targets: Sequence[Hex], party: Collection[Post]) -> float:
        """What one attack gains on average."""
        forecast, prizes, name = self.forecast, self.survey.prizes, targets[0]
        close = [post for post in party if len(targets) > 1 or forecast.is_close(post, name)]
        defenders, ours = sum(map(forecast.strength, targets)), [post.unit.strength for post in close]
        prize = prizes.get(name, 0) * (1 if close else 0.2)
        gain = 0.0
        for result, chance in forecast.chances(targets, party).items():
            if result is Result.DE:
                gain += chance * (defenders + prize)
            elif result is Result.DR:
                gain += chance * (prize + (forecast.strength(name) if self._is_trapped(name, close) else _A_RETREAT))
            elif result is Result.EX:
                paid = min(min((each for each in ours if each >= defenders), default=defenders + 1), sum(ours))
                gain += chance * (defenders - self.caution * paid + (prize if paid < sum(ours) else prize / 3))
            elif result is Result.LOWER_EX:
                gain += chance * (1 - self.caution) * min([defenders, *ours]) if close else chance * defenders
            elif result is not Result.NONE and close:
                lost = [post for post in close if result is Result.AE or self._has_no_way_back(post)]
                ground = sum(prizes.get(post.at, 0) for post in close)
                gain -= chance * (self.caution * sum(post.unit.strength for post in lost) + ground + _A_RETREAT)
        return gain

    def _has_no_way_back(self, post: Post) -> bool:
        field, unit = self.field, post.unit
        zones, ways = field.zones(unit.side), field.ground.ways(post.at, unit.arm, unit.side)
        return all(way in zones or field.is_hostile(way, unit.side) for way in ways)

    def _is_trapped(self, name: Hex, close: Collection[Post]) -> bool:
        """Whether the enemy in a hex would have no retreat, from these attackers and those of other attacks."""
        ground, foe = self.field.ground, self.field.stack(name)[0]
        places = {post.at for post in close}

        def is_closed(way: Hex) -> bool:
            around = (way, *ground.touching(way))
            return any(at in places or not self.busy.isdisjoint(self.deployment.stacks.get(at, ())) for at in around)

        return all(map(is_closed, ground.ways(name, foe.arm, foe.side)))
