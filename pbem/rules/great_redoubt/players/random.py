"""A player for tests: it tries every kind of order, and drifts toward the enemy so that the kinds meet."""

from collections.abc import Iterator, Sequence
from random import Random

from pbem.board.facing import HEXSIDES
from pbem.engine.events import Event
from pbem.engine.play import Play
from pbem.engine.views import View
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.knowledge import Knowledge, imagine
from pbem.rules.great_redoubt.model.orders import SET_UP
from pbem.rules.great_redoubt.model.units import FORMATIONS_OF, Formation, Unit
from pbem.rules.great_redoubt.set_up.phase import flank_corps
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


def draft(view: View[Knowledge, Event], stream: Random) -> list[str]:
    field = Field(imagine(view.known), Play.imagined(view))
    mine = [unit for unit in field.named(view.reader.units) if not unit.fate]
    lines = list(_set_up(field, mine, stream) if view.place.phase == SET_UP else _turn(field, mine, stream))
    for unit in stream.sample(mine, min(len(mine), 2)):
        wish = stream.choice([*_STANDING, f"retreat toward {stream.choice(list(field.grid))}"])
        lines.append(f"standing {stream.choice([unit.name, 'all'])} {wish}")
    lines += [f"pause before {stream.choice(PHASE_NAMES)}"] * (stream.random() < 0.04)
    return [
        *lines,
        *[f"dispatch {stream.choice(view.seats).name}: It is turn {view.place.turn}."] * (stream.random() < 0.3),
    ]


def _set_up(field: Field, mine: Sequence[Unit], stream: Random) -> Iterator[str]:
    plan = stream.choice(("shallow", "deep"))
    for corps in sorted({flank_corps(field, unit) for unit in mine} - {""}):
        yield from [f"{corps} flank {plan}"] * (stream.random() < 0.5)
    for unit in (unit for unit in mine if unit.at and stream.random() < 0.3):
        formation = f" then form {stream.choice(FORMATIONS_OF[unit.arm])} {stream.choice(HEXSIDES)}" * (
            stream.random() < 0.3
        )
        yield (
            f"{unit.name} wing"
            if unit.is_leader
            else f"{unit.name} place {stream.choice(field.grid.within(unit.hex, 2))}{formation}"
        )


def _turn(field: Field, mine: Sequence[Unit], stream: Random) -> Iterator[str]:
    for unit in stream.sample(mine, len(mine)):
        foe = field.nearest_foe(unit.at, unit.side) if unit.at else None
        if unit.expected:
            yield from [f"{unit.name} enter"] * (stream.random() < 0.4)
        elif foe and stream.random() < (0.1 if unit.march or unit.follows else 0.5):
            condition = f"if {foe} {stream.choice(('enemy', 'not routed', 'square'))}: " * (stream.random() < 0.1)
            yield f"{condition}{unit.name} {_order(field, unit, foe, mine, stream)}"
    for command in sorted({unit.command for unit in mine if unit.at and unit.command}):
        if stream.random() < 0.06 and (objectives := list(field.setting.victory.objectives.values())):
            how = stream.choice(("", " in column", " then form line"))
            yield f"{command} march to {stream.choice(objectives).at}{how}"
    yield from (order for order in ("all fire", "all assault") if stream.random() < 0.6)


def _order(field: Field, unit: Unit, foe: str, mine: Sequence[Unit], stream: Random) -> str:
    grid = field.grid
    bridges = [side for kind in ("pontoon", "bridge") for side in field.setting.map.hexsides.get(kind, ())]
    if unit.pioneers and bridges:
        bridge = min(bridges, key=lambda side: grid.distance(unit.hex, side.split("-")[0]))
        return f"destroy {bridge}" if unit.hex in bridge.split("-") else f"march to {stream.choice(bridge.split('-'))}"
    if unit.is_leader:
        return f"follow {stream.choice(mine).name}"
    if grid.distance(unit.hex, foe) > 5 and not unit.is_guns:
        return f"march to {stream.choice(grid.within(foe, 2))}"
    if unit.is_cavalry and stream.random() < 0.5:
        return f"charge {foe}"
    move = f"move to {stream.choice(grid.within(unit.hex, 1 + (unit.formation is Formation.COLUMN)))}"
    form = f"form {stream.choice(FORMATIONS_OF[unit.arm])}"
    attack = stream.choice(("fire", "assault"))
    return stream.choice(
        (move, form, "halt", f"{form} then {move}", f"{move} then face {foe}", f"face {foe} then {attack} {foe}")
    )
