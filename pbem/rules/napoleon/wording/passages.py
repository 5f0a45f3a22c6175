"""Each of Napoleon's events as a passage of the report."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from pbem.engine.events import Event
from pbem.engine.prose import Passage, counted, listing
from pbem.rules.napoleon.model import events as e
from pbem.rules.napoleon.model.blocks import COLUMNS, SIDES, Arm, Army, Block, Face, Post

ARMS = {Arm.INFANTRY: "inf", Arm.CAVALRY: "cav", Arm.ARTILLERY: "guns", Arm.HORSE_ARTILLERY: "horse guns"}
_WHY_LOST = {
    "forced-march": "on the forced march from",
    "nap-retreat-5": "for want of a retreat from",
    "nap-supply": "for want of supply, at",
    "rout-attrition": "in getting away from",
}
_WHY_ROUTED = {"lull": "it has not pressed its attack", "stalemate": "its attack has run out of time"}


def brief(block: Block | Face) -> str:
    return f"{ARMS[block.arm]} {block.strength}" + " square" * block.square


class Passages:
    def __init__(self, name_of: Callable[[str], str]) -> None:
        self.name_of = name_of

    def _lot(self, army: Army, count: int, units: Iterable[str]) -> str:
        return listing(map(self.name_of, units)) or counted(count, f"{army.title()} block")

    def _one(self, face: Face, units: Iterable[str]) -> str:
        name = listing(map(self.name_of, filter(None, units)))
        return f"{name} ({brief(face)})" if name else f"{face.army.title()} {brief(face)}"

    def of(self, event: Event) -> Passage:
        match event:
            case e.Placed() | e.Moved() | e.Reinforced() | e.Retreated() | e.Eliminated():
                return Passage(
                    self._counted(event), consequence=not isinstance(event, e.Placed | e.Moved | e.Reinforced)
                )
            case e.ForcedMarch():
                effect = "loses a step" if event.lost else "keeps up"
                return Passage(f"{self.name_of(event.units[0])} force-marches, rolls {event.roll} and {effect}.")
            case e.Worn():
                text = f"{self.name_of(event.units[0])} loses {counted(event.steps, 'step')}; {event.left} left"
                return Passage(f"{text} [{event.rule}].", consequence=True)
            case e.Attacked():
                deed, origins = "overruns" if event.overrun else "attacks", listing(event.approaches)
                odds = f"{event.attackers} against {counted(event.defenders, 'block')}"
                return Passage(
                    f"The {event.side.title()} side {deed} {event.town} from {origins}, {odds} [{event.rule}]."
                )
            case e.Deployed():
                counts = ", ".join(f"{post} {event.counts[post]}" for post in Post)
                return Passage(f"{event.town}: the {event.side.title()} side deploys: {counts}.")
            case e.Revealed():
                return Passage(f"{event.town}: the columns are shown.", list(_columns(event.faces)))
            case e.Planned():
                return Passage(f"{event.town}: your battle plan deploys for you [{event.rule}].")
            case e.Manoeuvred():
                who = self._one(replace(event.face, square=False), event.units)
                return Passage(f"{event.town}: {who} {_deed(event)}.")
            case e.Fired():
                return self._fired(event)
            case e.Routed():
                why = f"its {event.column} column is empty" if event.column else _WHY_ROUTED[event.rule]
                return Passage(f"{event.town}: the {event.side.title()} side routs, for {why} [{event.rule}].")
            case e.Won():
                return Passage(f"The {event.side.title()} side holds {event.town}.", consequence=True)
            case e.CutOff():
                return Passage(f"The French hold {event.town}, which costs the {event.army.title()} army a block.")
            case e.Beaten():
                return Passage(
                    f"The {event.army.title()} army has lost {event.lost} of {event.of} blocks, and is beaten."
                )
        raise AssertionError(f"no wording for {event.kind()}")

    def _counted(self, event: e.Placed | e.Moved | e.Reinforced | e.Retreated | e.Eliminated) -> str:
        who, s = self._lot(event.army, event.count, event.units), "s" * (event.count == 1)
        match event:
            case e.Placed():
                return f"{event.town}: {who}."
            case e.Moved():
                return f"{who} move{s} from {event.origin} to {event.town}."
            case e.Reinforced():
                return f"{event.town}: {who} come{s} up from {event.origin}."
            case e.Retreated():
                return f"{who} retreat{s} from {event.town} to {event.to}."
            case _:
                return (
                    f"{who} {'is' if s else 'are'} lost {_WHY_LOST.get(event.rule, 'at')} {event.town} [{event.rule}]."
                )

    def _fired(self, event: e.Fired) -> Passage:
        rolls = " ".join(str(shot.roll) for shot in event.shots)
        needs = listing(dict.fromkeys(f"{s.needs}{' on a square' * s.target.square}" for s in event.shots), "or")
        way = event.way.replace("_first", ", first fire").replace("_", " ")
        hits = [f"hits {self._one(shot.target, [shot.unit])}" for shot in event.shots if shot.hit]
        text = f"{event.town}, {event.face.post}: {self._one(event.face, event.units)} rolls {rolls}, needing {needs}"
        return Passage(text + f" ({way})" * (way not in list(Arm)) + ".", hits)


def _deed(event: e.Manoeuvred) -> str:
    if event.deed == "withdraw":
        return f"withdraws from the {event.column} to the reserve" if event.face.post is Post.RESERVE else "disengages"
    words = {"square": "forms square in the", "engage": "engages the enemy's", "deploy": "comes up to the"}
    return f"{words[event.deed]} {event.column}"


def _columns(faces: Iterable[Face]) -> Iterable[str]:
    for side in SIDES:
        for column in COLUMNS:
            there = (brief(face) for face in faces if face.army.side == side and face.post is column)
            yield f"{side.title()} {column}: {', '.join(there)}"
