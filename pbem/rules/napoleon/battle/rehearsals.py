"""Checking battle orders, and what the receipt says of them. The field here is imagined from a view."""

from collections.abc import Callable, Iterator, Sequence

from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Rehearsed, Unordered
from pbem.engine.prose import counted, listing
from pbem.engine.refusals import Cause, Refusal
from pbem.rules.napoleon.battle import plans
from pbem.rules.napoleon.battle.breaking import alarms
from pbem.rules.napoleon.battle.fire import die_needed, targets_of, way_of_firing
from pbem.rules.napoleon.battle.manoeuvres import deploy, must_be_able, pretend
from pbem.rules.napoleon.battle.phases import Plan, acting, claim_retreat, left_to_plan, planned
from pbem.rules.napoleon.battle.reinforcements import battle_to_reinforce, claim_road, reinforce
from pbem.rules.napoleon.battle.squares import loosen
from pbem.rules.napoleon.model import refusals as no
from pbem.rules.napoleon.model.blocks import COLUMNS, SIDES, Block, Town
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.orders import MOVEMENT, SET_UP, Deed, Deploy, Fight, Reinforce, Retreat
from pbem.rules.napoleon.model.position import Battle
from pbem.rules.napoleon.retreat.refuges import retreats_open
from pbem.rules.napoleon.retreat.routs import attrition, empty_column


def conflicting_orders(field: Field, orders: Sequence[UnitOrder]) -> dict[int, Refusal]:
    """By entry, the refusals of second orders to a block in one battle turn, whichever of its phases they fall in."""
    held: dict[str, list[UnitOrder]] = {}
    refused: dict[int, Refusal] = {}
    for order in (order for order in orders if isinstance(order, Retreat | Fight | Reinforce)):
        named = field.named(unit for unit in order.units if unit not in order.unnamed)
        for block in named:
            for earlier in held.get(block.id, ()):
                if cause := _clash(earlier, order):
                    refused.setdefault(order.entry, cause(unit=block.name))
        for block in named if order.entry not in refused and not order.condition else ():
            held.setdefault(block.id, []).append(order)
    return refused


def _clash(earlier: UnitOrder, later: UnitOrder) -> Cause | None:
    """Why one block cannot obey both of these orders; None if it can, by fighting and then reinforcing."""
    if isinstance(earlier, Retreat) != isinstance(later, Retreat):
        return no.RETREATED if isinstance(later, Reinforce) else no.RETREATING
    return no.ONE_ORDER if earlier.slot == later.slot else None


def _rehearsed(field: Field, order: UnitOrder, deed: Callable[[Block], str]) -> Rehearsed:
    """Try a deed, which returns its note, for each of an order's blocks.

    A block that came with its formation and cannot obey in full is left out, unless none can.
    """
    blocks, notes, excuses = acting(field, order), [], []
    if field.began.phase in (SET_UP, MOVEMENT):
        raise no.BEFORE_BATTLE(unit=blocks[0].name)
    with field.undone_if_refused(field.position.blocks):
        for block in blocks:
            try:
                notes.append(deed(block))
            except Refusal as refusal:
                if block.id not in order.unnamed:
                    raise
                excuses.append(refusal)
        if not notes:
            raise min(excuses, key=lambda excuse: excuse.cause in (no.NOT_IN_BATTLE, no.LEFT_BATTLE))
    return Rehearsed(order, notes)


def rehearse_deploy(field: Field, order: Deploy) -> Rehearsed:
    def deed(block: Block) -> str:
        deploy(field, block, order.post)
        return f"{block.name}: to the {order.post} at {block.at}."

    return _rehearsed(field, order, deed)


def rehearse_retreat(field: Field, order: Retreat) -> Rehearsed:
    def deed(block: Block) -> str:
        town = claim_retreat(field, block, order.to)
        steps = attrition(field, block) if field.engaged_with(block) else 0
        block.at, block.retreated = town, True
        block.leave_battle()
        loss = f", losing {counted(steps, 'step')} as it is engaged" if steps else ""
        return f"{block.name}: to {town}{loss}."

    return _rehearsed(field, order, deed)


def fire_note(field: Field, block: Block) -> str:
    """What a block needs to hit, and its chance."""
    needs = die_needed(way_of_firing(field, block)[1], targets_of(field, block)[0])
    chance = round(100 * (1 - ((needs - 1) / 6) ** block.strength))
    return f"{block.name}: {counted(block.strength, 'die', 'dice')} needing {needs}; {chance}% for a hit or more."


def rehearse_fight(field: Field, order: Fight) -> Rehearsed:
    def deed(block: Block) -> str:
        must_be_able(field, block, order.deeds)
        for each in order.deeds:
            pretend(field, block, each)
        if Deed.FIRE not in order.deeds:
            where = f"in the enemy's {block.post}" if block.forward else f"in your {block.post}"
            return f"{block.name}: {where}, in square." if block.square else f"{block.name}: {where}."
        return fire_note(field, block)

    return _rehearsed(field, order, deed)


def rehearse_reinforce(field: Field, order: Reinforce) -> Rehearsed:
    def deed(block: Block) -> str:
        origin = block.at
        if order.if_won and field.battle_at(origin):
            claim_road(field, block, battle := battle_to_reinforce(field, block, order.town, if_won=True))
            return (
                f"{block.name}: into the reserve at {battle.town} if {origin} is won in this turn. If not, it lapses."
            )
        return f"{block.name}: from {origin} into the reserve at {reinforce(field, block, order.town).town}."

    return _rehearsed(field, order, deed)


def _his_battles(field: Field, deploying: bool) -> Iterator[tuple[Battle, list[Block]]]:
    """The battles in which the reader is to act now, with his blocks there."""
    reader = field.play.reader
    for battle in field.position.battles:
        mine = [block for block in field.at(battle.town, field.side) if block.id in reader.units]
        if (len(battle.deployed) < len(SIDES)) == deploying and (mine or not deploying) and reader.side == field.side:
            yield battle, mine


def _plan_notes(field: Field, battle: Battle, plan: Plan[UnitOrder], towns: Sequence[Town]) -> list[str]:
    mine = [block for block in left_to_plan(field, battle, towns) if block.id in field.play.reader.units]
    orders = planned(field, battle, plan, mine)
    return [f"By your plan at {battle.town}: {'; '.join(order.text for order in orders)}."] if orders else []


def _is_his_alone(field: Field, battle: Battle) -> bool:
    """Whether the reader gives the orders for all of his side in a battle. If not, others may still meet a duty."""
    name = field.play.reader.name
    alone = all(field.commander(block) == name for block in field.at(battle.town, field.side))
    return alone and (name, battle.town) in field.ordered


def after_deployment(field: Field, _: Sequence[UnitOrder]) -> Unordered:
    result = Unordered()
    for battle, mine in _his_battles(field, deploying=True):
        result.notes.extend(_plan_notes(field, battle, plans.deployment, [battle.town]))
        spare = [block for block in mine if not block.post]
        empty = [column for column in COLUMNS if not field.posted(battle.town, field.side, column)]
        if _is_his_alone(field, battle):
            result.missing.extend(no.EMPTY_COLUMN(column=column, town=battle.town) for column in empty)
            result.completion.extend(f"{b.name} deploy {column}" for b, column in zip(spare, empty, strict=False))
            if rest := spare[len(empty) :]:
                result.notes.append(f"In reserve at {battle.town}: {listing(block.name for block in rest)}.")
    return result


def after_retreats(field: Field, _: Sequence[UnitOrder]) -> Unordered:
    result = Unordered()
    for battle, _mine in list(_his_battles(field, deploying=False)):
        result.notes.extend(_plan_notes(field, battle, plans.retreats, [battle.town]))
        loosen(field, battle)
        if column := empty_column(field, battle, field.side):
            result.notes.append(
                f"These retreats empty your {column} column at {battle.town}: you rout (nap-retreat-4)."
            )
            field.position.battles.remove(battle)
            field.given_up[battle.town] = column
    return result


def _ways_to_press(field: Field, battle: Battle, idle: Sequence[Block]) -> list[str]:
    """Lines that would meet the attacker's duty after a lull."""
    fights = planned(field, battle, plans.fighting, idle)
    pressing = [o for o in fights if Deed.ENGAGE in o.deeds or field.engaged_with(field.blocks[o.units[0]])]
    return [order.text for order in (*pressing, *planned(field, battle, plans.retreats, idle))]


def after_combat(field: Field, _: Sequence[UnitOrder]) -> Unordered:
    result = Unordered()
    for battle, mine in _his_battles(field, deploying=False):
        result.notes.extend(_plan_notes(field, battle, plans.fighting, [battle.town]))
        if not _is_his_alone(field, battle):
            continue
        idle = [block for block in mine if not (block.moves or block.fired)]
        if column := empty_column(field, battle, field.side):
            result.missing.append(no.WOULD_ROUT(column=column, town=battle.town))
        elif plans.must_press(field, battle):
            ways = _ways_to_press(field, battle, idle)
            if ways or retreats_open(field, battle, field.side):
                result.missing.append(no.MUST_PRESS(town=battle.town))
                result.completion.extend(ways[:1])
        if idle:
            result.notes.append(f"Doing nothing at {battle.town}: {listing(block.name for block in idle)}.")
        if not column:
            before_fire = f"At {battle.town}, after your moves and not counting your fire"
            result.warnings.extend(f"{before_fire}, {alarm}." for alarm in alarms(field, battle, field.side))
    return result


def after_reinforcements(field: Field, _: Sequence[UnitOrder]) -> Unordered:
    battles = [battle for battle, _ in _his_battles(field, deploying=False)]
    return Unordered(
        [n for b in battles for n in _plan_notes(field, b, plans.reinforcements, field.map.neighbours(b.town))]
    )
