"""A player for tests: it tries every kind of order, and drifts toward the enemy so that the kinds meet."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from random import Random

from pbem.board.facing import HEXSIDES
from pbem.engine.events import Event
from pbem.engine.views import View
from pbem.rules.common.drill.corrections import AT_WILL_SPELLING, MARCH_TARGET
from pbem.rules.great_redoubt.corrections import SWAP
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.knowledge import Knowledge
from pbem.rules.great_redoubt.model.orders import SET_UP
from pbem.rules.great_redoubt.model.units import FORMATIONS_OF, Formation, Unit
from pbem.rules.great_redoubt.set_up.flank_march import flank_corps
from pbem.rules.great_redoubt.turn.sequence import PHASE_NAMES

_STANDING = (
    "reaction on",
    "reaction on",
    "reaction off",
    "hold fire",
    "fire priority cavalry",
    "advance off",
    "advance default",
)
_LATER_STANDING = ("fire at-will", "fire at-will priority artillery")
"""Standing orders that it gives only from version 2 on, so that a seeded game of version 1 stays the same."""


def draft(view: View[Knowledge, Event], field: Field, stream: Random) -> list[str]:
    mine = [unit for unit in field.named(view.reader.units) if not unit.fate]
    lines = list(_set_up(field, mine, stream) if view.place.phase == SET_UP else _turn(field, mine, stream))
    standing = [*_STANDING, *_LATER_STANDING] if field.play.applies(AT_WILL_SPELLING) else _STANDING
    for unit in stream.sample(mine, min(len(mine), 2)):
        wish = stream.choice([*standing, f"retreat toward {stream.choice(list(field.grid))}"])
        lines.append(f"standing {stream.choice([unit.name, 'all'])} {wish}")
    pause = f"pause before {stream.choice(PHASE_NAMES)}"
    if stream.random() < 0.04:
        lines.append(pause)
    dispatch = f"dispatch {stream.choice(view.seats).name}: It is turn {view.place.turn}."
    if stream.random() < 0.3:
        lines.append(dispatch)
    return lines


def _set_up(field: Field, mine: Sequence[Unit], stream: Random) -> Iterator[str]:
    plan = stream.choice(("shallow", "deep"))
    for corps in sorted({flank_corps(field, unit) for unit in mine} - {""}):
        if stream.random() < 0.5:
            yield f"{corps} flank {plan}"
    for unit in (unit for unit in mine if unit.at and stream.random() < 0.3):
        stance = f" then form {stream.choice(FORMATIONS_OF[unit.arm])} {stream.choice(HEXSIDES)}"
        if stream.random() >= 0.3:
            stance = ""
        if unit.is_leader:
            yield f"{unit.name} wing"
        else:
            yield f"{unit.name} place {stream.choice(field.grid.within(unit.hex, 2))}{stance}"


def _turn(field: Field, mine: Sequence[Unit], stream: Random) -> Iterator[str]:
    if field.play.applies(SWAP):
        yield from _exchange(field, mine, stream)
    for unit in stream.sample(mine, len(mine)):
        foe = field.nearest_foe(unit.at, unit.side) if unit.at else None
        if unit.expected:
            if stream.random() < 0.4:
                yield f"{unit.name} enter"
        elif foe and stream.random() < (0.1 if unit.march or unit.follows else 0.5):
            test = stream.choice(("enemy", "not routed", "square"))
            condition = f"if {foe} {test}: " if stream.random() < 0.1 else ""
            yield f"{condition}{unit.name} {_order(field, unit, foe, mine, stream)}"
    for command in sorted({unit.command for unit in mine if unit.at and unit.command}):
        if stream.random() < 0.06 and (objectives := list(field.setting.victory.objectives.values())):
            how = stream.choice(("", " in column", " then form line"))
            yield f"{command} march to {stream.choice(objectives).at}{how}"
    yield from (order for order in ("all fire", "all assault") if stream.random() < 0.6)


def _exchange(field: Field, mine: Sequence[Unit], stream: Random) -> Iterator[str]:
    """Now and then, the lines by which two neighbouring brigades change places."""
    brigades = [unit for unit in mine if unit.at and not (unit.is_leader or unit.is_guns)]
    pairs = [(a, b) for a, b in combinations(brigades, 2) if field.grid.distance(a.hex, b.hex) == 1]
    if pairs and stream.random() < 0.4:
        a, b = stream.choice(pairs)
        yield f"{a.name} move {b.hex}"
        yield f"{b.name} move {a.hex}"


def _order(field: Field, unit: Unit, foe: str, mine: Sequence[Unit], stream: Random) -> str:
    grid = field.grid
    bridges = [side for kind in ("pontoon", "bridge") for side in field.setting.map.hexsides.get(kind, ())]
    if unit.pioneers and bridges:
        bridge = min(bridges, key=lambda side: grid.distance(unit.hex, side.split("-")[0]))
        return f"destroy {bridge}" if unit.hex in bridge.split("-") else f"march to {stream.choice(bridge.split('-'))}"
    if field.play.applies(MARCH_TARGET) and stream.random() < (0.5 if unit.march else 0.1):
        if unit.march:
            return f"{stream.choice(('fire', 'assault'))} {foe}"
        return f"march to {stream.choice(grid.within(foe, 4))} safely"
    if unit.is_leader:
        return f"follow {stream.choice(mine).name}"
    if grid.distance(unit.hex, foe) > 5 and not unit.is_guns:
        return f"march to {stream.choice(grid.within(foe, 2))}"
    if unit.is_cavalry and stream.random() < 0.5:
        return f"charge {foe}"
    move = f"move to {stream.choice(grid.within(unit.hex, 2 if unit.formation is Formation.COLUMN else 1))}"
    form = f"form {stream.choice(FORMATIONS_OF[unit.arm])}"
    attack = stream.choice(("fire", "assault"))
    return stream.choice(
        (move, form, "halt", f"{form} then {move}", f"{move} then face {foe}", f"face {foe} then {attack} {foe}")
    )
