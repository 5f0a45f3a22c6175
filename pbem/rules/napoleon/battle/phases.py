"""The phases of a battle, across all battles at once: deployment, then retreats, combat and reinforcements."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from msgspec.structs import replace

from pbem.engine.events import only
from pbem.engine.orders import UnitOrder
from pbem.engine.refusals import Refusal
from pbem.rules.napoleon.battle import plans
from pbem.rules.napoleon.battle.fire import fire
from pbem.rules.napoleon.battle.manoeuvres import deploy, manoeuvre, must_be_able
from pbem.rules.napoleon.battle.membership import battle_of, joined_battle_of
from pbem.rules.napoleon.battle.reinforcements import battle_to_reinforce, reinforce
from pbem.rules.napoleon.battle.squares import break_squares
from pbem.rules.napoleon.corrections import TRUE_CAUSES
from pbem.rules.napoleon.model import refusals as no
from pbem.rules.napoleon.model.blocks import SIDES, Block, Post, Town, strongest_first, town_by_town
from pbem.rules.napoleon.model.events import Deployed, Motive, Planned, Revealed
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.orders import RETREAT, Deed, Deploy, Fight, Reinforce, Retreat
from pbem.rules.napoleon.model.position import Battle
from pbem.rules.napoleon.retreat.refuges import refuge
from pbem.rules.napoleon.retreat.routs import empty_column, rout, rout_if_broken, withdraw

AnOrder = TypeVar("AnOrder", bound=UnitOrder)
Plan = Callable[[Field, Battle, Sequence[Block]], Iterable[AnOrder]]


def preview_orders(field: Field, orders: Sequence[UnitOrder]) -> None:
    """Note the battles for which each commander gives any order, and so takes out of his plan's hands.

    Play has broken the squares that were due to break as it came to a battle turn, but a scenario may begin in one.
    """
    if field.began.phase == RETREAT:
        break_squares(field, field.side)
    for order in orders:
        for block in field.named(order.units):
            with suppress(Refusal):
                if isinstance(order, Reinforce):
                    battle = battle_to_reinforce(field, block, order.town, order.if_won)
                else:
                    battle = battle_of(field, block)
                field.ordered.add((field.commander(block), battle.town))


def left_to_plan(field: Field, battle: Battle, towns: Iterable[Town]) -> list[Block]:
    """The acting side's blocks in these towns whose commanders have given no order for this battle."""
    blocks = (block for town in towns for block in field.at(town, field.side))
    return [block for block in blocks if (field.commander(block), battle.town) not in field.ordered]


def planned(field: Field, battle: Battle, plan: Plan[AnOrder], blocks: Sequence[Block]) -> list[AnOrder]:
    """The orders that a plan gives these blocks, working only from what their side knows."""
    if not blocks:
        return []
    seen = field.as_seen()
    as_known = seen.battle_at(battle.town)
    assert as_known
    orders = plan(seen, as_known, seen.named(block.id for block in blocks))
    return [replace(order, unnamed=order.units) for order in orders]  # nobody wrote them, so none lapses aloud


def acting(field: Field, order: UnitOrder) -> list[Block]:
    """An order's blocks in the sequence in which they act: as named, and then those of a group.

    A group has no sequence of its own that the enemy could learn (fog).
    """
    named = field.named(unit for unit in order.units if unit not in order.unnamed)
    return named + town_by_town(field.named(unit for unit in order.units if unit in order.unnamed))


def _carry_out(field: Field, orders: Iterable[AnOrder], deed: Callable[[Block, AnOrder], object]) -> None:
    """Do a deed for each block of each order.

    An order lapses aloud only if its block was named, and is still in a battle or bound for one.
    """
    for order in orders:
        for block in acting(field, order):
            try:
                deed(block, order)
            except Refusal as refusal:
                moot = refusal.cause in (no.NOT_IN_BATTLE, no.NO_BATTLE_NEAR, no.LEFT_BATTLE, no.GONE)
                if not (moot or block.id in order.unnamed):
                    field.play.lapse(order.text, [block.id], refusal)


def _battles(field: Field) -> Iterator[Battle]:
    """Each battle that is still being fought when its turn comes."""
    return (battle for battle in list(field.position.battles) if field.battle_at(battle.town))


def _for(field: Field, battle: Battle, orders: Sequence[AnOrder]) -> list[AnOrder]:
    """The orders, each cut down to its blocks in one battle."""
    return [replace(o, units=tuple(unit for unit in o.units if field.blocks[unit].at == battle.town)) for o in orders]


def _tell_of_plan(field: Field, battle: Battle, blocks: Iterable[Block], motive: Motive | None = None) -> None:
    """Tell the commanders of these blocks that their plan has acted."""
    if motive is None or field.play.applies(TRUE_CAUSES):
        for commander in sorted(set(map(field.commander, blocks))):
            field.emit(Planned(rule="battle-plan", audience=only(commander), town=battle.town, motive=motive))


def deployment_phase(field: Field, orders: Sequence[Deploy]) -> None:
    def take_post(block: Block, order: Deploy) -> None:
        deploy(field, block, order.post)

    _carry_out(field, orders, take_post)
    for battle in _battles(field):
        blocks, auto = strongest_first(field.at(battle.town, field.side)), left_to_plan(field, battle, [battle.town])
        _tell_of_plan(field, battle, auto)
        _carry_out(field, planned(field, battle, plans.deployment, auto), take_post)
        for block in blocks:
            block.post = block.post or Post.RESERVE
        while column := empty_column(field, battle, field.side):  # what a forced step or allies at odds left out
            spare = (b for b in blocks if b.post is Post.RESERVE or sum(o.post is b.post for o in blocks) > 1)
            block = min(spare, key=lambda block: block.post is not Post.RESERVE)
            if field.play.applies(TRUE_CAUSES):
                why = no.NEEDED(unit=block.name, column=column, town=battle.town)
                field.play.lapse(f"{block.name} deploy {block.post}", [block.id], why)
            block.post = column
        battle.deployed.append(field.side)
        counts = {post: len(field.posted(battle.town, field.side, post)) for post in Post}
        field.emit(Deployed(rule="nap-deploy", town=battle.town, side=field.side, counts=counts))
        if len(battle.deployed) == len(SIDES):
            faces = (b.face for b in field.position.blocks if b.at == battle.town and b.post is not Post.RESERVE)
            field.emit(Revealed(rule="fog", town=battle.town, faces=tuple(sorted(faces))))


def claim_retreat(field: Field, block: Block, to: Town | None) -> Town:
    """Use up one of a battle turn's retreats for a block, and return the town that it will go to."""
    battle, limit = battle_of(field, block), field.tables.battle.retreats
    if len(battle.deployed) < len(SIDES):
        raise no.MUST_STAND(town=battle.town)
    joined_battle_of(field, block)
    town = refuge(field, battle, block, to)
    if battle.retreats >= limit:
        raise no.TOO_MANY_RETREATS(town=battle.town, limit=limit)
    battle.retreats += 1
    battle.pressed = True
    return town


def _tell_motives(field: Field, battle: Battle, leaving: Sequence[Block]) -> None:
    """Tell the commanders of the blocks that the plan is taking out of a battle why it does."""
    if not leaving:
        return
    seen = field.as_seen()
    resolve = plans.Resolve(seen, seen.battle_at(battle.town) or battle)
    motives = {block: resolve.motive(seen.blocks[block.id]) or Motive.STUCK for block in leaving}
    for motive in dict.fromkeys(motives.values()):
        _tell_of_plan(field, battle, (block for block in leaving if motives[block] is motive), motive)


def retreat_phase(field: Field, orders: Sequence[Retreat]) -> None:
    refuges: dict[Block, Town] = {}

    def claim(block: Block, order: Retreat) -> None:
        refuges[block] = refuges.get(block) or claim_retreat(field, block, order.to)

    for battle in _battles(field):
        refuges.clear()
        _carry_out(field, _for(field, battle, orders), claim)
        by_plan = planned(field, battle, plans.retreats, left_to_plan(field, battle, [battle.town]))
        _tell_motives(field, battle, field.named(order.units[0] for order in by_plan))
        _carry_out(field, by_plan, claim)
        if refuges:
            withdraw(field, battle, refuges)


def combat_phase(field: Field, orders: Sequence[Fight]) -> None:
    def fight(block: Block, order: Fight) -> None:
        must_be_able(field, block, order.deeds)
        for deed in order.deeds:
            if deed is Deed.FIRE:
                fire(field, block)
            else:
                manoeuvre(field, block, deed)

    for battle in _battles(field):
        engaged = [block for block in field.at(battle.town, field.side) if field.engaged_with(block)]
        _carry_out(field, _for(field, battle, orders), fight)
        if field.battle_at(battle.town):
            # A duty that the orders left unmet falls to the plan, for all the blocks that have not acted.
            bound = plans.must_press(field, battle)
            unordered = left_to_plan(field, battle, [battle.town])
            by_plan = planned(field, battle, plans.fighting, field.at(battle.town, field.side) if bound else unordered)
            acting_now = field.named(order.units[0] for order in by_plan)
            _tell_of_plan(field, battle, (block for block in acting_now if block not in unordered), Motive.MUST_PRESS)
            _carry_out(field, by_plan, fight)
        if field.battle_at(battle.town):
            for block in engaged:
                block.stood = True
            rout_if_broken(field, battle, field.side)


def reinforcement_phase(field: Field, orders: Sequence[Reinforce]) -> None:
    def come_up(block: Block, order: Reinforce) -> None:
        if order.if_won and field.battle_at(block.at):
            raise no.NOT_WON(unit=block.name, town=block.town)
        reinforce(field, block, order.town)

    _carry_out(field, orders, come_up)
    for battle in _battles(field):
        auto = left_to_plan(field, battle, field.map.neighbours(battle.town))
        _carry_out(field, planned(field, battle, plans.reinforcements, auto), come_up)
    _close_turn(field)


def _close_turn(field: Field) -> None:
    """End a battle turn.

    The defender's ends the round, which may rout an attacker who has stalled (lull, stalemate).
    """
    for block in field.position.blocks:
        block.moves, block.fired = 0, False
    for battle in _battles(field):
        battle.retreats, battle.drawn_on = 0, []
        if field.side == battle.defender:
            battle.round, battle.lull = battle.round + 1, 0 if battle.stirred else battle.lull + 1
            battle.stirred = battle.pressed = False
            if battle.lull >= field.tables.battle.lull:
                rout(field, battle, battle.attacker, "lull")
            elif battle.round > field.tables.battle.rounds:
                rout(field, battle, battle.attacker, "stalemate")
