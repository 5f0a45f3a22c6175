"""The random player: any legal thing, with a drift toward the enemy so that battles happen.

In a game of the first version it keeps to the orders that there were then, so that a seeded game repeats.
"""

from random import Random

from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.rules.common.odds_table.corrections import SWAP
from pbem.rules.common.odds_table.model.ground import stretch
from pbem.rules.common.odds_table.model.orders import Wishes
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.movement.routes import Mover
from pbem.rules.common.odds_table.players.staff import Staff


def draft(staff: Staff, stream: Random) -> list[str]:
    field, has_choices = staff.field, staff.field.play.applies(SWAP)
    units = stream.sample(staff.units, len(staff.units))
    for unit in units[:1]:
        toward = f"{stream.choice(['retreat', 'push'])} toward {stream.choice(list(field.grid))}"
        subject = stream.choice([*unit.subjects, "all"])
        staff.lines.append(f"standing {subject} {stream.choice([*staff.standing_orders, toward])}")
        if has_choices and stream.random() < 0.5:
            toward = f"advance toward {stream.choice(list(field.grid))}"
            staff.lines.append(f"standing all {stream.choice([*staff.later_standing_orders, toward])}")
    for unit in filter(staff.is_free, units):
        if has_choices and stream.random() < 0.15:
            _move_with_a_choice(staff, unit, stream)
        else:
            _move(staff, unit, stream)
    staff.end_movement()
    attacks = staff.attacks.completed([])
    for guns, targets in staff.idle_guns(attacks):
        if targets and not (has_choices and stream.random() < 0.3):
            staff.attacks.add_guns(attacks, guns, stream.choice(targets))
    if stream.random() < 0.15:
        return [*staff.lines, "all attack"]
    for attack in stream.sample(attacks, len(attacks)):
        wishes = Wishes(advance=stream.choice([None, ()]))
        if has_choices and stream.random() < 0.4:
            wishes = _named_hexes(staff, attack, stream)
        staff.write(replace(attack, wishes=wishes))
        if stream.random() < 0.03:
            staff.lines[-1] += f" at {field.tables.combat.columns[0]}"
    if staff.may_move and stream.random() < 0.05:
        staff.lines.append("pause before combat")
    return staff.lines


def _named_hexes(staff: Staff, attack: Attack, stream: Random) -> Wishes:
    """Wishes that name the hex of an advance and, if the winner chooses, those of a retreat and a displacement."""
    field, push = staff.field, list[Hex]()
    if field.tables.combat.retreats == "winner":
        around = list(field.grid.within(attack.targets[0], 2))
        push = stream.sample(around, min(len(around), 3))
    if not (adjacent := staff.attacks.adjacent(attack)):
        return Wishes(push=tuple(push))
    unit = stream.choice(adjacent).id
    return Wishes(advance=(unit,), into=((unit, stream.choice(attack.targets)),), push=tuple(push))


def _move_with_a_choice(staff: Staff, unit: Unit, stream: Random) -> None:
    """Have a unit change places with a friend, march off the map, or march safely."""
    field, luck = staff.field, stream.random()
    around = field.ground.touching(unit.at) if unit.at else ()
    friends = [other for name in around for other in field.stack(name) if other in staff.units and staff.is_free(other)]
    exits = stretch(field.grid, field.setting.exits.get(unit.side, []))
    if friends and luck < 0.5:
        staff.swap(unit, stream.choice(friends))
    elif exits and luck > 0.8:
        staff.march(unit, stream.choice(exits), safely=luck > 0.9, leaving=True)
    else:
        staff.march(unit, stream.choice(list(field.grid)), safely=True)


def _move(staff: Staff, unit: Unit, stream: Random) -> None:
    field, luck = staff.field, stream.random()
    foes = sorted({foe.hex for foe in field.on_map(field.setting.opponent(unit.side))})
    if luck < 0.2 or not foes:
        return
    goal = min(foes, key=lambda name: field.grid.distance(name, unit.hex)) if unit.at else stream.choice(foes)
    if luck < 0.6 and (
        staff.attack_on_the_move(unit, goal) or staff.move(unit, Mover(field, unit).start, leaving=True)
    ):
        return
    if luck < 0.3:
        staff.march(unit, goal)
    elif reach := list(staff.reach(unit).values()):
        tried = stream.sample(reach, min(len(reach), 5))
        staff.move(unit, min(tried, key=lambda trail: field.grid.distance(trail.at, goal)))
