"""A player who tries to win: it concentrates, strikes where it is the stronger, and fights for the supply towns.

It leaves its battles to the battle plan, and if asked gives the plan's orders itself.
"""

from collections.abc import Iterator, Sequence
from random import Random

from pbem.engine.events import Event
from pbem.engine.views import View
from pbem.rules.napoleon.battle import plans
from pbem.rules.napoleon.campaign import set_up
from pbem.rules.napoleon.model.blocks import Block, Town
from pbem.rules.napoleon.model.field import Field, by_army
from pbem.rules.napoleon.model.knowledge import Knowledge
from pbem.rules.napoleon.model.orders import DEPLOYMENT, MOVEMENT, SET_UP
from pbem.rules.napoleon.players.strategy import Strategist


def draft(view: View[Knowledge, Event], field: Field, stream: Random) -> list[str]:
    mine = [block for block in field.named(view.reader.units) if not block.fate]
    lines = standing_orders(view)
    if view.place.phase == SET_UP:
        return [*lines, *_set_up(field, mine, stream)]
    if view.place.phase == MOVEMENT:
        return [*lines, *Strategist(field, mine, stream).lines()]
    return [*lines, *_battles(field, mine)]


def standing_orders(view: View[Knowledge, Event]) -> list[str]:
    """The line that leaves battles to the plan, unless the commander has said how they are to be fought."""
    return [] if any(entry.topic == "battle" for entry in view.standing) else ["standing all battle auto"]


def _set_up(field: Field, mine: Sequence[Block], stream: Random) -> Iterator[str]:
    for army, lot in by_army((block for block in mine if block.unplaced), lambda _: ()):
        towns = set_up.towns_with_room(field, army)[: len(lot)]
        stream.shuffle(lot)
        yield from placements(lot, towns)


def placements(blocks: Sequence[Block], towns: Sequence[Town]) -> Iterator[str]:
    """The lines that set up each block in the town that has its place in the list."""
    for town in sorted(set(towns)):
        yield f"{', '.join(b.name for b, there in zip(blocks, towns, strict=False) if there == town)} place {town}"


def _battles(field: Field, mine: Sequence[Block]) -> Iterator[str]:
    for battle in field.position.battles:
        there = [block for block in mine if block.at == battle.town]
        if field.play.place.phase == DEPLOYMENT:
            yield from (order.text for order in plans.deployment(field, battle, there))
        elif not list(plans.retreats(field, battle, there)):  # with no orders for it, the plan gives up the battle
            near = [block for block in mine if block.at in field.map.roads[battle.town]]
            yield from (order.text for order in plans.fighting(field, battle, there))
            yield from (order.text for order in plans.reinforcements(field, battle, near))
