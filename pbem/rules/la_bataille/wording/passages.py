"""Each of La Bataille's events as a passage of the report."""

from collections.abc import Iterable

from pbem.engine.events import UnitEvent
from pbem.engine.modifiers import mixed, working
from pbem.engine.narrator import Passages
from pbem.engine.prose import Passage, agreeing, counted
from pbem.rules.common.drill import narrator as drill
from pbem.rules.common.drill.encirclement import encirclement
from pbem.rules.common.drill.narrator import DrillNarrator
from pbem.rules.la_bataille.model import events as e
from pbem.rules.la_bataille.model.units import Cohesion, Fate, Formation
from pbem.rules.la_bataille.wording.phrases import fire_column, posture, signed
from pbem.rules.la_bataille.wording.receipts import MARCH_ENDS

PASSAGES = Passages(drill.PASSAGES)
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
_RETREATS = ("rout", "fall-back", "lb-30d", "lb-11d-infantry")
"""The rules by which a unit must retreat, or else surrender."""
_RESULTS = {
    "-": "no effect",
    "AD": "the attacker is thrown back",
    "AR": "the attacker routs",
    "DD": "the defender is thrown back",
    "DR": "the defender routs",
    "DS": "the defender surrenders",
}
_CARRE = {"carre": "forms carre", "disorder": "fails to form carre", "rout": "breaks while forming carre"}


def _consequence(narrator: DrillNarrator, event: UnitEvent, text: str) -> Passage:
    """A passage on one unit that follows from the one before."""
    return Passage(f"{narrator.unit_label(event.unit)} {text}.", consequence=True)


def _shares(narrator: DrillNarrator, shares: Iterable[e.Share]) -> list[str]:
    return [f"{narrator.unit_label(share.unit)}: {working(share.factors)}" for share in shares]


def _roll(event: e.Checked | e.CarreTried | e.RecallTried, needs: str) -> str:
    """The roll of a test, with its modifiers and what it needed, as far as the reader may know them."""
    text = f"roll {event.roll}"
    if event.modifiers:
        text += f", {signed(event.modifiers)}"
    if event.modifiers and event.modified is not None:
        text += f" = {event.modified}"
    text += "; its morale is hidden" if event.needs is None else f"; needs {needs}"
    return f"{text} [{event.rule}]"


# Movement


@PASSAGES.of(e.Due)
def _due(narrator: DrillNarrator, event: e.Due) -> Passage:
    return Passage(f"Due this turn: {narrator.unit_labels(event.units)}.")


@PASSAGES.of(e.Moved)
def _moved(narrator: DrillNarrator, event: e.Moved) -> Passage:
    path = " ".join(event.path)
    if not event.origin:
        deed = f"comes on by {path}"
    elif path:
        deed = f"{'rides' if event.charging else 'moves'} from {event.origin} by {path}"
    else:
        deed = f"{'changes formation' if event.changed else 'turns'} at {event.origin}"
    if not narrator.is_leader(event.unit):
        if event.changed:
            deed += f", now {posture(event.formation)}"
        if event.formation is not Formation.CARRE:
            deed += f", facing {event.facing}"
    cost = "" if event.cost is None else f" ({mixed(event.cost)} MP)"
    return Passage(f"{narrator.unit_label(event.unit)} {deed}{cost}.", consequence=bool(event.charging))


@PASSAGES.of(e.Displaced)
def _displaced(narrator: DrillNarrator, event: e.Displaced) -> Passage:
    if event.path:
        deed = f"{_GAITS[event.gait]} {' '.join(event.path)}"
    else:
        deed = "rides down the stragglers" if event.gait is e.Gait.PURSUE else "stays by its depot"
    return _consequence(narrator, event, f"{deed} [{event.rule}]")


@PASSAGES.of(e.MarchEnded)
def _march_ended(narrator: DrillNarrator, event: e.MarchEnded) -> Passage:
    return _consequence(narrator, event, f"ends its march: {MARCH_ENDS[event.why]}")


# Fire and melee


@PASSAGES.of(e.Fired)
def _fired(narrator: DrillNarrator, event: e.Fired) -> Passage:
    firers, targets = narrator.unit_labels(event.units), narrator.unit_labels(event.defenders)
    when = " as it moves" if event.occasion is e.Occasion.OPPORTUNITY else ""
    strengths = f"{mixed(event.attack)} against {event.defence} ({event.cover}, {event.terrain})"
    modifiers = f", {signed(event.modifiers)} = {event.modified}" if event.modifiers else ""
    effect = f"{event.loss} inc" if event.loss else "no loss"
    if event.charted != event.loss:
        effect = f"{event.charted} inc, halved for unlimbered guns: {effect}"
    details = [
        *_shares(narrator, event.shares),
        f"{strengths}: {fire_column(event.odds, event.shifted)}",
        f"roll {event.roll}{modifiers}: {effect} [{event.rule}]",
    ]
    return Passage(f"{firers} {agreeing('fire', len(event.units))} on {targets} at {event.target}{when}.", details)


@PASSAGES.of(e.Assaulted)
def _assaulted(narrator: DrillNarrator, event: e.Assaulted) -> Passage:
    attackers, defenders = narrator.unit_labels(event.units), narrator.unit_labels(event.defenders)
    return Passage(f"{attackers} {agreeing('attack', len(event.units))} {defenders} at {event.target}.")


@PASSAGES.of(e.Fought)
def _fought(narrator: DrillNarrator, event: e.Fought) -> Passage:
    outcome = _RESULTS.get(event.result, "neither side gives way")
    odds = f"{mixed(event.attack)} against {mixed(event.defence)}: {event.odds}"
    roll = f"roll {event.roll}: {'blank' if event.result == '-' else event.result} [{event.rule}]"
    details = [*_shares(narrator, event.shares), odds, roll]
    return Passage(f"Melee at {event.target}: {outcome}.", details, consequence=True)


@PASSAGES.of(e.Lost)
def _lost(narrator: DrillNarrator, event: e.Lost) -> Passage:
    why = {"fall-back": " in the retreat", "recall": " to the pursuit"}.get(event.rule, "")
    left = f"; {event.left} left" if event.left else ""
    return _consequence(narrator, event, f"loses {event.lost} inc{why}{left}")


@PASSAGES.of(e.Removed)
def _removed(narrator: DrillNarrator, event: e.Removed) -> Passage:
    fate = _FATES.get(event.fate, f"is {event.fate}")
    if event.shut_in:
        fate += f", being {encirclement(event.shut_in, narrator.unit_labels)}"
    elif event.fate is Fate.SURRENDERED and event.rule in _RETREATS:
        fate += ", having no path that never goes nearer the nearest enemy"
    return _consequence(narrator, event, f"{fate} [{event.rule}]")


@PASSAGES.of(e.LeaderHit)
def _leader_hit(narrator: DrillNarrator, event: e.LeaderHit) -> Passage:
    fate = f"out for {counted(event.hours, 'hour')}" if event.hours else event.result
    dice = f"rolls {' '.join(map(str, event.rolls))} [{event.rule}]"
    return Passage(f"{narrator.unit_label(event.unit)} is hit: {fate}.", [dice], consequence=True)


# Charges


@PASSAGES.of(e.Charged)
def _charged(narrator: DrillNarrator, event: e.Charged) -> Passage:
    return Passage(
        f"{narrator.unit_label(event.unit)} charges {narrator.unit_labels(event.defenders)} at {event.target}."
    )


@PASSAGES.of(e.CarreTried)
def _carre_tried(narrator: DrillNarrator, event: e.CarreTried) -> Passage:
    text = f"sees the charge at {counted(event.distance, 'hex', 'hexes')} and {_CARRE[event.result]}"
    roll = _roll(event, f"{event.needs} or less")
    return Passage(f"{narrator.unit_label(event.unit)} {text}.", [roll], consequence=True)


@PASSAGES.of(e.CarreBroken)
def _carre_broken(narrator: DrillNarrator, event: e.CarreBroken) -> Passage:
    return Passage(f"The carre at {event.at} is broken.", consequence=True)


@PASSAGES.of(e.Countered)
def _countered(narrator: DrillNarrator, event: e.Countered) -> Passage:
    return _consequence(narrator, event, "counter-charges, so the charge is not doubled")


@PASSAGES.of(e.RecallTried)
def _recall_tried(narrator: DrillNarrator, event: e.RecallTried) -> Passage:
    text = "is recalled" if event.recalled else "cannot be recalled"
    roll = _roll(event, f"{event.needs} or more")
    return Passage(f"{narrator.unit_label(event.unit)} {text}.", [roll], consequence=True)


@PASSAGES.of(e.ReadinessChanged)
def _readiness_changed(narrator: DrillNarrator, event: e.ReadinessChanged) -> Passage:
    return Passage(f"{narrator.unit_label(event.unit)} is now {event.readiness}.")


# Morale


@PASSAGES.of(e.Checked)
def _checked(narrator: DrillNarrator, event: e.Checked) -> Passage:
    text = f"{narrator.unit_label(event.unit)} {'passes' if event.passed else 'fails'} its {_CHECKS[event.why]}."
    return Passage(text, [_roll(event, f"above {event.needs}")], consequence=event.why is not e.Check.RECOVERY)


@PASSAGES.of(e.OrderChanged)
def _order_changed(narrator: DrillNarrator, event: e.OrderChanged) -> Passage:
    disordered = "rallies, in disorder" if event.was is Cohesion.ROUTED else "is disordered"
    change = {Cohesion.GOOD: "regains order", Cohesion.ROUTED: "routs"}.get(event.order, disordered)
    return _consequence(narrator, event, change)


@PASSAGES.of(e.LevelChanged)
def _level_changed(narrator: DrillNarrator, event: e.LevelChanged) -> Passage:
    lost = counted(event.lost, "unit")
    return Passage(f"{event.formation}, with {lost} lost or routed, is at morale level {event.level}.")
