"""Each of The Great Redoubt's events as a passage of the report."""

from collections.abc import Iterator
from typing import cast

from pbem.engine.events import Event, PhaseBegan, UnitEvent
from pbem.engine.modifiers import mixed, working
from pbem.engine.narrator import Passages
from pbem.engine.prose import Passage, agreeing, counted, listing
from pbem.rules.common.drill import narrator as drill
from pbem.rules.common.drill.encirclement import encirclement
from pbem.rules.common.drill.narrator import DrillNarrator
from pbem.rules.great_redoubt.model import events as e
from pbem.rules.great_redoubt.model.knowledge import Knowledge
from pbem.rules.great_redoubt.model.units import Fate

PASSAGES = Passages(drill.PASSAGES)
_GAITS = {
    e.Gait.PLACED: "is placed at",
    e.Gait.ENTER: "enters at",
    e.Gait.REACT: "makes a reaction charge:",
    e.Gait.RETURN: "is back in the saddle at",
    e.Gait.RETIRE: "retires to",
    e.Gait.ROUT: "routs:",
    e.Gait.ADVANCE: "advances to",
    e.Gait.PURSUE: "pursues:",
    e.Gait.ESCORT: "rides to",
    e.Gait.TURN_BACK: "turns back to",
}
_OWN_DEEDS = (e.Gait.PLACED, e.Gait.ENTER, e.Gait.REACT, e.Gait.RETURN)
_STAND_ALONE = ("gr-captured", "march")
"""The rules whose events need not follow from the one before."""
_WHY_LOST = {
    "roster": "has no morale left, and is destroyed",
    "retreat-path": "has no path on the map that never goes nearer the nearest enemy, and is lost",
    "gr-flank-hexes": "is driven into an entry hex of the flank attack, and is removed",
    "gr-captured": "has not been retaken in time, and is carried off",
}
_ROLLS = {
    "falls": "whether {unit} falls",
    "returns": "when {unit} returns",
    "captured": "when {unit} is eliminated",
    "pursuit": "whether {unit} pursues",
    "entry": "when the flanking force comes up",
}


def _sequel(narrator: DrillNarrator, event: UnitEvent, text: str) -> Passage:
    """A passage on one unit which, by most rules, follows from the one before."""
    return Passage(f"{narrator.unit_label(event.unit)} {text}.", consequence=event.rule not in _STAND_ALONE)


def _combat_before(narrator: DrillNarrator, event: Event) -> e.Fired | e.Fought | None:
    """The fire or melee that has led to an event; None if its phase has had none."""
    combat = narrator.preceding(event, e.Fired, e.Fought, PhaseBegan)
    return combat if isinstance(combat, e.Fired | e.Fought) else None


def _occasion(narrator: DrillNarrator, event: Event) -> str:
    """The combat that has led to an event, as in " under the fire of Friant"; empty if there was none."""
    match _combat_before(narrator, event):
        case e.Fired(blow=blow):
            return f" under the fire of {narrator.unit_labels(blow.units)}"
        case e.Fought(target=target):
            return f" in the melee for {target}"
    return ""


def _why_displaced(narrator: DrillNarrator, event: e.Displaced) -> str:
    """Why a unit was displaced, as a clause to follow its path; empty if the verb says it all.

    It tells nothing secret: that a check was failed follows from the retreat itself.
    """
    combat = _combat_before(narrator, event)
    match event.gait:
        case e.Gait.RETIRE if isinstance(combat, e.Fought) and (event.unit in combat.defence.units) == combat.won:
            return f", having lost the melee for {combat.target} [melee]"
        case e.Gait.RETIRE | e.Gait.ROUT if combat:
            how = "badly " if event.gait is e.Gait.ROUT else ""
            return f", having {how}failed its check{_occasion(narrator, event)} [{event.rule}]"
        case e.Gait.ROUT:
            return ", having failed to rally [rally]"
        case e.Gait.ADVANCE:
            return f", having won the melee [{event.rule}]"
        case e.Gait.PURSUE:
            return f", after the enemy that routed from the melee [{event.rule}]"
        case e.Gait.REACT:
            return f", at an enemy who has ended a move near its front [{event.rule}]"
        case e.Gait.ESCORT if event.rule == "leaders":
            return f", since enemy troops hold {event.origin} [{event.rule}]"
        case e.Gait.ESCORT:
            return f", with the last troops to leave {event.origin} [{event.rule}]"
        case e.Gait.TURN_BACK:
            return f", since {event.origin} is full [{event.rule}]"
    return ""


def _blow(narrator: DrillNarrator, blow: e.Blow) -> Iterator[str]:
    yield from (f"{narrator.unit_label(share.unit)}: {working(share.factors)}" for share in blow.shares)
    if blow.roll and blow.factors is not None:
        yield f"{mixed(blow.factors)} factors, roll {blow.roll}: {counted(blow.hits or 0, 'hit')} [hits]"


# Movement


@PASSAGES.of(e.Moved)
def _moved(narrator: DrillNarrator, event: e.Moved) -> Passage:
    deed = f"moves from {event.origin} by {' '.join(event.path)}" if event.path else f"stands at {event.origin}"
    if not narrator.is_leader(event.unit):
        formation = f", now {event.formation}" if event.changed else ""
        deed += f"{formation}, facing {event.facing}"
    return Passage(f"{narrator.unit_label(event.unit)} {deed}.")


@PASSAGES.of(e.Displaced)
def _displaced(narrator: DrillNarrator, event: e.Displaced) -> Passage:
    text = f"{narrator.unit_label(event.unit)} {_GAITS[event.gait]} {' '.join(event.path)}"
    return Passage(f"{text}{_why_displaced(narrator, event)}.", consequence=event.gait not in _OWN_DEEDS)


@PASSAGES.of(e.MarchEnded)
def _march_ended(narrator: DrillNarrator, event: e.MarchEnded) -> Passage:
    return _sequel(narrator, event, f"ends its march: {event.why}{event.particulars}")


@PASSAGES.of(e.Destroyed)
def _destroyed(narrator: DrillNarrator, event: e.Destroyed) -> Passage:
    where = "-".join(event.hexside)
    return Passage(f"{narrator.unit_label(event.unit)} destroys the {event.was} at {where}; a {event.leaves} is left.")


# Combat


@PASSAGES.of(e.Fired)
def _fired(narrator: DrillNarrator, event: e.Fired) -> Passage:
    firers, targets = narrator.unit_labels(event.blow.units), narrator.unit_labels(event.defenders)
    text = f"{firers} {agreeing('fire', len(event.blow.units))} on {targets} at {event.target}."
    return Passage(text, list(_blow(narrator, event.blow)))


@PASSAGES.of(e.Fought)
def _fought(narrator: DrillNarrator, event: e.Fought) -> Passage:
    attackers, defenders = narrator.unit_labels(event.attack.units), narrator.unit_labels(event.defence.units)
    count = len(event.attack.units)
    result = agreeing("win" if event.won else "fail", count)
    why = "with more hits" if event.won else "with no more hits than the defence"
    text = f"{attackers} {agreeing('attack', count)} {defenders} at {event.target}, and {result}, {why} [{event.rule}]."
    return Passage(text, [*_blow(narrator, event.attack), *_blow(narrator, event.defence)])


@PASSAGES.of(e.Hit)
def _hit(narrator: DrillNarrator, event: e.Hit) -> Passage:
    left = f"; its morale is {event.morale}" if event.morale else ""
    return _sequel(narrator, event, f"takes {counted(event.hits, 'hit')}{_occasion(narrator, event)}{left}")


@PASSAGES.of(e.Checked, e.Obeyed)
def _tested(narrator: DrillNarrator, event: e.Tested) -> Passage:
    hit = f"for morale, being hit{_occasion(narrator, event)}"
    what = {"obedience": "to obey, being out of command", "rally": "to rally"}.get(event.rule, hit)
    needs = "" if event.needs is None else f", needing {event.needs} or less"
    if event.needs is not None and event.bonus:
        morale = "starting morale" if event.rule == "rally" else "morale"
        needs += f" ({morale} {event.needs - event.bonus}, leader +{event.bonus})"
    result = "passes" if event.passed else "fails"
    if event.needs is not None and not event.passed and event.rule == "morale-check":
        result += f" by {event.roll - event.needs}"
    text = f"rolls {event.roll} {what}{needs}, and {result}"
    return Passage(f"{narrator.unit_label(event.unit)} {text}.", consequence=event.rule == "morale-check")


@PASSAGES.of(e.Rallied)
def _rallied(narrator: DrillNarrator, event: e.Rallied) -> Passage:
    return _sequel(narrator, event, "rallies")


@PASSAGES.of(e.Captured)
def _captured(narrator: DrillNarrator, event: e.Captured) -> Passage:
    fate = "is retaken by friends who stand in its hex" if event.retaken else "is captured, losing a melee unlimbered"
    return _sequel(narrator, event, f"{fate} [{event.rule}]")


@PASSAGES.of(e.Removed)
def _removed(narrator: DrillNarrator, event: e.Removed) -> Passage:
    if event.shut_in:
        fate = f"is lost, being {encirclement(event.shut_in, narrator.unit_labels)}"
    elif event.fled:
        fate = "retreats off the map, and is lost"
    elif event.overrun:
        fate = "falls, being overrun with no troops left to ride to"
    elif event.fate is Fate.FALLEN:
        fate = f"falls{_occasion(narrator, event)}"
    else:
        fate = _WHY_LOST[event.rule]
    return _sequel(narrator, event, f"{fate} [{event.rule}]")


@PASSAGES.of(e.SecretRoll)
def _secret_roll(narrator: DrillNarrator, event: e.SecretRoll) -> Passage:
    question = _ROLLS[event.purpose].format(unit=narrator.unit_label(event.unit) if event.unit else "")
    if event.turn:
        question += f": turn {event.turn}"
    elif event.purpose == "returns":
        question += ": never"
    elif event.purpose in ("falls", "pursuit"):
        figures = cast(Knowledge, narrator.known).setting.tables.morale
        question += f", which takes {figures.leader_falls if event.purpose == 'falls' else figures.pursuit} or more"
    text = f"The umpire rolls {event.roll} for {question} [{event.rule}]."
    return Passage(text, consequence=event.rule not in _STAND_ALONE)


# The set-up and the flank attack


@PASSAGES.of(e.Flanked)
def _flanked(narrator: DrillNarrator, event: e.Flanked) -> Passage:
    force = f": {narrator.unit_labels(event.units)}" if event.units else ""
    return Passage(f"The French announce a {event.plan} flank attack{force}.")


@PASSAGES.of(e.FlankReady)
def _flank_ready(narrator: DrillNarrator, event: e.FlankReady) -> Passage:
    return Passage(f"The flanking force has come up, and may enter at {listing(event.hexes, 'or')}.")


@PASSAGES.of(e.WingFormed)
def _wing_formed(narrator: DrillNarrator, event: e.WingFormed) -> Passage:
    others = [unit for unit in event.units if unit != event.unit] or event.units
    return Passage(f"{narrator.unit_label(event.unit)} commands {narrator.unit_labels(others)} [{event.rule}].")
