"""Each of The Great Redoubt's events as a passage of the report."""

from collections.abc import Callable, Iterable, Iterator

from pbem.engine.events import Event
from pbem.engine.modifiers import mixed, working
from pbem.engine.prose import Passage, counted, listing
from pbem.rules.common.drill.victory import ObjectiveTaken
from pbem.rules.great_redoubt.model import events as e
from pbem.rules.great_redoubt.model.units import Fate

_GAITS = {
    e.Gait.PLACE: "is placed at",
    e.Gait.ENTER: "enters at",
    e.Gait.REACT: "makes a reaction charge:",
    e.Gait.RETURN: "is back in the saddle at",
    e.Gait.RETIRE: "retires to",
    e.Gait.ROUT: "routs:",
    e.Gait.ADVANCE: "advances to",
    e.Gait.PURSUE: "pursues:",
    e.Gait.ESCORT: "rides to",
}
_OWN_DEEDS = (e.Gait.PLACE, e.Gait.ENTER, e.Gait.REACT, e.Gait.RETURN)
_STAND_ALONE = ("gr-captured", "march")
"""The rules whose events need not follow from the one before."""
_WHY_LOST = {
    "roster": "is destroyed",
    "retreat-path": "has no way back on the map, and is lost",
    "gr-flank-hexes": "ends in a flank entry hex, and is removed",
    "gr-captured": "is carried off by its captors",
}
_ROLLS = {
    "falls": "whether {unit} falls",
    "returns": "when {unit} returns",
    "captured": "when {unit} is eliminated",
    "pursuit": "whether {unit} pursues",
    "entry": "when the flanking force comes up",
}


class Passages:
    def __init__(self, label: Callable[[str], str], is_leader: Callable[[str], bool]) -> None:
        self.label = label
        self.is_leader = is_leader

    def all(self, units: Iterable[str]) -> str:
        return listing(map(self.label, units))

    def _blow(self, blow: e.Blow) -> Iterator[str]:
        yield from (f"{self.label(share.unit)}: {working(share.factors)}" for share in blow.shares)
        if blow.roll and blow.factors is not None:
            yield f"{mixed(blow.factors)} factors, roll {blow.roll}: {counted(blow.hits or 0, 'hit')} [hits]"

    def of(self, event: Event) -> Passage:
        match event:
            case e.Moved():
                deed = (
                    f"moves from {event.origin} by {' '.join(event.path)}"
                    if event.path
                    else f"stands at {event.origin}"
                )
                stance = f", now {event.formation}" * event.changed + f", facing {event.facing}"
                return Passage(f"{self.label(event.unit)} {deed}{stance * (not self.is_leader(event.unit))}.")
            case e.Displaced():
                text = f"{self.label(event.unit)} {_GAITS[event.gait]} {' '.join(event.path)}."
                return Passage(text, consequence=event.gait not in _OWN_DEEDS)
            case e.Destroyed():
                where = "-".join(event.hexside)
                return Passage(
                    f"{self.label(event.unit)} destroys the {event.was} at {where}; a {event.leaves} is left."
                )
            case e.Fired():
                verb = "fires" if len(event.blow.units) == 1 else "fire"
                text = f"{self.all(event.blow.units)} {verb} on {self.all(event.defenders)} at {event.target}."
                return Passage(text, list(self._blow(event.blow)))
            case e.Fought():
                s = "s" * (len(event.attack.units) == 1)
                text = f"{self.all(event.attack.units)} attack{s} {self.all(event.defence.units)} at {event.target}"
                return Passage(
                    f"{text}, and {f'win{s}' if event.won else f'fail{s}'}.",
                    [*self._blow(event.attack), *self._blow(event.defence)],
                )
            case e.Tested():
                return self._tested(event)
            case e.Flanked():
                return Passage(
                    f"The French announce a {event.plan} flank attack"
                    + f": {self.all(event.units)}" * bool(event.units)
                    + "."
                )
            case e.FlankReady():
                return Passage(f"The flanking force has come up, and may enter at {listing(event.hexes, 'or')}.")
            case e.WingFormed():
                others = [unit for unit in event.units if unit != event.unit] or event.units
                return Passage(f"{self.label(event.unit)} commands {self.all(others)} [{event.rule}].")
            case ObjectiveTaken():
                return Passage(event.sentence)
            case _:
                return Passage(self._consequence(event), consequence=event.rule not in _STAND_ALONE)

    def _tested(self, event: e.Tested) -> Passage:
        what = "to obey" if isinstance(event, e.Obeyed) else "to rally" if event.rule == "rally" else "for morale"
        needs = f", needing {event.needs} or less" * (event.needs is not None)
        text = (
            f"{self.label(event.unit)} rolls {event.roll} {what}{needs}, and {'passes' if event.passed else 'fails'}."
        )
        return Passage(text, consequence=event.rule == "morale-check")

    def _consequence(self, event: Event) -> str:
        match event:
            case e.Hit():
                left = f"; its morale is {event.morale}" * bool(event.morale)
                return f"{self.label(event.unit)} takes {counted(event.hits, 'hit')}{left}."
            case e.MarchEnded():
                return f"{self.label(event.unit)} ends its march: {event.why}."
            case e.Rallied():
                return f"{self.label(event.unit)} rallies."
            case e.Captured():
                return f"{self.label(event.unit)} is {'retaken' if event.retaken else 'captured'} [{event.rule}]."
            case e.Removed():
                fate = "falls" if event.fate is Fate.FALLEN else _WHY_LOST[event.rule]
                return f"{self.label(event.unit)} {fate} [{event.rule}]."
            case e.SecretRoll():
                question = _ROLLS[event.purpose].format(unit=self.label(event.unit) if event.unit else "")
                answer = f": turn {event.turn}" if event.turn else ": never" * (event.purpose == "returns")
                return f"The umpire rolls {event.roll} for {question}{answer} [{event.rule}]."
        raise AssertionError(f"no wording for {event.kind()}")
