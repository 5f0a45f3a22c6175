"""What a block may be told: in the set-up, on the map, and on the battle board."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise

from pbem.engine.prose import counted, listing
from pbem.engine.refusals import Refusal, passes
from pbem.engine.unit_options import Choice, Kind, Mark, UnitOptions, cell_name
from pbem.rules.napoleon.battle.manoeuvres import deeds_open, deploy, pretend
from pbem.rules.napoleon.battle.phases import claim_retreat
from pbem.rules.napoleon.battle.rehearsals import fire_note
from pbem.rules.napoleon.battle.reinforcements import battle_to_reinforce, claim_road
from pbem.rules.napoleon.campaign.set_up import towns_with_room
from pbem.rules.napoleon.corrections import VICTOR_REINFORCES
from pbem.rules.napoleon.model.blocks import COLUMNS, Block, Post
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.orders import COMBAT, DEPLOYMENT, RETREAT, Deed, spelled
from pbem.rules.napoleon.model.position import Battle
from pbem.rules.napoleon.movement import routes
from pbem.rules.napoleon.picture import FAR_LINE, NEAR_LINE, NEAR_RESERVE
from pbem.rules.napoleon.retreat.refuges import retreats_open
from pbem.rules.napoleon.wording.advice import can_join_now, in_battle
from pbem.rules.napoleon.wording.battle_board import board
from pbem.rules.napoleon.wording.passages import in_brief

_FORCED = Mark("!", "by forced march, which may cost a step")
_ATTACKS = Mark("#", "attacks")
_ALL_FIRE = Choice(
    kind=Kind.OTHER,
    group="Battle",
    label="All others fire",
    words="fire",
    notes=("Covers the blocks that have no line of their own.",),
)


def unit_options(field: Field, unit: str) -> UnitOptions:
    block = field.blocks[unit]
    title = f"{block.name}, {in_brief(block)}" + (f", at {block.at}" if block.at else "")
    if block.unplaced:
        return UnitOptions(title, [], list(_placings(field, block)))
    if battle := field.battle_at(block.at):
        choices = list(_battle_choices(field, block, battle)) if block.side == field.side else []
        remarks = [f"In battle: {in_battle(field, block)}."]
        return UnitOptions(title, remarks, choices, background=[board(field, battle, block.side)])
    if field.position.battles:
        near = listing((b.town for b in field.position.battles if can_join_now(field, block, b)), "or")
        remark = f"It may reinforce {near}." if near else "It can join no battle now."
        return UnitOptions(title, [remark], list(_reinforcements(field, block)) if near else [])
    try:
        routes.must_be_in_a_group(field, block)
    except Refusal as refusal:
        return UnitOptions(title, [refusal.reason], [])
    paths = sorted(routes.reach(field, block, forced=True).values(), key=lambda path: (len(path), path[-1]))
    return UnitOptions(title, [] if paths else ["It can go nowhere."], [_move(field, block, path) for path in paths])


def formation_choices(field: Field) -> list[Choice]:
    """None: blocks go by their town, and are named one by one."""
    return []


def army_choices(field: Field) -> list[Choice]:
    own = field.named(field.play.reader.units) if _is_battle_turn(field) else []
    return [_ALL_FIRE] if any(block.post and Deed.FIRE in deeds_open(field, block) for block in own) else []


def _is_battle_turn(field: Field) -> bool:
    return field.play.place.phase in (RETREAT, COMBAT)


def _placings(field: Field, block: Block) -> Iterator[Choice]:
    room = towns_with_room(field, block.army)
    for town in sorted(set(room)):
        note = f"It has room for {counted(room.count(town), 'block')}."
        yield Choice(
            kind=Kind.MOVE, group="Place", words=f"place {town}", at=town, path=(town,), notes=(note,), joint=True
        )


def _move(field: Field, block: Block, path: routes.Path) -> Choice:
    forced, foes = len(path) - 1 > routes.range_of(field, block), field.foes(path[-1], block.side)
    room = min(routes.road_limit(field, a, b, block.side) - routes.road_use(field, a, b) for a, b in pairwise(path))
    notes = [f"The road takes {counted(room, 'block')}."]
    if foes:
        notes.append(f"It attacks {counted(len(foes), 'block')}.")
    return Choice(
        kind=Kind.MOVE,
        group="Move",
        words=" ".join(["force" if forced else "move", *path[1:]]),
        at=path[-1],
        path=path[1:],
        marks=tuple(mark for mark, applies in ((_FORCED, forced), (_ATTACKS, foes)) if applies),
        notes=tuple(notes),
        joint=True,
    )


def _reinforcements(field: Field, block: Block) -> Iterator[Choice]:
    """The battles that a block could join. If it is in one, it goes only once that is won."""
    if_won = bool(field.battle_at(block.at))
    if if_won and not field.play.applies(VICTOR_REINFORCES):
        return
    for town in (battle.town for battle in field.position.battles):
        with suppress(Refusal):
            trial = field.as_seen()
            claim_road(trial, block, battle_to_reinforce(trial, block, town, if_won))
            yield Choice(
                kind=Kind.OTHER if if_won else Kind.MOVE,
                group="If it wins, reinforce" if if_won else "Reinforce",
                words=f"reinforce {town}",
                label=town,
                at="" if if_won else town,
                path=() if if_won else (town,),
                notes=("One block from each adjacent town may join in a battle turn.",),
                joint=True,
            )


def _cell(battle: Battle, post: Post | None, forward: bool = False) -> str:
    """The cell of the battle board, as its owner sees it, in which a block at this post stands."""
    if post not in COLUMNS or not post:
        return cell_name(battle.town, NEAR_RESERVE, 0)
    return cell_name(battle.town, FAR_LINE if forward else NEAR_LINE, COLUMNS.index(post))


def _battle_choices(field: Field, block: Block, battle: Battle) -> Iterator[Choice]:
    for post in Post if field.play.place.phase == DEPLOYMENT else ():
        trial = field.as_seen()
        if passes(deploy, trial, trial.blocks[block.id], post):
            at = _cell(battle, post)
            yield Choice(
                kind=Kind.MOVE, group="Deploy", label=post, words=f"deploy {post}", at=at, path=(at,), joint=True
            )
    if not _is_battle_turn(field):
        return
    yield from _deeds(field, block, battle, deeds_open(field, block))
    yield Choice(kind=Kind.OTHER, group="Other", label="Hold", words="hold", notes=("Does nothing.",))
    for town in retreats_open(field, battle, block.side) if field.play.place.phase == RETREAT else ():
        trial = field.as_seen()
        if passes(claim_retreat, trial, trial.blocks[block.id], town):
            yield Choice(kind=Kind.MOVE, group="Retreat", words=f"retreat {town}", at=town, path=(town,), joint=True)
    yield from _reinforcements(field, block)


def _deeds(field: Field, block: Block, battle: Battle, deeds: Sequence[Deed]) -> Iterator[Choice]:
    """Those of these deeds that a block can do, each with whatever it could do next."""
    for deed in deeds:
        trial = field.as_seen()
        after = trial.blocks[block.id]
        if not passes(pretend, trial, after, deed):
            continue
        words, at = spelled([deed]), _cell(battle, after.post, after.forward)
        if deed is Deed.FIRE:
            at = _cell(battle, block.post, block.forward or not field.engaged_with(block))
            notes, then = (fire_note(trial, after),), partial(_reinforcements, field, block)
            yield Choice(kind=Kind.ATTACK, group="Fight", label="fire", words=words, at=at, notes=notes, then=then)
        elif deed is Deed.SQUARE:
            yield Choice(kind=Kind.POSTURE, group="Fight", label=words, words=words, formation="square")
        elif after.moves > block.moves:
            onward = partial(_deeds, trial, after, battle, (Deed.ENGAGE, Deed.WITHDRAW, *map(Deed, COLUMNS)))
            yield Choice(kind=Kind.MOVE, group="Fight", label=words, words=words, at=at, path=(at,), then=onward)
