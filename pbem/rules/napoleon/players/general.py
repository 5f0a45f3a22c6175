"""The general's adviser: the purposeful player's marches, with the supply towns given their true weight."""

from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean

from pbem.engine import adviser
from pbem.engine.place import Place
from pbem.rules.napoleon.campaign import set_up
from pbem.rules.napoleon.campaign.victory import losses
from pbem.rules.napoleon.model.blocks import FRENCH, Army, Block, Town, strength
from pbem.rules.napoleon.model.field import Field, by_army
from pbem.rules.napoleon.model.knowledge import Knowledge
from pbem.rules.napoleon.model.orders import MOVEMENT, SET_UP
from pbem.rules.napoleon.model.position import Position
from pbem.rules.napoleon.players import purposeful
from pbem.rules.napoleon.players.strategy import March, Strategist

_SIEGE = 2.0
"""For how many Allied turns a supply town that the French hold is expected to stay theirs."""


class Adviser(adviser.Adviser[Position, Knowledge, Field]):
    effort = 1500
    habits = {"battle": "auto"}

    def candidates(self, stream: Random) -> Iterator[list[str]]:
        view = self.view
        if view.place.phase == SET_UP and self.side != FRENCH:
            yield [*purposeful.standing_orders(view), *_allied_set_up(self.rules.imagined_field(view), stream)]
            return
        usual = purposeful.draft(view, self.rules.imagined_field(view), stream)
        if view.place.phase != MOVEMENT:
            yield usual
            return
        yield self._marches(stream, None, 1)
        yield usual
        towns = [None, *sorted(view.known.setting.supply)]
        while True:
            yield self._marches(stream, stream.choice(towns), stream.uniform(0.6, 1.5))

    def _marches(self, stream: Random, target: Town | None, daring: float) -> list[str]:
        field = self.rules.imagined_field(self.view)
        mine = [block for block in field.named(self.view.reader.units) if not block.fate]
        return [*purposeful.standing_orders(self.view), *_Strategist(field, mine, stream, target, daring).lines()]

    def sample(self, stream: Random) -> Position:
        """Each hidden block is like one of the side's own, drawn by lot."""
        position = super().sample(stream)
        own = [block for block in self.view.known.blocks if block.at]
        for number, block in enumerate(block for block in position.blocks if block.side != self.side):
            model = stream.choice(own or [block])
            block.id = block.name = f"Supposed-{number}"
            block.arm, block.strength, block.full = model.arm, model.strength, model.full
        return position

    def is_answered(self, place: Place) -> bool:
        return place.turn > self.view.place.turn + 1

    def worth(self, position: Position, place: Place) -> float:
        """How much nearer the Allies are to being beaten than the French; or for the Allies, the reverse."""
        turns_left = (position.setting.turns - place.turn + 1) / 2
        fielded = [army for army in Army if losses(position.blocks, army)[1]]
        ruin = {army: _ruin(position, army, min(turns_left, _SIEGE)) for army in fielded}
        french = ruin.pop(Army.FRENCH, 0)
        allies = list(ruin.values()) or [1.0]
        edge = (fmean(allies) + min(allies)) / 2 - 0.7 * french  # both Allied armies must be beaten
        return edge if self.side == FRENCH else -edge


def _allied_set_up(field: Field, stream: Random) -> Iterator[str]:
    """Fill each army's supply towns, and then towns near them that are drawn by lot."""
    setting = field.setting
    mine = [block for block in field.named(field.play.reader.units) if block.unplaced]
    for army, lot in by_army(mine, lambda _: ()):
        room = set_up.towns_with_room(field, army)
        depots = [town for town, fed in setting.supply.items() if army in fed]
        remoteness = {}
        for town in sorted(set(room)):
            distances = [found for depot in depots if (found := field.map.distance(town, depot)) is not None]
            remoteness[town] = 0 if town in depots else min(distances, default=1) + stream.uniform(0, 1.5)
        towns = sorted(room, key=remoteness.__getitem__)[: len(lot)]
        stream.shuffle(lot)
        yield from purposeful.placements(lot, towns)


def _ruin(position: Position, army: Army, siege: float) -> float:
    """How near an army is to being beaten, from 0 to 1: by blocks lost, steps lost, and the starving to come."""
    lost, of = losses(position.blocks, army)
    members = [block for block in position.blocks if block.army is army and block.at]
    worn = (sum(block.full for block in members) - strength(members)) / 4
    taken = {block.at for block in position.blocks if block.side == FRENCH}
    starving = siege * sum(town in taken and army in fed for town, fed in position.setting.supply.items())
    return 1 if 2 * lost >= of else min((lost + worn + starving) / (of / 2), 1)


class _Strategist(Strategist):
    """`target` is the supply town to take or guard before all others, and `daring` multiplies its nerve."""

    def __init__(self, field: Field, mine: Sequence[Block], stream: Random, target: Town | None, daring: float) -> None:
        super().__init__(field, mine, stream)
        self.target = target
        self.nerve *= daring

    def supplies(self, town: Town) -> float:
        turns_left = (self.field.setting.turns - self.field.play.place.turn + 1) / 2
        return super().supplies(town) * min(turns_left / 2, 2) * (2 if town == self.target else 1)

    def worth(self, march: March) -> float:
        """A march's worth, less the danger to a supply town that it leaves too weak to stand an attack."""
        origin, worth = march.path[0], super().worth(march) + self.random.uniform(0, 0.5)
        left = len(self.ours[origin]) - len(march.group)
        if self.side != FRENCH and left <= self.field.tables.battle.overrun and self.distance_to_enemy(origin) <= 5:
            return worth - self.supplies(origin)
        return worth

    def marches(self) -> Iterator[March]:
        """The usual marches; and from an Allied supply town, those that leave a garrison behind."""
        garrison = self.field.tables.battle.overrun + 1
        for march in super().marches():
            yield march
            spare = len(self.ours[march.path[0]]) - garrison
            from_depot = self.side != FRENCH and march.path[0] in self.field.setting.supply
            if from_depot and garrison <= spare < len(march.group) and not march.forced:
                yield March(march.group[:spare], march.path, 0)
