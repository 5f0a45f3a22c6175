"""What a commander may do now: the advice in his report, the notes on his form, and `moves`."""

from collections.abc import Iterator, Sequence

from pbem.engine.prose import Passage, Section, counted, listing
from pbem.rules.napoleon.battle.manoeuvres import deeds_open
from pbem.rules.napoleon.battle.reinforcements import may_join
from pbem.rules.napoleon.campaign.set_up import town_limit, zone_of
from pbem.rules.napoleon.corrections import VICTOR_REINFORCES
from pbem.rules.napoleon.model.blocks import Block, Post, strongest_first
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.orders import (
    COMBAT,
    DEPLOYMENT,
    MOVEMENT,
    REINFORCEMENT,
    RETREAT,
    SET_UP,
    SUPPLY,
    spelled,
)
from pbem.rules.napoleon.model.position import Battle, is_night
from pbem.rules.napoleon.wording.passages import in_brief
from pbem.rules.napoleon.wording.situation import ROAD_KEY, lots, roads_from

Note = tuple[str, str]
_BY_PLAN = (
    'Your plan acts in a battle for which you give no order. "standing all battle ask when breaking" asks you only '
    'while a column is breaking, and "standing all battle auto" never.'
)
_FIGHT = (
    'Each block does one thing: "fire", "engage", "withdraw", "form square" or "deploy left". Cavalry may move '
    'twice: "deploy left then engage". "all fire" covers the blocks that have no line of their own.'
)
_REINFORCE = 'One block from each adjacent town may "reinforce TOWN", but not in the first turn of the defender.'


def advice(field: Field, mine: Sequence[Block]) -> Section:
    """What a report tells a commander who is awaited about the orders that he can give."""
    armies, figures = sorted({block.army for block in mine if not block.fate}), field.tables.movement
    place = field.play.place
    if place.phase == SET_UP:
        zones = (
            f"{army.title()}, at most {town_limit(field.setting, army.side)} a town: "
            f"{', '.join(zone_of(field.setting, army))}."
            for army in armies
        )
        how = 'Write "BLOCK, BLOCK place TOWN". The rest, or all if you "pass", are dealt by lot to the ready set-up.'
        return Section("Your set-up", [how, *map(Passage, zones)])
    if place.phase == MOVEMENT:
        groups = listing(counted(figures.groups[army], f"{army.title()} group") for army in armies)
        text = (
            f'You may move {groups}, each from one town: "BLOCK, BLOCK move TOWN" or "all in TOWN move TOWN". '
            f'"force" goes a town further. {ROAD_KEY} A major road takes {figures.major} blocks and a minor one '
            f"{figures.minor}; an attack over a river, half as many."
        )
        return Section("Your move", [text, "It is night: nobody may attack."] if is_night(place.turn) else [text])
    if place.phase == DEPLOYMENT:
        how = 'Write "BLOCK, BLOCK deploy left", and so for the centre and the right. The rest are in reserve.'
        return Section("Your deployment", [f"{how} {_BY_PLAN}"])
    if place.phase == SUPPLY:
        return Section("The end of your turn", ['Only standing orders are left to give. Write "pass" to go on.'])
    left = {
        RETREAT: [f'Up to {field.tables.battle.retreats} blocks in a battle may "retreat TOWN".', _FIGHT],
        COMBAT: [_FIGHT],
    }
    sentences = [*left.get(place.phase, ()), _REINFORCE]
    towns = [battle.town for battle in field.position.battles]
    if field.play.applies(VICTOR_REINFORCES) and any(b in field.map.roads[a] for a in towns for b in towns):
        sentences.append('So may one from a battle that is won in this turn: "fire then reinforce TOWN".')
    return Section("Your battle turn", [" ".join([*sentences, _BY_PLAN])])


def form_notes(field: Field, mine: Sequence[Block]) -> Iterator[Note]:
    if field.play.place.phase == SET_UP:
        yield from ((block.name, f"{block.army.title()} {in_brief(block)}") for block in mine if block.unplaced)
    elif field.play.place.phase == MOVEMENT:
        for town, army, lot in lots(mine):
            yield town, f"{army.title()}: {', '.join(block.name for block in lot)}"
            yield "", f"to {roads_from(field, town)}"
            if foes := [
                f"{near} ({n})" for near in field.map.neighbours(town) if (n := len(field.foes(near, army.side)))
            ]:
                yield "", f"enemy at {', '.join(foes)}"
    else:
        for battle in field.position.battles:
            yield from _battle_notes(field, battle, mine)


def _battle_notes(field: Field, battle: Battle, mine: Sequence[Block]) -> Iterator[Note]:
    there = strongest_first(block for block in mine if block.at == battle.town)
    yield f"At {battle.town}", "-" * 20
    for block in sorted(there, key=lambda block: list(Post).index(block.post or Post.RESERVE)):
        yield block.name, in_battle(field, block)
    for town, _, lot in lots(block for block in mine if can_join_now(field, block, battle)):
        yield f"From {town}", f"one may reinforce: {', '.join(block.name for block in lot)}"


def in_battle(field: Field, block: Block) -> str:
    text = ", ".join(filter(None, (in_brief(block), block.post, "engaged" if field.engaged_with(block) else "")))
    fighting = field.play.place.phase in (RETREAT, COMBAT) and block.side == field.side
    deeds = ", ".join(spelled([deed]) for deed in deeds_open(field, block)) if fighting else ""
    return f"{text}: {deeds.replace(', deploy ', '|')}" if deeds else text


def can_join_now(field: Field, block: Block, battle: Battle) -> bool:
    return field.play.place.phase in (RETREAT, COMBAT, REINFORCEMENT) and may_join(field, block, battle)
