"""The random player: any legal thing, with a drift toward the enemy so that battles happen."""

from random import Random

from msgspec.structs import replace

from pbem.rules.common.odds_table.model.orders import Wishes
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.movement.routes import Mover
from pbem.rules.common.odds_table.players.staff import Staff


def draft(staff: Staff, stream: Random) -> list[str]:
    field = staff.field
    units = stream.sample(staff.units, len(staff.units))
    for unit in units[:1]:
        toward = f"{stream.choice(['retreat', 'push'])} toward {stream.choice(list(field.grid))}"
        subject = stream.choice([*unit.subjects, "all"])
        staff.lines.append(f"standing {subject} {stream.choice([*staff.standing_orders, toward])}")
    for unit in filter(staff.is_free, units):
        _move(staff, unit, stream)
    staff.end_movement()
    attacks = staff.attacks.completed([])
    for guns, targets in staff.idle_guns(attacks):
        if targets:
            staff.add_guns(attacks, guns, stream.choice(targets))
    if stream.random() < 0.15:
        return [*staff.lines, "all attack"]
    for attack in stream.sample(attacks, len(attacks)):
        staff.write(replace(attack, wishes=Wishes(advance=stream.choice([None, ()]))))
        if stream.random() < 0.03:
            staff.lines[-1] += f" at {field.tables.combat.columns[0]}"
    if staff.may_move and stream.random() < 0.05:
        staff.lines.append("pause before combat")
    return staff.lines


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
