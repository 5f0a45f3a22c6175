"""The general's set-up: it draws many by lot, and takes one of those that the forecast likes best."""

from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean

from pbem.rules.napoleon.campaign.set_up import town_limit, zone_of
from pbem.rules.napoleon.model.blocks import FRENCH, Army, Block, Town
from pbem.rules.napoleon.model.field import Field, by_army
from pbem.rules.napoleon.players.forces import Body, Host, Hosts, Theatre, body_of
from pbem.rules.napoleon.players.forecast import Forecast

Layout = list[tuple[Town, list[Block]]]
"""Towns, each with blocks of one army."""

_DRAWN = 40
_GOOD = 6
"""It takes any of so many of the best, so that its enemy cannot count on one."""
_SCATTER = 2.0
"""By how many towns chance may put off the filling of a town."""
_RAID = 0.5
"""The share of the French set-ups that have a party of horse apart."""


class Quartermaster:
    """Sets up the blocks in `mine`. `hosts` are the blocks that are on the map already."""

    def __init__(self, field: Field, theatre: Theatre, hosts: Hosts, mine: Sequence[Block], stream: Random) -> None:
        self.field = field
        self.theatre = theatre
        self.hosts = hosts
        self.lots = by_army(mine, lambda _: ())
        self.random = stream

    def lines(self) -> Iterator[str]:
        layouts = [[part for army, lot in self.lots for part in self.drawn(army, lot)] for _ in range(_DRAWN)]
        unseen = list(self.others_to_come())
        layouts.sort(key=lambda layout: -fmean(self.worth(layout, hosts) for hosts in unseen))
        for town, blocks in self.random.choice(layouts[:_GOOD]):
            yield f"{', '.join(block.name for block in blocks)} place {town}"

    def room(self, army: Army) -> dict[Town, int]:
        """The towns where an army may still set up, and how many blocks each will take."""
        field, limit = self.field, town_limit(self.field.setting, army.side)
        open_towns = (town for town in zone_of(field.setting, army) if not field.foes(town, army.side))
        return {town: room for town in open_towns if (room := limit - len(field.at(town, army.side))) > 0}

    def drawn(self, army: Army, lot: Sequence[Block]) -> Iterator[tuple[Town, list[Block]]]:
        """One set-up of an army. Its supply towns are filled first, and the rest gather about a town drawn by lot."""
        room, waiting, stream = self.room(army), self.random.sample(lot, len(lot)), self.random
        if not room:
            return
        depots = [town for town in room if army in self.field.setting.supply.get(town, ())]
        if army is Army.FRENCH and stream.random() < _RAID:
            town = stream.choice(list(room))
            if raiders := [block for block in waiting if block.is_cavalry][: min(stream.randint(1, 3), room[town])]:
                room[town] -= len(raiders)
                waiting = [block for block in waiting if block not in raiders]
                yield town, raiders
        centre = stream.choice(list(room) if army is Army.FRENCH else list(self.field.setting.supply or room))
        remoteness = {town: self.theatre.distance(town, centre) + stream.uniform(0, _SCATTER) for town in room}
        for town in sorted(room, key=lambda town: (town not in depots, remoteness[town])):
            most = room[town]
            if army is Army.FRENCH and most < len(waiting) <= 2 * most:
                most = stream.randint((len(waiting) + 1) // 2, most)
            blocks, waiting = waiting[:most], waiting[most:]
            if blocks:
                yield town, blocks

    def others_to_come(self) -> Iterator[Hosts]:
        """The map without these blocks. If the French have yet to set up: with them all facing each supply town."""
        unplaced = sum(block.unplaced and block.side == FRENCH for block in self.field.position.blocks)
        zone = list(self.room(Army.FRENCH))
        if self.field.side == FRENCH or not (unplaced and zone and self.field.setting.supply):
            yield self.hosts
            return
        own = body_of(block for _, lot in self.lots for block in lot)
        army = own.times(unplaced / own.blocks, unplaced / own.blocks)
        for depot in self.field.setting.supply:
            _, nearest = min((self.theatre.distance(town, depot), town) for town in zone)
            yield self.with_body(self.hosts, Army.FRENCH, nearest, army)

    def with_body(self, hosts: Hosts, army: Army, town: Town, body: Body) -> Hosts:
        return {**hosts, army: hosts.get(army, Host(self.theatre, army, {})).changed([(town, body)])}

    def worth(self, layout: Layout, hosts: Hosts) -> float:
        for town, blocks in layout:
            hosts = self.with_body(hosts, blocks[0].army, town, body_of(blocks))
        field = self.field
        return Forecast(field, hosts, field.position.mover, field.play.place.turn).worth(hosts)
