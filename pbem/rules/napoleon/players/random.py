"""A player for tests: it tries every kind of order, and drifts toward the enemy so that there are battles."""

from collections.abc import Iterator, Sequence
from random import Random

from pbem.engine.events import Event
from pbem.engine.views import View
from pbem.rules.napoleon.battle.manoeuvres import deeds_open
from pbem.rules.napoleon.campaign.sequence import PHASE_NAMES
from pbem.rules.napoleon.campaign.set_up import zone_of
from pbem.rules.napoleon.corrections import PLAN_FEEDS, VICTOR_REINFORCES
from pbem.rules.napoleon.model.blocks import COLUMNS, Block, Post, Town
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.knowledge import Knowledge
from pbem.rules.napoleon.model.orders import DEPLOYMENT, MOVEMENT, SET_UP, Deed

_DEEDS = ("fire",) * 6 + ("engage",) * 4 + ("withdraw", "form square", "hold", "engage centre")


def draft(view: View[Knowledge, Event], field: Field, stream: Random) -> list[str]:
    mine = [block for block in field.named(view.reader.units) if not block.fate]
    by_phase = {SET_UP: _set_up, MOVEMENT: _moves, DEPLOYMENT: _deployment}
    lines = list(by_phase.get(view.place.phase, _battle_turn)(field, mine, stream))
    if mine and stream.random() < 0.4:
        lines += _standing_orders(field, mine, stream)
    pause = f"pause before {stream.choice(PHASE_NAMES)}"
    if stream.random() < 0.05:
        lines.append(pause)
    if stream.random() < 0.05:
        lines.append(f"dispatch all: It is turn {view.place.turn}.")
    return lines


def _set_up(field: Field, mine: Sequence[Block], stream: Random) -> Iterator[str]:
    for block in stream.sample(mine, len(mine) // 6):
        yield f"{block.name} place {stream.choice(zone_of(field.setting, block.army))}"


def _how_far(field: Field, town: Town, foes: Sequence[Town]) -> int:
    return min((field.map.distance(town, foe) or 0 for foe in foes), default=0)


def _moves(field: Field, mine: Sequence[Block], stream: Random) -> Iterator[str]:
    foes = sorted({block.at for block in field.position.blocks if block.at and block.side != field.side})
    crowds = sorted(mine, key=lambda block: -stream.random() * len(field.at(block.town, block.side)) ** 2)
    for leader in crowds[:2] + stream.sample(mine, min(len(mine), 2)):
        group = [block for block in mine if block.at == leader.at and (block is leader or stream.random() < 0.85)]
        path = [leader.town]
        for _ in range(stream.choice((1, 1, 1, 1, 2, 2, 3))):
            towns = field.map.neighbours(path[-1]) or path
            path.append(min(towns, key=lambda town: _how_far(field, town, foes) + 2.5 * stream.random()))
        if len(path) > 2 and stream.random() < 0.5:
            group = [block for block in group if block.is_cavalry] or group
        subject = f"all in {leader.at}" if stream.random() < 0.2 else ", ".join(block.name for block in group[:10])
        test = stream.choice(("enemy", "not friendly"))
        condition = f"if {path[-1]} {test}: " if stream.random() < 0.1 else ""
        verb = "force" if len(path) > 2 and stream.random() < 0.7 else "move"
        yield f"{condition}{subject} {verb} {' '.join(path[1:])}"


def _deployment(field: Field, mine: Sequence[Block], stream: Random) -> Iterator[str]:
    for battle in field.position.battles:
        there = [block for block in mine if block.at == battle.town]
        for number, block in enumerate(stream.sample(there, len(there))):
            yield f"{block.name} deploy {COLUMNS[number] if number < len(COLUMNS) else stream.choice(list(Post))}"


def _battle_turn(field: Field, mine: Sequence[Block], stream: Random) -> Iterator[str]:
    for block in stream.sample(mine, len(mine)):
        if not block.post:
            if stream.random() < 0.6:
                yield f"{block.name} reinforce"
        elif stream.random() < 0.04:
            yield f"{block.name} retreat {stream.choice(['', *field.map.neighbours(block.town)])}"
        elif block.post is Post.RESERVE:
            charge = " then engage" if block.is_cavalry and stream.random() < 0.5 else ""
            yield f"{block.name} deploy {stream.choice(COLUMNS)}{charge}"
        elif Deed.SQUARE in deeds_open(field, block) and stream.random() < 0.4:
            yield f"{block.name} form square"
        else:
            yield f"{block.name} {stream.choice(_DEEDS)}"
    if stream.random() < 0.7:
        yield "all fire"
    if field.play.applies(VICTOR_REINFORCES):
        for battle in field.position.battles:
            if next_door := [block for block in mine if block.post and block.at in field.map.roads[battle.town]]:
                yield f"{stream.choice(next_door).name} reinforce {battle.town}"


def _standing_orders(field: Field, mine: Sequence[Block], stream: Random) -> Iterator[str]:
    block = stream.choice(mine)
    town = block.at or stream.choice(sorted(field.setting.towns))
    near = stream.choice(field.map.neighbours(town) or [town])
    yield f"standing all battle {stream.choice(('auto', 'ask', 'ask', 'ask', 'ask above 4', 'default'))}"
    yield stream.choice(
        (
            f"standing {town} deploy {block.name} {stream.choice(list(Post))}",
            f"standing {town} reinforce {stream.choice(('none', f'from {near}'))}",
            f"standing {town} retreat to {near} below {stream.randint(3, 8)}",
            f"standing {block.name} supply first",
        )
    )
    if field.play.applies(PLAN_FEEDS) and stream.random() < 0.4:  # a seeded game of version 1 stays the same
        yield f"standing all {stream.choice(('battle ask', 'retreat', f'retreat to {near}'))} when breaking"
