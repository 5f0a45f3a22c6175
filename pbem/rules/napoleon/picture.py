"""A campaign as the map shows it. Enemy blocks come only as counts and faces, which have no ids (fog)."""

from collections.abc import Iterator

from pbem.engine.events import Event
from pbem.engine.prose import counted
from pbem.engine.scene import Arrow, BattleBoard, Counter, Deed, Objective, Rank, Scene, Symbol, Throw, TownBoard, Trace
from pbem.engine.views import View
from pbem.rules.napoleon.model import events as e
from pbem.rules.napoleon.model.blocks import ALLIED, COLUMNS, FRENCH, SIDES, Army, Face, Post, Town, opponent
from pbem.rules.napoleon.model.knowledge import Force, Knowledge
from pbem.rules.napoleon.model.position import Battle

_KEY = (
    "The figure over a town counts an army's blocks. A block shows its name, arm and strength. On a battle board, "
    "blocks that have engaged stand in their enemy's column. Flags mark the Allies' supply towns."
)
FAR_RESERVE, FAR_LINE, NEAR_LINE, NEAR_RESERVE = range(4)
"""The ranks of a battle board, from the top."""
Lot = e.Moved | e.Reinforced | e.Retreated | e.Placed
Posted = tuple[Counter, str, bool]
"""A counter, its post in a battle, and whether it has gone forward."""


def _face_up(town: Town, name: str, face: Face, unit: str = "") -> Posted:
    counter = Counter(
        at=town,
        side=face.army.side,
        id=unit,
        name=name,
        symbol=Symbol[face.arm.name],
        values=str(face.strength),
        states=("square",) if face.square else (),
        nation=face.army.value,
    )
    return counter, face.post or "", face.forward


def _face_down(force: Force) -> Posted:
    side, nation, name = force.army.side, force.army.value, counted(force.count, "block")
    counter = Counter(at=force.town, side=side, name=name, symbol=Symbol.UNKNOWN, nation=nation, count=force.count)
    return counter, force.where, False


def _blocks(known: Knowledge) -> list[Posted]:
    return [
        *(_face_up(block.at or "", block.name, block.face, block.id) for block in known.blocks if not block.fate),
        *(_face_up(shown.town, shown.face.army.title(), shown.face) for shown in known.shown),
        *(_face_down(force) for force in known.forces if force.town),
    ]


def _board(battle: Battle, blocks: list[Posted], near: str) -> BattleBoard:
    """The board of one battle, with the `near` side at the bottom."""
    here = [each for each in blocks if each[0].at == battle.town]

    def reserve(side: str) -> Rank:
        label = f"{side.title()} reserve" if side in battle.deployed else f"{side.title()}, to deploy"
        return Rank(label, [[counter for counter, post, _ in here if counter.side == side and post not in COLUMNS]])

    def cell(side: str, column: Post) -> list[Counter]:
        found = [counter for counter, post, forward in here if post == column and (counter.side == side) != forward]
        return sorted(found, key=lambda counter: counter.side == near)

    def line(side: str) -> Rank:
        return Rank(f"{side.title()} line", [cell(side, column) for column in COLUMNS])

    far, joined = opponent(near), len(battle.deployed) == len(SIDES)
    title = f"The battle of {battle.town}: the {battle.attacker.title()} side attacks"
    ranks = [reserve(far), line(far), line(near), reserve(near)]
    return BattleBoard(battle.town, f"{title}, round {battle.round}" if joined else title, COLUMNS, ranks)


def _traces(events: list[Event]) -> Iterator[Trace]:
    def went(index: int, lot: Lot, deed: Deed, *path: Town) -> Trace:
        arrow = Arrow(deed, lot.side, path)
        return Trace(event=index, arrow=arrow, units=lot.units, nation=lot.army.value, count=lot.count)

    for index, event in enumerate(events):
        match event:
            case e.Moved() | e.Reinforced() if event.origin != event.town:
                yield went(index, event, Deed.MOVE, event.origin, event.town)
            case e.Retreated():
                yield went(index, event, Deed.RETREAT, event.town, event.to)
            case e.Placed():
                yield went(index, event, Deed.MOVE, event.town)
            case e.Attacked():
                for origin in event.approaches:
                    yield Trace(event=index, arrow=Arrow(Deed.ATTACK, event.side, (origin, event.town)))
            case e.Fired() | e.Manoeuvred() | e.Deployed() | e.Routed() | e.Won() | e.Eliminated():
                yield Trace(event=index, arrow=Arrow(Deed.ATTACK, event.side, (event.town,)))


def _throws(events: list[Event]) -> Iterator[Throw]:
    for event in events:
        match event:
            case e.Fired():
                faces = tuple(shot.roll for shot in event.shots)
                yield Throw("fire", event.side, faces, f"{event.face.arm} at {event.town}")
            case e.ForcedMarch():
                yield Throw("march", event.side, (event.roll,), "a forced march")


def scene(view: View[Knowledge, Event]) -> Scene:
    known, blocks = view.known, _blocks(view.known)
    french = {counter.at for counter, _, _ in blocks if counter.side == Army.FRENCH.side}
    traces = list(_traces(view.events))
    return Scene(
        board=TownBoard(known.setting.towns, known.setting.roads),
        sides=SIDES,
        counters=[counter for counter, _, _ in blocks],
        key=_KEY,
        arrows=[trace.arrow for trace in traces if trace.arrow.path[1:]],
        traces=traces,
        objectives=[Objective("", town, FRENCH if town in french else ALLIED) for town in known.setting.supply],
        battles=[_board(battle, blocks, view.reader.side or SIDES[0]) for battle in known.battles],
        throws=list(_throws(view.events)),
    )
