"""What one block may do on the battle board, short of firing (battle-move, nap-arrows, nap-square)."""

from collections.abc import Sequence
from contextlib import suppress

from pbem.engine.refusals import Refusal
from pbem.rules.napoleon.battle.fire import take_aim, targets_of
from pbem.rules.napoleon.battle.membership import battle_of, joined_battle_of
from pbem.rules.napoleon.battle.squares import loosen
from pbem.rules.napoleon.model import refusals as no
from pbem.rules.napoleon.model.blocks import COLUMNS, Arm, Block, Post, opponent
from pbem.rules.napoleon.model.events import Manoeuvred
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.orders import Deed


def deploy(field: Field, block: Block, post: Post) -> None:
    """Give a block its post as its battle begins (nap-deploy)."""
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
        raise no.GUNS_BARRED(unit=block.name, column=to) if field.explains_in_full else no.GUNS_ENGAGE(unit=block.name)
    return to, False


def manoeuvre(field: Field, block: Block, deed: Deed) -> None:
    """Make one move on the battle board, or form square; or refuse it."""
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
    """The deeds that a block could do next; none if it has acted."""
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


def pretend(field: Field, block: Block, deed: Deed) -> None:
    """Do a deed as far as it can be done without dice."""
    if deed is Deed.FIRE:
        take_aim(field, block)
    else:
        manoeuvre(field, block, deed)
