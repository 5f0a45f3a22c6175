"""The Great Redoubt as the map shows it."""

from collections.abc import Iterator, Mapping
from itertools import islice

from msgspec.structs import replace

from pbem.engine.events import Event
from pbem.engine.scene import Counter, Deed, Objective, Scene, Symbol, Throw
from pbem.engine.views import View
from pbem.rules.common.hex.counters import Arm
from pbem.rules.common.hex.tracks import Tracks
from pbem.rules.great_redoubt.model import events as e
from pbem.rules.great_redoubt.model.knowledge import Knowledge, Sighting
from pbem.rules.great_redoubt.model.units import ALL_ROUND, FRENCH, SIDES, Formation, State, Unit

_KEY = (
    "A counter shows its name; arm, formation and facing (a clock hour); and, if you command it, fire (for guns, at "
    "the shortest range), melee and morale. A leader shows his bonus. Formations: line, column, square, all-around, "
    "limbered, unlimbered."
)
_LABELS = {
    Formation.COLUMN: "col",
    Formation.SQUARE: "sq",
    Formation.ALL_AROUND: "all",
    Formation.LIMBERED: "limb",
    Formation.UNLIMBERED: "unlim",
}
_UMPIRES_ROLLS = {"falls": ("leader", 2), "returns": ("leader", 1), "entry": ("entry", 2)}
"""The purpose and number of the dice behind a question, unless it is one die of that name."""
Seen = Unit | Sighting


def _label(formation: Formation) -> str:
    return _LABELS.get(formation, formation.value)


def _values(unit: Seen) -> str:
    if isinstance(unit, Sighting):
        return f"lost {unit.losses}" if unit.losses else ""
    fire = unit.fire if isinstance(unit.fire, int) else unit.fire[0]
    return f"+{unit.bonus}" if unit.is_leader else f"{fire}-{unit.melee}-{unit.morale}"


def _counter(unit: Seen) -> Counter:
    symbol = Symbol(unit.arm)
    plain = Counter(at=unit.at or "", side=unit.side, id=unit.id, name=unit.name, symbol=symbol, values=_values(unit))
    if unit.arm is Arm.LEADER:
        return replace(plain, nation=unit.nation or unit.side)
    states = [] if unit.order is State.GOOD else [unit.order.value]
    if unit.reaction:
        states.append("set for reaction")
    return replace(
        plain,
        formation=_label(unit.formation),
        facing=unit.facing if unit.at and unit.formation not in ALL_ROUND else None,
        states=tuple(states),
    )


def _tracks(events: list[Event], units: Mapping[str, Seen]) -> Tracks:
    tracks = Tracks({unit.id: (unit.side, unit.at) for unit in units.values()})
    for event in tracks.following(events):
        match event:
            case e.Moved():
                tracks.went(event.unit, Deed.MOVE, (event.origin, *event.path), _label(event.formation), event.facing)
            case e.Displaced(gait=e.Gait.PLACED):  # setting up has no arrow
                tracks.went(event.unit, Deed.MOVE, event.path[-1:])
            case e.Displaced(gait=e.Gait.ESCORT):
                tracks.went_along(event.unit, event.origin, event.path[-1])
            case e.Displaced():
                deed = Deed.RETREAT if event.gait in (e.Gait.RETIRE, e.Gait.ROUT) else Deed.MOVE
                tracks.went(event.unit, deed, (*filter(None, [event.origin]), *event.path))
            case e.Fired():
                tracks.struck(event.blow.units, Deed.FIRE, event.target)
            case e.Fought():
                tracks.struck(event.attack.units, Deed.ATTACK, event.target)
    return tracks


def _rolls(events: list[Event]) -> Iterator[tuple[str, int, int | None, str]]:
    """Each roll's purpose, its number of dice, their total if the reader saw it, and the unit that it was for."""
    for event in events:
        match event:
            case e.Fired():
                yield "fire", 1, event.blow.roll, event.blow.units[0]
            case e.Fought():
                yield from (("melee", 1, b.roll, b.units[0]) for b in (event.attack, event.defence) if b.units)
            case e.Checked() | e.Obeyed():
                yield event.kind(), 2, event.roll, event.unit
            case e.SecretRoll():
                yield *_UMPIRES_ROLLS.get(event.purpose, (event.purpose, 1)), event.roll, event.unit


def _throws(view: View[Knowledge, Event], units: Mapping[str, Seen]) -> Iterator[Throw]:
    """The dice of a step. Events give only the total of two; their faces come from the record, once that is open."""
    record = {purpose: iter(faces) for purpose, faces in view.seal.dice.rolls.items()}
    for purpose, dice, total, unit in _rolls(view.events):
        if total is not None:
            faces = tuple(islice(record.get(purpose, ()), dice))
            side, name = (units[unit].side, units[unit].name) if unit else (FRENCH, "the flank march")
            if dice == 1 or sum(faces) == total:
                yield Throw(purpose, side, (total,) if dice == 1 else faces, name)
            else:
                yield Throw(purpose, side, (), f"{total} on two dice: {name}")


def scene(view: View[Knowledge, Event]) -> Scene:
    known, turn = view.known, view.place.turn
    seen: list[Seen] = [*known.units, *known.sightings]
    units = {unit.id: unit for unit in seen}
    due = [unit for unit in known.units if unit.expected and (unit.arrives or 0) <= turn]
    shown = [*sorted((unit for unit in seen if unit.at), key=lambda unit: (unit.arm is Arm.LEADER, unit.name)), *due]
    objectives = known.setting.victory.objectives
    tracks = _tracks(view.events, units)
    return Scene(
        board=known.setting.map,
        sides=SIDES,
        counters=[*map(_counter, shown)],
        key=_KEY,
        arrows=tracks.arrows(),
        traces=tracks.traces(),
        objectives=[Objective(name, objective.at, objective.holder) for name, objective in objectives.items()],
        throws=list(_throws(view, units)),
    )
