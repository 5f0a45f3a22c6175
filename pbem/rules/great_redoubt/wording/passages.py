"""Each of The Great Redoubt's events as a passage of the report."""

from collections.abc import Iterator

from pbem.engine.events import UnitEvent
from pbem.engine.modifiers import mixed, working
from pbem.engine.narrator import Passages
from pbem.engine.prose import Passage, agreeing, counted, listing
from pbem.rules.common.drill import narrator as drill
from pbem.rules.common.drill.encirclement import encirclement
from pbem.rules.common.drill.narrator import DrillNarrator
from pbem.rules.great_redoubt.model import events as e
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
}
_OWN_DEEDS = (e.Gait.PLACED, e.Gait.ENTER, e.Gait.REACT, e.Gait.RETURN)
_STAND_ALONE = ("gr-captured", "march")
"""The rules whose events need not follow from the one before."""
_WHY_LOST = {
    "roster": "is destroyed",
    "retreat-path": "has no path on the map that never goes nearer the nearest enemy, and is lost",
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


def _sequel(narrator: DrillNarrator, event: UnitEvent, text: str) -> Passage:
    """A passage on one unit which, by most rules, follows from the one before."""
    return Passage(f"{narrator.unit_label(event.unit)} {text}.", consequence=event.rule not in _STAND_ALONE)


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
    text = f"{narrator.unit_label(event.unit)} {_GAITS[event.gait]} {' '.join(event.path)}."
    return Passage(text, consequence=event.gait not in _OWN_DEEDS)


@PASSAGES.of(e.MarchEnded)
def _march_ended(narrator: DrillNarrator, event: e.MarchEnded) -> Passage:
    return _sequel(narrator, event, f"ends its march: {event.why}")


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
    text = f"{attackers} {agreeing('attack', count)} {defenders} at {event.target}, and {result}."
    return Passage(text, [*_blow(narrator, event.attack), *_blow(narrator, event.defence)])


@PASSAGES.of(e.Hit)
def _hit(narrator: DrillNarrator, event: e.Hit) -> Passage:
    left = f"; its morale is {event.morale}" if event.morale else ""
    return _sequel(narrator, event, f"takes {counted(event.hits, 'hit')}{left}")


@PASSAGES.of(e.Checked, e.Obeyed)
def _tested(narrator: DrillNarrator, event: e.Tested) -> Passage:
    what = {"obedience": "to obey", "rally": "to rally"}.get(event.rule, "for morale")
    needs = "" if event.needs is None else f", needing {event.needs} or less"
    text = f"rolls {event.roll} {what}{needs}, and {'passes' if event.passed else 'fails'}"
    return Passage(f"{narrator.unit_label(event.unit)} {text}.", consequence=event.rule == "morale-check")


@PASSAGES.of(e.Rallied)
def _rallied(narrator: DrillNarrator, event: e.Rallied) -> Passage:
    return _sequel(narrator, event, "rallies")


@PASSAGES.of(e.Captured)
def _captured(narrator: DrillNarrator, event: e.Captured) -> Passage:
    return _sequel(narrator, event, f"is {'retaken' if event.retaken else 'captured'} [{event.rule}]")


@PASSAGES.of(e.Removed)
def _removed(narrator: DrillNarrator, event: e.Removed) -> Passage:
    if event.shut_in:
        fate = f"is lost, being {encirclement(event.shut_in, narrator.unit_labels)}"
    elif event.fled:
        fate = "retreats off the map, and is lost"
    else:
        fate = "falls" if event.fate is Fate.FALLEN else _WHY_LOST[event.rule]
    return _sequel(narrator, event, f"{fate} [{event.rule}]")


@PASSAGES.of(e.SecretRoll)
def _secret_roll(narrator: DrillNarrator, event: e.SecretRoll) -> Passage:
    question = _ROLLS[event.purpose].format(unit=narrator.unit_label(event.unit) if event.unit else "")
    if event.turn:
        question += f": turn {event.turn}"
    elif event.purpose == "returns":
        question += ": never"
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
