"""Each of La Bataille's events as a passage of the report."""

from collections.abc import Callable, Iterable

from pbem.engine.events import Event
from pbem.engine.modifiers import mixed, working
from pbem.engine.prose import Passage, counted, listing
from pbem.rules.common.drill.victory import ObjectiveTaken
from pbem.rules.la_bataille.model import events as e
from pbem.rules.la_bataille.model.units import Cohesion, Fate, Formation
from pbem.rules.la_bataille.wording.phrases import posture, signed
from pbem.rules.la_bataille.wording.receipts import MARCH_ENDS

_GAITS = {
    e.Gait.ROUT: "runs",
    e.Gait.FALL_BACK: "falls back",
    e.Gait.RETIRE: "retires before the melee:",
    e.Gait.BOUNCE: "bounces off the carre:",
    e.Gait.REPULSED: "has not broken the carre, and retreats to",
    e.Gait.ADVANCE: "advances to",
    e.Gait.PURSUE: "pursues",
    e.Gait.MAKE_ROOM: "has no room there, and moves on:",
    e.Gait.ESCORT: "goes with the troops to",
    e.Gait.ESCAPE: "escapes to",
    e.Gait.RETURN: "returns to duty at",
}
_CHECKS = {
    e.Check.FIRE: "morale check under fire",
    e.Check.PRE_MELEE: "pre-melee check",
    e.Check.MELEE: "morale check in the melee",
    e.Check.STAND: "check to stand the charge",
    e.Check.PASSED_THROUGH: "morale check, as friends retreat through it",
    e.Check.RECOVERY: "recovery check",
    e.Check.REACTION: "check to counter-charge",
    e.Check.OPPORTUNITY: "check for an opportunity charge",
}
_FATES = {Fate.DESTROYED: "is destroyed", Fate.SURRENDERED: "surrenders", Fate.FLED: "leaves the map, and is lost"}
_RESULTS = {
    "-": "no effect",
    "AD": "the attacker is thrown back",
    "AR": "the attacker routs",
    "DD": "the defender is thrown back",
    "DR": "the defender routs",
    "DS": "the defender surrenders",
}
_CARRE = {"carre": "forms carre", "disorder": "fails to form carre", "rout": "breaks while forming carre"}


class Passages:
    def __init__(self, label: Callable[[str], str], is_leader: Callable[[str], bool]) -> None:
        self.label = label
        self.is_leader = is_leader

    def all(self, units: Iterable[str]) -> str:
        return listing(map(self.label, units))

    def of(self, event: Event) -> Passage:
        match event:
            case e.Moved():
                return self._moved(event)
            case e.Charged():
                return Passage(f"{self.label(event.unit)} charges {self.all(event.defenders)} at {event.target}.")
            case e.Fired():
                return self._fired(event)
            case e.Assaulted():
                verb = "attacks" if len(event.units) == 1 else "attack"
                return Passage(f"{self.all(event.units)} {verb} {self.all(event.defenders)} at {event.target}.")
            case e.Fought():
                return self._fought(event)
            case e.Checked():
                text = f"{'passes' if event.passed else 'fails'} its {_CHECKS[event.why]}"
                return self._test(event, text, f"above {event.needs}", event.why is not e.Check.RECOVERY)
            case e.CarreTried():
                text = f"sees the charge at {counted(event.distance, 'hex', 'hexes')} and {_CARRE[event.result]}"
                return self._test(event, text, f"{event.needs} or less")
            case e.RecallTried():
                return self._test(
                    event, "is recalled" if event.recalled else "cannot be recalled", f"{event.needs} or more"
                )
            case e.LeaderHit():
                fate = f"out for {counted(event.hours, 'hour')}" if event.hours else event.result
                dice = f"rolls {' '.join(map(str, event.rolls))} [{event.rule}]"
                return Passage(f"{self.label(event.unit)} is hit: {fate}.", [dice], consequence=True)
            case e.ReadinessChanged():
                return Passage(f"{self.label(event.unit)} is now {event.readiness}.")
            case e.Due():
                return Passage(f"Due this turn: {self.all(event.units)}.")
            case e.LevelChanged():
                lost = counted(event.lost, "unit")
                return Passage(f"{event.formation}, with {lost} lost or routed, is at morale level {event.level}.")
            case ObjectiveTaken():
                return Passage(event.sentence)
            case _:
                return Passage(self._consequence(event), consequence=True)

    def _consequence(self, event: Event) -> str:
        match event:
            case e.Displaced() if not event.path:
                staying = "rides down the stragglers" if event.gait is e.Gait.PURSUE else "stays by its depot"
                return f"{self.label(event.unit)} {staying} [{event.rule}]."
            case e.Displaced():
                return f"{self.label(event.unit)} {_GAITS[event.gait]} {' '.join(event.path)} [{event.rule}]."
            case e.MarchEnded():
                return f"{self.label(event.unit)} ends its march: {MARCH_ENDS[event.why]}."
            case e.Lost():
                why = {"fall-back": " in the retreat", "recall": " to the pursuit"}.get(event.rule, "")
                left = f"; {event.left} left" if event.left else ""
                return f"{self.label(event.unit)} loses {event.lost} inc{why}{left}."
            case e.OrderChanged():
                rallied = "rallies, in disorder" if event.was is Cohesion.ROUTED else "is disordered"
                change = {Cohesion.GOOD: "regains order", Cohesion.ROUTED: "routs"}.get(event.order, rallied)
                return f"{self.label(event.unit)} {change}."
            case e.CarreBroken():
                return f"The carre at {event.at} is broken."
            case e.Countered():
                return f"{self.label(event.unit)} counter-charges, so the charge is not doubled."
            case e.Removed():
                return f"{self.label(event.unit)} {_FATES.get(event.fate, f'is {event.fate}')} [{event.rule}]."
        raise AssertionError(f"no wording for {event.kind()}")

    def _moved(self, event: e.Moved) -> Passage:
        path = " ".join(event.path)
        stance = [f"now {posture(event.formation)}"] * event.changed
        stance += [f"facing {event.facing}"] * (event.formation is not Formation.CARRE)
        if not event.origin:
            deed = f"comes on by {path}"
        elif path:
            deed = f"{'rides' if event.charging else 'moves'} from {event.origin} by {path}"
        else:
            deed = f"{'changes formation' if event.changed else 'turns'} at {event.origin}"
        text = ", ".join([f"{self.label(event.unit)} {deed}", *([] if self.is_leader(event.unit) else stance)])
        cost = "" if event.cost is None else f" ({mixed(event.cost)} MP)"
        return Passage(f"{text}{cost}.", consequence=bool(event.charging))

    def _shares(self, shares: Iterable[e.Share]) -> list[str]:
        return [f"{self.label(share.unit)}: {working(share.factors)}" for share in shares]

    def _fired(self, event: e.Fired) -> Passage:
        verb = "fires" if len(event.units) == 1 else "fire"
        when = " as it moves" if event.occasion is e.Occasion.OPPORTUNITY else ""
        effect = f"{event.loss} inc" if event.loss else "no loss"
        odds = f"{mixed(event.attack)} against {event.defence} ({event.cover}, {event.terrain}): {event.odds}"
        roll = f"roll {event.roll}" + f", {signed(event.modifiers)} = {event.modified}" * bool(event.modifiers)
        halved = f"{event.charted} inc, halved for unlimbered guns: " * (event.charted != event.loss)
        return Passage(
            f"{self.all(event.units)} {verb} on {self.all(event.defenders)} at {event.target}{when}.",
            [
                *self._shares(event.shares),
                odds + ", with a column for guns adjacent" * event.shifted,
                f"{roll}: {halved}{effect} [{event.rule}]",
            ],
        )

    def _fought(self, event: e.Fought) -> Passage:
        outcome = _RESULTS.get(event.result, "neither side gives way")
        odds = f"{mixed(event.attack)} against {mixed(event.defence)}: {event.odds}"
        roll = f"roll {event.roll}: {'blank' if event.result == '-' else event.result} [{event.rule}]"
        return Passage(
            f"Melee at {event.target}: {outcome}.", [*self._shares(event.shares), odds, roll], consequence=True
        )

    def _test(
        self, event: e.Checked | e.CarreTried | e.RecallTried, text: str, needs: str, follows: bool = True
    ) -> Passage:
        roll = f"roll {event.roll}" + f", {signed(event.modifiers)}" * bool(event.modifiers)
        roll += f" = {event.modified}" * bool(event.modifiers and event.modified is not None)
        roll += "; its morale is hidden" if event.needs is None else f"; needs {needs}"
        return Passage(f"{self.label(event.unit)} {text}.", [f"{roll} [{event.rule}]"], consequence=follows)
