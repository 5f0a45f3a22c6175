"""Hidden forces: what a reader knows, what he imagines, and how stacks are revealed (hidden, vedettes)."""

from collections.abc import Iterable

from pbem.board.hexes import Hex
from pbem.engine.seats import Seat
from pbem.rules.campaign_1806.events import Revealed, Sighting
from pbem.rules.campaign_1806.leaders import fall_back, withdraw_lone_leaders
from pbem.rules.campaign_1806.position import Field, Knowledge, Position, Stack, Unit
from pbem.rules.common.hex.counters import Arm
from pbem.rules.common.odds_table.model import units
from pbem.rules.common.odds_table.model.position import copied

_SEEN = ("id", "name", "side", "nation", "arm", "strength", "move", "at", "revealed")
_SUPPOSED_STRENGTH = 6


def known_to(position: Position, reader: Seat) -> Knowledge:
    """What a reader knows. The enemy is listed by hex, so that the order of the list tells nothing."""
    known = [unit for unit in position.units if reader.knows_secrets_of(unit.side)]
    by_hex: dict[Hex, list[Unit]] = {}
    for unit in position.units:
        if unit.at and not reader.knows_secrets_of(unit.side):
            by_hex.setdefault(unit.at, []).append(unit)
    stacks = []
    for name, stack in sorted(by_hex.items()):
        if all(unit.revealed for unit in stack):
            known += [Unit(**{key: getattr(u, key) for key in _SEEN}) for u in sorted(stack, key=lambda u: u.id)]
        elif top := max((unit for unit in stack if unit.is_leader), key=lambda unit: unit.rating, default=None):
            stacks.append(Stack(name, top.side, top.name, top.nation))
        else:
            stacks.append(Stack(name, stack[0].side))
    return Knowledge(position=copied(position, known), stacks=stacks)


def _stand_ins(stack: Stack) -> list[Unit]:
    def one(id: str, name: str, arm: Arm, strength: int) -> Unit:
        side, nation = stack.side, stack.nation
        return Unit(
            id=id, name=name, side=side, nation=nation, arm=arm, strength=strength, move=0, at=stack.at, stand_in=True
        )

    leaders = [one(f"{stack.id}-leader", stack.leader, Arm.LEADER, 0)] if stack.leader else []
    return [one(stack.id, stack.id, Arm.INFANTRY, _SUPPOSED_STRENGTH), *leaders]


def imagine(known: Knowledge) -> Position:
    stand_ins = [unit for stack in known.stacks for unit in _stand_ins(stack)]
    return copied(known.position, [*known.position.units, *stand_ins])


def reveal(field: Field, shown: Iterable[units.Unit]) -> None:
    """Show these units to their enemy, a hex at a time."""
    by_hex: dict[Hex, list[units.Unit]] = {}
    for unit in sorted(shown, key=lambda unit: (unit.hex, unit.id)):
        field.counter(unit).revealed = True
        field.shown.add(unit.id)
        by_hex.setdefault(unit.hex, []).append(unit)
    for name, stack in by_hex.items():
        seen = tuple(Sighting(unit.id, unit.name, unit.arm, unit.strength) for unit in stack)
        field.emit(Revealed(rule="hidden", side=stack[0].side, at=name, units=seen))


def reveal_contacts(field: Field) -> None:
    """Reveal adjacent stacks. Then vedettes and lone leaders fall back, the defender's first."""
    met = sorted((u for u in field.position.units if u.at in field.zones(u.side)), key=lambda unit: (unit.hex, unit.id))
    reveal(field, met)
    for side in (field.setting.opponent(field.side), field.side):
        hexes = [unit.hex for unit in met if unit.side == side]
        for unit in (unit for unit in met if unit.side == side and not (unit.strength or unit.is_leader)):
            near = field.ground.touching(unit.hex)
            foes = [foe for name in near if field.is_hostile(name, side) for foe in field.stack(name)]
            fall_back(field, unit, foes)
        withdraw_lone_leaders(field, hexes)
