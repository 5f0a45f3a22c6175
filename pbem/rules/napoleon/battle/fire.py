"""Fire on the battle board (battle-fire, hits)."""

from pbem.rules.napoleon.battle.membership import joined_battle_of
from pbem.rules.napoleon.model import refusals as no
from pbem.rules.napoleon.model.blocks import COLUMNS, Block, opponent, strongest_first
from pbem.rules.napoleon.model.events import Fired, Shot
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.position import Battle
from pbem.rules.napoleon.model.tables import Needs
from pbem.rules.napoleon.retreat.routs import rout_if_broken


def targets_of(field: Field, block: Block) -> list[Block]:
    """The blocks that this one would fire at, the strongest first; or a `Refusal` (battle-fire)."""
    if block.post not in COLUMNS or not block.post:
        raise no.IN_RESERVE(unit=block.name)
    if engaged := field.engaged_with(block):
        return strongest_first(engaged)
    if not block.is_guns:
        raise no.NOT_ENGAGED(unit=block.name)
    if any(friend.forward for friend in field.posted(block.town, block.side, block.post)):
        raise no.MASKED(unit=block.name, column=block.post)
    return strongest_first(field.posted(block.town, opponent(block.side), block.post))


def way_of_firing(field: Field, block: Block) -> tuple[str, Needs]:
    """The name of the row in the table of hits by which a block fires, and that row."""
    if block.is_guns:
        way = "guns_engaged" if field.engaged_with(block) else "guns_at_range"
    else:
        way = "cavalry" if block.is_cavalry else "infantry"
    if way in ("guns_engaged", "cavalry") and not block.blooded:
        way += "_first"
    return way, getattr(field.tables.hits, way)


def die_needed(needs: Needs, target: Block) -> int:
    """The lowest die that hits a target, by one row of the table."""
    normally, against_a_square = needs
    return against_a_square if target.square else normally


def take_aim(field: Field, block: Block) -> Battle:
    """Do all of firing but the dice, and return the block's battle."""
    battle = joined_battle_of(field, block)
    if block.fired or block.moves:
        raise no.ACTED(unit=block.name)
    targets_of(field, block)
    block.fired = battle.stirred = True
    battle.pressed |= bool(field.engaged_with(block))
    return battle


def fire(field: Field, block: Block) -> None:
    """Roll a die for each of a block's steps. Each hit falls on the strongest enemy that is left."""
    battle, face = take_aim(field, block), block.face
    way, needs = way_of_firing(field, block)
    targets, shots = targets_of(field, block), []
    for _ in range(block.strength):
        if alive := [target for target in strongest_first(targets) if target.strength]:
            target = alive[0]
            shots.append(Shot(field.play.dice.roll("fire"), die_needed(needs, target), target.face, target.id))
            if shots[-1].hit:
                target.strength -= 1
    block.blooded |= way.endswith("_first")
    hits = sum(shot.hit for shot in shots)
    field.emit(
        Fired(
            rule="hits",
            side=block.side,
            units=(block.id,),
            town=battle.town,
            face=face,
            way=way,
            shots=tuple(shots),
            hits=hits,
        )
    )
    field.eliminate([target for target in targets if not target.strength], "battle-fire")
    rout_if_broken(field, battle, opponent(block.side))
