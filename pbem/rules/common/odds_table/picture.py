"""What the maps of all odds-table games show."""

from collections.abc import Iterable, Iterator, Mapping

from pbem.board.hexes import Grid, Hex
from pbem.engine.events import Event, PhaseBegan
from pbem.engine.scene import Arrow, Counter, Deed, Objective, Scene, Symbol, Throw, Trace
from pbem.engine.views import AnyView
from pbem.rules.common.odds_table.model import events as e
from pbem.rules.common.odds_table.model.ground import ground_of
from pbem.rules.common.odds_table.model.position import Knowledge
from pbem.rules.common.odds_table.model.units import Unit

KEY = "A counter shows its name, its arm, and its strength and movement."


def in_play(view: AnyView) -> list[Unit]:
    """The units on the map, and the reader's own that are due to come on."""

    def is_due(unit: Unit) -> bool:
        return unit.expected and unit.arrives <= view.place.turn and view.reader.knows_secrets_of(unit.side)

    return [unit for unit in view.known.position.units if unit.at or is_due(unit)]


def counter(unit: Unit, states: tuple[str, ...] = (), rating: str = "") -> Counter:
    """A unit as it is drawn. A leader shows `rating` in place of a strength."""
    values = rating if unit.is_leader else f"{unit.strength}-{unit.move}"
    symbol = Symbol(unit.arm)
    return Counter(
        at=unit.at or "",
        side=unit.side,
        id=unit.id,
        name=unit.name,
        symbol=symbol,
        values=values,
        states=states,
        nation=unit.nation if unit.is_leader else "",
    )


def with_movers(events: Iterable[Event]) -> Iterator[tuple[Event, str]]:
    """Each event, and the side in whose phase it came."""
    side = ""
    for event in events:
        side = event.side if isinstance(event, PhaseBegan) else side
        yield event, side


def blows(grid: Grid, side: str, origins: Iterable[Hex], targets: tuple[Hex, ...]) -> Iterator[Arrow]:
    """The arrows of an attack. A hex that touches no target holds guns, which fire at the nearest."""
    for origin in origins:
        touched = [target for target in targets if grid.distance(origin, target) == 1]
        yield from (Arrow(Deed.ATTACK, side, (origin, target)) for target in touched)
        if not touched:
            yield Arrow(Deed.FIRE, side, (origin, min(targets, key=lambda target: grid.distance(origin, target))))


def _traces(known: Knowledge, events: Iterable[Event], sides: Mapping[str, str]) -> Iterator[Trace]:
    grid = ground_of(known.position.setting).grid
    for index, (event, mover) in enumerate(with_movers(events)):
        match event:
            case e.Moved() if path := (*filter(None, [event.origin]), *event.path):
                arrow = Arrow(Deed.MOVE, sides.get(event.unit, mover), path)
                yield Trace(event=index, arrow=arrow, units=(event.unit,))
            case e.Advanced() | e.Retreated() if event.unit in sides:
                deed = Deed.MOVE if isinstance(event, e.Advanced) else Deed.RETREAT
                yield Trace(
                    event=index, arrow=Arrow(deed, sides[event.unit], (event.origin, event.to)), units=(event.unit,)
                )
            case e.Fought():
                yield from (Trace(event=index, arrow=each) for each in blows(grid, mover, event.origins, event.targets))


def combat_throw(event: e.Fought, mover: str) -> Throw:
    return Throw("combat", mover, (event.roll,), f"{event.odds} against {' '.join(event.targets)}")


def scene_of(
    known: Knowledge,
    events: Iterable[Event],
    counters: Iterable[Counter],
    throws: Iterable[Throw],
    key: str = KEY,
    traces: Iterable[Trace] = (),
    glimpsed: Mapping[str, str] | None = None,
) -> Scene:
    """The scene of a step, with the arrows of its moves, retreats and attacks.

    `traces` are the rule set's own. `glimpsed` has, by id, the sides of units that are no longer in the reader's
    position.
    """
    position = known.position
    sides = {unit.id: unit.side for unit in position.units} | dict(glimpsed or {})
    traced = [*_traces(known, events, sides), *traces]
    return Scene(
        board=position.setting.map,
        sides=position.setting.sides,
        counters=sorted(counters, key=lambda piece: piece.symbol is Symbol.LEADER),
        key=key,
        arrows=[trace.arrow for trace in traced if trace.arrow.path[1:]],
        traces=traced,
        objectives=[Objective(name, each.at, each.holder) for name, each in position.objectives.items()],
        throws=list(throws),
    )
