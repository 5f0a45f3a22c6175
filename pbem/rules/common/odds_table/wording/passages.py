"""Each event of an odds-table game as a passage of the report."""

from pbem.engine.narrator import Passages
from pbem.engine.prose import Passage, agreeing, listing
from pbem.rules.common.odds_table.model import events as e
from pbem.rules.common.odds_table.wording.narrator import OddsTableNarrator
from pbem.rules.common.odds_table.wording.receipts import MARCH_ENDS, MEANINGS, shifted, working

PASSAGES = Passages()

_GAITS = {e.Gait.RETREAT: "retreats", e.Gait.DISPLACED: "is displaced", e.Gait.FALL_BACK: "falls back"}


@PASSAGES.of(e.Moved)
def _moved(narrator: OddsTableNarrator, event: e.Moved) -> Passage:
    text = f"moves from {event.origin}" if event.origin else "arrives"
    if event.path:
        text += f": {' '.join(event.path)}"
    if event.exited:
        text += " and leaves the map"
    return Passage(f"{narrator.unit_label(event.unit)} {text}.")


@PASSAGES.of(e.MarchEnded)
def _march_ended(narrator: OddsTableNarrator, event: e.MarchEnded) -> Passage:
    return Passage(f"{narrator.unit_label(event.unit)}'s march ends: {MARCH_ENDS[event.why]}.", consequence=True)


@PASSAGES.of(e.Regrouped)
def _regrouped(narrator: OddsTableNarrator, event: e.Regrouped) -> Passage:
    attack = f"{narrator.unit_labels(event.attackers)} against {listing(event.targets)}"
    return Passage(f"Combat is compulsory, and the default sends {attack}. [{event.rule}]")


@PASSAGES.of(e.Fought)
def _fought(narrator: OddsTableNarrator, event: e.Fought) -> Passage:
    return combat_passage(narrator, event, "attack")


def combat_passage(narrator: OddsTableNarrator, event: e.Fought, verb: str) -> Passage:
    """An attack and its result, with the working. `verb` is what the attackers are said to do."""
    attackers, defenders = narrator.unit_labels(event.attackers), narrator.unit_labels(event.defenders)
    headline = f"{attackers} {agreeing(verb, len(event.attackers))} {defenders} at {listing(event.targets)}"
    lowered = ", lowered" if event.lowered else ""
    details = [
        f"Attack: {working(event.attack_shares, narrator.unit_name)}.",
        f"Defence: {working(event.defence_shares, narrator.unit_name)}.",
        f"{event.attack} against {event.defence}{shifted(event.shifts)}{lowered}: {event.odds}. Die {event.roll}.",
    ]
    return Passage(f"{headline}: {event.result}, {MEANINGS[event.result]}.", details)


@PASSAGES.of(e.Retreated)
def _retreated(narrator: OddsTableNarrator, event: e.Retreated) -> Passage:
    text = f"{_GAITS[event.gait]} from {event.origin} to {event.to}."
    return Passage(f"{narrator.unit_label(event.unit)} {text}", consequence=True)


@PASSAGES.of(e.Advanced)
def _advanced(narrator: OddsTableNarrator, event: e.Advanced) -> Passage:
    text = f"must advance to {event.to}. [{event.rule}]" if event.forced else f"advances to {event.to}."
    return Passage(f"{narrator.unit_label(event.unit)} {text}", consequence=True)


@PASSAGES.of(e.Lost)
def _lost(narrator: OddsTableNarrator, event: e.Lost) -> Passage:
    fate = "has no retreat, and is lost" if event.trapped else "is lost"
    return Passage(f"{narrator.unit_label(event.unit)} ({event.strength}) {fate} at {event.at}.", consequence=True)


@PASSAGES.of(e.Demoralised)
def _demoralised(narrator: OddsTableNarrator, event: e.Demoralised) -> Passage:
    return Passage(f"The {event.side.capitalize()} side is demoralised. [{event.rule}]")


@PASSAGES.of(e.ObjectiveTaken)
def _objective_taken(narrator: OddsTableNarrator, event: e.ObjectiveTaken) -> Passage:
    return Passage(f"The {event.side.capitalize()} side takes {event.name}.")
