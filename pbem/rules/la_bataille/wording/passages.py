"""Each of La Bataille's events as a passage of the report."""

from collections.abc import Iterable

from pbem.engine.events import Event, UnitEvent
from pbem.engine.modifiers import mixed, working
from pbem.engine.narrator import Passages
from pbem.engine.prose import Passage, agreeing, counted
from pbem.rules.common.drill import narrator as drill
from pbem.rules.common.drill.encirclement import encirclement
from pbem.rules.common.drill.narrator import DrillNarrator
from pbem.rules.la_bataille.model import events as e
from pbem.rules.la_bataille.model.units import Cohesion, Fate, Formation
from pbem.rules.la_bataille.wording.phrases import fire_column, fire_defence, posture, signed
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
    e.Gait.MAKE_ROOM: "has no room at {origin}, and moves on:",
    e.Gait.ESCORT: "goes with the troops to",
    e.Gait.ESCAPE: "is alone with the enemy at {origin}, and escapes to",
    e.Gait.RETURN: "returns to duty at",
    e.Gait.SHELTER: "runs from the charge into cover:",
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
    e.Check.LEADER_DOWN: "morale check, as its leader falls",
    e.Check.FORCED_MARCH: "check for a forced march",
}
_CLOSINGS = {
    e.Closing.LOSSES: "being too weak for two hexes",
    e.Closing.FORMATION: "as it loses its formation",
    e.Closing.LEAVING: "as it cannot go on in two hexes",
    e.Closing.CROWDED: "having no room for its wing",
    e.Closing.CARRE: "to ride at the carre",
}
_LOSSES = {
    "fall-back": " in the retreat",
    "recall": " to the pursuit",
    "premier-guns-losses": ", the guns' half of the loss",
}
_ENDS = {
    ("rout", Fate.DESTROYED): "is lost, since unlimbered guns cannot run",
    ("rout", Fate.CAPTURED): "is captured, since unlimbered guns cannot retreat",
    ("stacking", Fate.SURRENDERED): "surrenders, having no room in its hex or in any that it can reach",
    ("melee-result", Fate.SURRENDERED): "surrenders, as the melee's result demands",
    ("leader-alone", Fate.CAPTURED): "is captured, being alone with the enemy and having no troops to ride to",
    ("premier-leaders", Fate.CAPTURED): "is captured, being alone in a hex that cavalry enters",
}
"""By rule and fate, how a unit leaves play where the fate alone would not say why."""
_TIRING: dict[type[Event], str] = {
    e.Fought: "after the melee",
    e.PulledUp: "after its charge",
    e.RecallTried: "after the pursuit",
}
_FATES = {
    Fate.DESTROYED: "is destroyed, having no inc left",
    Fate.SURRENDERED: "surrenders",
    Fate.FLED: "leaves the map, and is lost",
}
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


def _roll(event: e.Checked | e.CarreTried | e.RecallTried | e.LimberTried, needs: str) -> str:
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
    elif event.wheeled:
        deed = f"wheels on {(event.origin, *event.path)[-1]}"
    elif event.rule == "premier-drag":
        deed = f"is dragged from {event.origin} to {path}"
    elif path:
        deed = f"{'rides' if event.charging else 'moves'} from {event.origin} by {path}"
    elif event.changed:
        deed = f"changes formation at {event.origin}"
    else:
        deed = f"{'closes up' if event.closed else 'extends' if event.wing else 'turns'} at {event.origin}"
    if not narrator.is_leader(event.unit):
        if event.changed:
            deed += f", now {posture(event.formation)}"
        if event.formation is not Formation.CARRE:
            deed += f", facing {event.facing}"
    if event.wing:
        deed += f", with its wing at {event.wing}"
    elif event.closed and (path or event.changed):
        deed += ", in one hex"
    cost = "" if event.cost is None else f" ({mixed(event.cost)} MP)"
    return Passage(f"{narrator.unit_label(event.unit)} {deed}{cost}.", consequence=bool(event.charging))


@PASSAGES.of(e.Displaced)
def _displaced(narrator: DrillNarrator, event: e.Displaced) -> Passage:
    if event.path:
        deed = f"{_GAITS[event.gait].format(origin=event.origin)} {' '.join(event.path)}"
    else:
        deed = "rides down the stragglers" if event.gait is e.Gait.PURSUE else "stays by its depot"
    if event.wing:
        deed += f", with its wing at {event.wing}"
    return _consequence(narrator, event, f"{deed} [{event.rule}]")


@PASSAGES.of(e.ClosedUp)
def _closed_up(narrator: DrillNarrator, event: e.ClosedUp) -> Passage:
    deed = f"closes up from {event.left} into {event.at}, {_CLOSINGS[event.why]}"
    return _consequence(narrator, event, f"{deed} [{event.rule}]")


@PASSAGES.of(e.LimberTried)
def _limber_tried(narrator: DrillNarrator, event: e.LimberTried) -> Passage:
    text = f"{narrator.unit_label(event.unit)} {'limbers' if event.passed else 'fails to limber'}."
    return Passage(text, [_roll(event, f"{event.needs} or more")])


@PASSAGES.of(e.MarchEnded)
def _march_ended(narrator: DrillNarrator, event: e.MarchEnded) -> Passage:
    return _consequence(narrator, event, f"ends its march: {MARCH_ENDS[event.why]}")


# Fire and melee


@PASSAGES.of(e.Fired)
def _fired(narrator: DrillNarrator, event: e.Fired) -> Passage:
    firers, targets = narrator.unit_labels(event.units), narrator.unit_labels(event.defenders)
    when = " as it moves" if event.occasion is e.Occasion.OPPORTUNITY else ""
    defence = fire_defence(event.defence, event.cover, event.terrain, event.enfilade, event.shelter)
    strengths = f"{mixed(event.attack)} against {defence}"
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
    modifiers = f", {signed(event.modifiers)} = {event.modified}" if event.modifiers else ""
    roll = f"roll {event.roll}{modifiers}: {'blank' if event.result == '-' else event.result} [{event.rule}]"
    details = [*_shares(narrator, event.shares), odds, roll]
    return Passage(f"Melee at {event.target}: {outcome}.", details, consequence=True)


@PASSAGES.of(e.Cornered)
def _cornered(narrator: DrillNarrator, event: e.Cornered) -> Passage:
    return _consequence(narrator, event, f"has no way to retire on the map, and must fight [{event.rule}]")


@PASSAGES.of(e.Lost)
def _lost(narrator: DrillNarrator, event: e.Lost) -> Passage:
    why = _LOSSES.get(event.rule, "")
    if event.rule == "fall-back" and event.lost > 1:
        why += f", {event.lost - 1} of them for leaving enemy zones"
    left = f"; {event.left} left" if event.left else ""
    return _consequence(narrator, event, f"loses {event.lost} inc{why}{left}")


@PASSAGES.of(e.Removed)
def _removed(narrator: DrillNarrator, event: e.Removed) -> Passage:
    fate = _ENDS.get((event.rule, event.fate)) or _FATES.get(event.fate, f"is {event.fate}")
    if event.shut_in:
        fate += f", being {encirclement(event.shut_in, narrator.unit_labels)}"
    elif event.fate is Fate.SURRENDERED and event.rule in _RETREATS:
        fate += ", having no path that never goes nearer the nearest enemy"
    return _consequence(narrator, event, f"{fate} [{event.rule}]")


@PASSAGES.of(e.LeaderHit)
def _leader_hit(narrator: DrillNarrator, event: e.LeaderHit) -> Passage:
    fate = f"out for {counted(event.hours, 'hour')}" if event.hours else event.result
    dice = f"rolls {' '.join(map(str, event.rolls))} [{event.rule}]"
    combat = narrator.cause_of(event)
    by = f" by the unmodified roll of {combat.roll}" if isinstance(combat, e.Fired | e.Fought) else ""
    senior = ", being the senior there" if event.rule == "lb-39i" else ""
    return Passage(f"{narrator.unit_label(event.unit)} is hit{by}{senior}: {fate}.", [dice], consequence=True)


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


@PASSAGES.of(e.PulledUp)
def _pulled_up(narrator: DrillNarrator, event: e.PulledUp) -> Passage:
    deed = f"pulls up at {event.at}, as ordered, before the carre at {event.target}"
    return _consequence(narrator, event, f"{deed} [{event.rule}]")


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
    cause = narrator.cause_of(event)
    why = _TIRING[type(cause)] if cause else "having rested"
    return Passage(f"{narrator.unit_label(event.unit)} is now {event.readiness}, {why}.", consequence=bool(cause))


# Morale


@PASSAGES.of(e.Checked)
def _checked(narrator: DrillNarrator, event: e.Checked) -> Passage:
    check = _CHECKS[event.why]
    if event.why is e.Check.PASSED_THROUGH and isinstance(retreat := narrator.cause_of(event), e.Displaced):
        check = f"morale check, as {narrator.unit_label(retreat.unit)} retreats through it"
    text = f"{narrator.unit_label(event.unit)} {'passes' if event.passed else 'fails'} its {check}."
    follows = event.why not in (e.Check.RECOVERY, e.Check.FORCED_MARCH)
    return Passage(text, [_roll(event, f"above {event.needs}")], consequence=follows)


def _why_shaken(narrator: DrillNarrator, event: e.OrderChanged) -> str:
    """Why a unit's order has changed, unless it is plainly by the roll of its own that is told just before."""
    cause = narrator.cause_of(event)
    if event.rule == "lb-11d-infantry":
        return f", not having broken the carre [{event.rule}]"
    if event.rule == "premier-skirmishers":
        return f", being charged with no cover beside it [{event.rule}]"
    if isinstance(cause, e.Checked | e.CarreTried) and cause.unit != event.unit:
        return f", since {narrator.unit_label(cause.unit)} rolled for their whole stack [{event.rule}]"
    if event.order is Cohesion.ROUTED and event.was is Cohesion.DISORDERED:
        worse = event.rule != "charge-stand" and (isinstance(cause, e.Checked) or _is_thrown_back(cause))
        return ", being already disordered" if worse else ""
    by_its_arm = event.order is Cohesion.ROUTED and (_is_thrown_back(cause) or event.rule == "morale-failure")
    return ", as cavalry does that gives way" if by_its_arm else ""


def _is_thrown_back(cause: Event | None) -> bool:
    return isinstance(cause, e.Fought) and cause.result in ("AD", "DD")


@PASSAGES.of(e.OrderChanged)
def _order_changed(narrator: DrillNarrator, event: e.OrderChanged) -> Passage:
    disordered = "rallies, in disorder" if event.was is Cohesion.ROUTED else "is disordered"
    change = {Cohesion.GOOD: "regains order", Cohesion.ROUTED: "routs"}.get(event.order, disordered)
    if event.formation:
        change += f" and becomes a {event.formation}"
    return _consequence(narrator, event, change + _why_shaken(narrator, event))


@PASSAGES.of(e.LevelChanged)
def _level_changed(narrator: DrillNarrator, event: e.LevelChanged) -> Passage:
    lost = counted(event.lost, "unit")
    return Passage(f"{event.formation}, with {lost} lost or routed, is at morale level {event.level}.")
