"""What one block may do on the battle board. Each deed refuses, or else changes the field."""

from collections.abc import Sequence
from contextlib import suppress

from pbem.engine.prose import listing
from pbem.engine.refusals import Refusal
from pbem.rules.napoleon.model import refusals as no
from pbem.rules.napoleon.model.blocks import COLUMNS, SIDES, Arm, Block, Post, Town, opponent, strongest_first
from pbem.rules.napoleon.model.events import Fired, Manoeuvred, Reinforced, Shot
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.orders import Deed
from pbem.rules.napoleon.model.position import Battle
from pbem.rules.napoleon.model.tables import Needs
from pbem.rules.napoleon.retreat.routs import loosen, rout_if_broken


def battle_of(field: Field, block: Block) -> Battle:
    battle = field.battle_at(block.at)
    if battle is None:
        raise no.RETREATING(unit=block.name) if block.retreated else no.NOT_IN_BATTLE(unit=block.name)
    return battle


def joined_battle_of(field: Field, block: Block) -> Battle:
    """Its battle, if that has begun and the battle turn is its side's."""
    battle = battle_of(field, block)
    if len(battle.deployed) < len(SIDES) or block.side != field.side:
        raise no.NOT_YET(town=battle.town)
    return battle


def deploy(field: Field, block: Block, post: Post) -> None:
    battle = battle_of(field, block)
    if block.side == battle.attacker and battle.defender not in battle.deployed:
        raise no.DEFENDER_FIRST(town=battle.town)
    if block.post or block.side in battle.deployed:
        raise no.DEPLOYED(unit=block.name)
    block.post = post


def _destination(field: Field, block: Block, deed: Deed) -> tuple[Post, bool]:
    """Where one move takes a block: its post, and whether it is forward (battle-move, nap-arrows)."""
    post = block.post or Post.RESERVE
    if deed in (Deed.ENGAGE, Deed.WITHDRAW) and post is Post.RESERVE:
        raise no.IN_RESERVE(unit=block.name)
    if deed is Deed.WITHDRAW:
        return (post, False) if block.forward else (Post.RESERVE, False)
    if deed is Deed.ENGAGE:
        if block.is_guns:
            raise no.GUNS_ENGAGE(unit=block.name)
        if field.engaged_with(block):
            raise no.ALREADY_ENGAGED(unit=block.name)
        return post, True
    to = Post(deed)
    if block.forward and to is not post:
        raise no.NO_SIDESTEP(unit=block.name, post=to, via="its own column")
    if Post.RESERVE not in (post, to) and to is not post:
        raise no.NO_SIDESTEP(unit=block.name, post=to, via="the reserve")
    if block.is_guns and any(foe.forward for foe in field.posted(block.town, opponent(block.side), to)):
        raise no.GUNS_ENGAGE(unit=block.name)
    return to, False


def manoeuvre(field: Field, block: Block, deed: Deed) -> None:
    battle = joined_battle_of(field, block)
    if block.fired or block.moves >= (field.tables.battle.cavalry_moves if block.is_cavalry else 1):
        raise no.ACTED(unit=block.name)
    before = block.post or Post.RESERVE
    if deed is Deed.SQUARE:
        _must_suit_square(field, block)
        block.square = True
    elif block.square:
        raise no.IN_SQUARE(unit=block.name)
    else:
        destination = _destination(field, block, deed)
        if destination == (before, block.forward):
            return
        block.post, block.forward = destination
    block.moves += 1
    battle.pressed |= deed is Deed.ENGAGE
    column = before if block.post is Post.RESERVE else block.post or before
    rule = {Deed.SQUARE: "nap-square", Deed.ENGAGE: "nap-arrows", Deed.WITHDRAW: "nap-arrows"}.get(deed, "battle-move")
    what = deed if deed in (Deed.SQUARE, Deed.ENGAGE) else "deploy" if before is Post.RESERVE else Deed.WITHDRAW
    field.emit(
        Manoeuvred(
            rule=rule, side=block.side, units=(block.id,), town=battle.town, face=block.face, deed=what, column=column
        )
    )
    loosen(field, battle)


def must_be_able(field: Field, block: Block, deeds: Sequence[Deed]) -> None:
    """Refuse a chain of deeds before it is begun, so that no block is left half way."""
    joined_battle_of(field, block)
    if len(deeds) > 1:
        trial = field.as_seen()
        for deed in deeds:
            pretend(trial, trial.blocks[block.id], deed)


def deeds_open(field: Field, block: Block) -> list[Deed]:
    """What a block could do next, if it has not yet acted."""
    if block.fired or block.moves:
        return []
    found = []
    for deed in (Deed.FIRE, Deed.ENGAGE, Deed.SQUARE, Deed.WITHDRAW, *map(Deed, COLUMNS)):
        with suppress(Refusal):
            if deed is Deed.FIRE:
                targets_of(field, block)
            elif deed is Deed.SQUARE:
                _must_suit_square(field, block)
            elif block.square or deed.value == block.post:
                continue
            else:
                _destination(field, block, deed)
            found.append(deed)
    return found


def _must_suit_square(field: Field, block: Block) -> None:
    faults = {
        "it is not infantry": block.arm is not Arm.INFANTRY,
        "it is not engaged": not field.engaged_with(block),
        "it is in square already": block.square,
        "it has been engaged for more than one battle turn": block.stood,
    }
    if why := next((why for why, applies in faults.items() if applies), ""):
        raise no.NO_SQUARE(unit=block.name, why=why)


def targets_of(field: Field, block: Block) -> list[Block]:
    """battle-fire"""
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
    """Its row in the table of hits."""
    if block.is_guns:
        way = "guns_engaged" if field.engaged_with(block) else "guns_at_range"
    else:
        way = "cavalry" if block.is_cavalry else "infantry"
    if way in ("guns_engaged", "cavalry") and not block.blooded:
        way += "_first"
    return way, getattr(field.tables.hits, way)


def take_aim(field: Field, block: Block) -> Battle:
    """All of firing but the dice."""
    battle = joined_battle_of(field, block)
    if block.fired or block.moves:
        raise no.ACTED(unit=block.name)
    targets_of(field, block)
    block.fired = battle.stirred = True
    battle.pressed |= bool(field.engaged_with(block))
    return battle


def pretend(field: Field, block: Block, deed: Deed) -> None:
    """A deed as far as it can be made without dice."""
    if deed is Deed.FIRE:
        take_aim(field, block)
    else:
        manoeuvre(field, block, deed)


def fire(field: Field, block: Block) -> None:
    battle, face = take_aim(field, block), block.face
    way, needs = way_of_firing(field, block)
    targets, shots = targets_of(field, block), []
    for _ in range(block.strength):
        if standing := [target for target in strongest_first(targets) if target.strength]:
            target = standing[0]
            shots.append(Shot(field.play.dice.roll("fire"), needs[target.square], target.face, target.id))
            target.strength -= shots[-1].hit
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


def battle_to_reinforce(field: Field, block: Block, town: Town | None) -> Battle:
    """nap-reinforce, nap-retreat-3"""
    if not block.at:
        raise no.GONE(unit=block.name)
    if block.retreated:
        raise no.RETREATED(unit=block.name)
    if field.battle_at(block.at):
        raise no.BUSY(unit=block.name)
    near = [b for b in field.position.battles if b.town in field.map.roads[block.at] and town in (None, b.town)]
    if not near:
        raise no.NO_BATTLE_NEAR(unit=block.name, battle=f"a battle at {town}" if town else "any battle")
    if len(near) > 1:
        raise no.WHICH_BATTLE(unit=block.name, towns=listing((battle.town for battle in near), "or"))
    return near[0]


def may_join(field: Field, block: Block, battle: Battle) -> bool:
    """Whether it could reinforce this battle in the present round."""
    with suppress(Refusal):
        battle_to_reinforce(field, block, battle.town)
        return block.side == battle.attacker or battle.round > 1
    return False


def reinforce(field: Field, block: Block, town: Town | None) -> Battle:
    battle, origin = battle_to_reinforce(field, block, town), block.town
    if len(battle.deployed) < len(SIDES) or block.side != field.side:
        raise no.NOT_YET(town=battle.town)
    if block.side == battle.defender and battle.round == 1:
        raise no.FIRST_TURN(town=battle.town)
    if origin in battle.drawn_on:
        raise no.ONE_A_TOWN(origin=origin, town=battle.town)
    battle.drawn_on.append(origin)
    battle.stirred = True
    if block.side == battle.attacker:
        battle.approaches = sorted({*battle.approaches, origin})
    block.at, block.fought_at, block.post = battle.town, battle.town, Post.RESERVE
    side, army = block.side, block.army
    field.emit(
        Reinforced(
            rule="nap-reinforce", side=side, army=army, count=1, town=battle.town, origin=origin, units=(block.id,)
        )
    )
    return battle
