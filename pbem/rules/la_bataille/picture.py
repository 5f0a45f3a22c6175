"""A battle as the map shows it."""

from collections.abc import Iterator, Mapping

from pbem.engine.events import Event
from pbem.engine.scene import Counter, Deed, Objective, Scene, Symbol, Throw
from pbem.engine.views import View
from pbem.rules.common.hex.counters import Arm
from pbem.rules.common.hex.tracks import Tracks
from pbem.rules.la_bataille.long_lines import LongLines
from pbem.rules.la_bataille.model import events as e
from pbem.rules.la_bataille.model.knowledge import Knowledge, Sighting
from pbem.rules.la_bataille.model.units import SIDES, Cohesion, Formation, Readiness, Unit

_KEY = (
    "A counter shows its name; arm, formation and facing (a clock hour); and increments, melee and morale, with fire "
    "for melee on guns. An enemy shows only his losses, and a leader his bonus. Formations: column, line, carre, "
    "general order, skirmish, road march, limbered, unlimbered."
)
_SHORT = {
    Formation.COLUMN: "col",
    Formation.GENERAL: "gen",
    Formation.SKIRMISH: "skirm",
    Formation.LIMBERED: "limb",
    Formation.UNLIMBERED: "unlim",
}
_FORWARD = (e.Gait.ADVANCE, e.Gait.PURSUE, e.Gait.MAKE_ROOM, e.Gait.RETURN)
Seen = Unit | Sighting


def _label(formation: Formation) -> str:
    return _SHORT.get(formation, formation.value)


def _values(unit: Seen) -> str:
    if isinstance(unit, Sighting):
        return f"lost {unit.losses}" if unit.losses else ""
    if unit.is_leader:
        return f"+{unit.bonus}"
    power = (unit.fire if unit.is_guns else unit.melee) * unit.increments / unit.full
    return f"{unit.increments}-{power:.0f}-{unit.morale}"


def _counter(unit: Seen) -> Counter:
    troops = unit.arm is not Arm.LEADER
    states = [] if unit.order is Cohesion.GOOD else [unit.order.value]
    if isinstance(unit, Unit) and unit.readiness is not Readiness.FRESH:
        states.append(unit.readiness.value)
    return Counter(
        at=unit.at or "",
        side=unit.side,
        id=unit.id,
        name=unit.name,
        symbol=Symbol.HORSE_ARTILLERY if unit.horse and unit.arm is Arm.ARTILLERY else Symbol(unit.arm),
        values=_values(unit),
        formation=_label(unit.formation) if troops else "",
        facing=unit.facing if troops and unit.at and unit.formation is not Formation.CARRE else None,
        states=tuple(states),
        nation="" if troops else unit.nation,
        wing=unit.wing or "",
    )


def _tracks(view: View[Knowledge, Event], units: Mapping[str, Seen]) -> Tracks:
    tracks = Tracks({unit.id: (unit.side, unit.at) for unit in units.values()})
    lines = LongLines(view.known.setting.map.grid(), view.events, units)
    for index, event in enumerate(tracks.following(view.events)):
        match event:
            case e.Moved() if not event.wheeled:
                path = (*filter(None, [event.origin]), *event.path)
                tracks.went(event.unit, Deed.MOVE, path, _label(event.formation), event.facing)
            case e.Displaced(gait=e.Gait.ESCORT):
                tracks.went_along(event.unit, event.origin, event.path[-1])
            case e.Displaced():
                deed = Deed.MOVE if event.gait in _FORWARD else Deed.RETREAT
                tracks.went(event.unit, deed, (*filter(None, [event.origin]), *event.path))
            case e.Fired() | e.Fought() | e.Assaulted():
                deed = Deed.FIRE if isinstance(event, e.Fired) else Deed.ATTACK
                for unit in event.units:
                    tracks.struck([unit], deed, event.target, lines.striking_hex(unit, index, event.target))
    return tracks


def _throws(view: View[Knowledge, Event], units: Mapping[str, Seen]) -> Iterator[Throw]:
    def throw(purpose: str, unit: str, rolls: tuple[int, ...], more: str = "") -> Throw:
        faces = tuple(int(digit) for roll in rolls for digit in str(roll))
        return Throw(purpose, units[unit].side, faces, units[unit].name + more)

    for event in view.events:
        match event:
            case e.Fired() | e.Fought():
                yield throw(event.kind(), event.units[0], (event.roll,), f" against {event.target}")
            case e.Checked() | e.CarreTried() | e.RecallTried() | e.LimberTried():
                yield throw(event.kind(), event.unit, (event.roll,))
            case e.LeaderHit():
                yield throw("leader", event.unit, event.rolls)


def scene(view: View[Knowledge, Event]) -> Scene:
    known = view.known
    seen: list[Seen] = [*known.units, *known.sightings]
    units = {unit.id: unit for unit in seen}
    stacked = sorted(seen, key=lambda unit: (unit.arm is Arm.LEADER, unit.arm is Arm.ARTILLERY, unit.pile, unit.name))
    due = {unit.id for unit in known.units if unit.expected and (unit.arrives or 0) <= view.place.turn}
    tracks = _tracks(view, units)
    return Scene(
        board=known.setting.map,
        sides=SIDES,
        counters=[_counter(unit) for unit in stacked if unit.at or unit.id in due],
        key=_KEY,
        arrows=tracks.arrows(),
        traces=tracks.traces(),
        objectives=[Objective(name, each.at, each.holder) for name, each in known.setting.victory.objectives.items()],
        throws=list(_throws(view, units)),
    )
