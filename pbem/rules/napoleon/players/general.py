"""The general's adviser for Napoleon. It sets up, plans the marches, and fights the battles itself."""

from collections.abc import Iterator
from functools import cached_property
from random import Random
from statistics import fmean

from msgspec.structs import replace

from pbem.engine import adviser
from pbem.engine.events import Event
from pbem.engine.place import Place
from pbem.engine.ruleset import RuleSet
from pbem.engine.seats import ALL
from pbem.engine.standing import Standing
from pbem.engine.views import View
from pbem.rules.napoleon.campaign.victory import losses
from pbem.rules.napoleon.model.blocks import FRENCH, Army, Block, Town, opponent
from pbem.rules.napoleon.model.field import Field, by_army
from pbem.rules.napoleon.model.knowledge import Knowledge
from pbem.rules.napoleon.model.orders import DEPLOYMENT, MOVEMENT, SET_UP
from pbem.rules.napoleon.model.position import Position
from pbem.rules.napoleon.players.forces import Body, Hosts, Theatre, body_of, hosts_of
from pbem.rules.napoleon.players.forecast import Forecast
from pbem.rules.napoleon.players.set_ups import Quartermaster
from pbem.rules.napoleon.players.staff import Staff
from pbem.rules.napoleon.players.tactics import Tactician

_WON = 20.0
"""The lead, in blocks, that is as good as won."""
_CLOSE = 2.0
"""A plan is played out only if the forecast puts it within so many blocks of the best."""
_MOST_PLAYOUTS = 8
"""One with a great battle in it is dear, however few blocks are left."""
_QUALITY = 1.1
"""How many times as strong a French block is supposed to be as an Allied one."""
_WEAR = 0.35
"""The share of their steps that an army's blocks are supposed to have lost, for the share of them that is gone."""


class Adviser(adviser.Adviser[Position, Knowledge, Field]):
    effort = 400
    playouts_a_candidate = 4
    trust = 1.0 / _WON
    habits = {"battle": "auto"}

    def __init__(self, rules: RuleSet[Position, Knowledge, Field], view: View[Knowledge, Event]) -> None:
        """In a playout the battle plan fights for the commander, so that a turn is one step."""
        self.has_said_how_to_fight = any(entry.topic == "battle" for entry in view.standing)
        others = [entry for entry in view.standing if entry.topic != "battle"]
        super().__init__(rules, replace(view, standing=[*others, Standing(view.reader.name, ALL, "battle", "auto")]))
        self.field = rules.imagined_field(view)
        self.theatre = Theatre(self.field)
        self.mine = [block for block in self.field.named(view.reader.units) if not block.fate]

    def playouts(self) -> int:
        return min(super().playouts(), _MOST_PLAYOUTS)

    def candidates(self, stream: Random) -> Iterator[list[str]]:
        """One set of lines, unless there is a close choice of what to attack."""
        asking = [] if self.has_said_how_to_fight else ["standing all battle ask"]
        if self.view.place.phase == SET_UP:
            unplaced = [block for block in self.mine if block.unplaced]
            yield [*asking, *Quartermaster(self.field, self.theatre, self.hosts, unplaced, stream).lines()]
        elif self.view.place.phase == MOVEMENT:
            plans = Staff(self.field, self.theatre, self.hosts, [b for b in self.mine if b.at], stream).plans()
            close = [plan for plan in plans if plan.worth > plans[0].worth - _CLOSE]
            for plan in close:
                yield [*(asking if len(close) == 1 else ()), *(march.line for march in plan.marches)]
        else:
            yield [*asking, *self.battle_lines()]

    def battle_lines(self) -> Iterator[str]:
        """The commander's part of the orders for the whole side."""
        hidden = fmean(self.hidden_strength(army) for army in self.field.in_play if army.side != self.side)
        for battle in self.field.position.battles:
            idle = next((block for block in self.mine if block.at == battle.town), None)
            tactician = Tactician(self.field, battle, hidden)
            orders = tactician.deployment() if self.view.place.phase == DEPLOYMENT else tactician.battle_turn()
            lines = [f"{block.name} {words}" for block, words in orders if block in self.mine]
            yield from lines or ([f"{idle.name} hold"] if idle else [])

    def condition(self, army: Army) -> float:
        """How strong a hidden block of an army is supposed to be, beside a fresh one of the side's own."""
        lost, of = losses(self.field.position.blocks, army)
        return (_QUALITY if army is Army.FRENCH else 1 / _QUALITY) * (1 - _WEAR * lost / of)

    @cached_property
    def models(self) -> list[Block]:
        """The side's own blocks at full strength. The enemy's are supposed to be like them."""
        return [replace(block, strength=block.full) for block in self.view.known.blocks if block.full]

    def hidden_strength(self, army: Army) -> float:
        return self.condition(army) * fmean(block.strength for block in self.models)

    @cached_property
    def hosts(self) -> Hosts:
        """The map as the commander sees it. A small French party is supposed to be all horse."""
        usual = body_of(self.models)

        def body(army: Army, lot: list[Block]) -> tuple[Army, Town, Body]:
            if army.side == self.side:
                return army, lot[0].town, body_of(lot)
            share = len(lot) / usual.blocks
            guess = usual.times(share, share * self.condition(army))
            is_raid = army.side == FRENCH and len(lot) <= self.field.tables.battle.overrun + 1
            return army, lot[0].town, Body(len(lot), 0, guess.power) if is_raid else guess

        lots = by_army((block for block in self.field.position.blocks if block.at), lambda block: (block.town,))
        return hosts_of(self.theatre, (body(army, lot) for army, lot in lots))

    def sample(self, stream: Random) -> Position:
        """Each hidden block is like one of the side's own, drawn by lot, and as worn as its army's losses suggest."""
        position = super().sample(stream)
        for number, block in enumerate(block for block in position.blocks if block.side != self.side):
            block.id = block.name = f"Supposed-{number}"
            if not block.fate:
                model = stream.choice(self.models)
                steps = int(model.full * self.condition(block.army) + stream.random())
                block.arm, block.strength, block.full = model.arm, max(steps, 1), model.full
        return position

    def is_answered(self, place: Place) -> bool:
        """A playout ends with the commander's own turn, since the forecast counts the enemy's threats."""
        return place.turn > self.view.place.turn

    def worth(self, position: Position, place: Place) -> float:
        bodies = ((block.army, block.at, body_of([block])) for block in position.blocks if block.at)
        turn = self.view.place.turn + 1
        forecast = Forecast(self.field, self.hosts, opponent(self.side), turn)
        return forecast.worth(hosts_of(self.theatre, bodies)) / _WON
