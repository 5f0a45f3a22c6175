"""Each event of an odds-table game as a passage of the report."""

from pbem.engine.narrator import Passages
from pbem.engine.prose import Passage, agreeing, listing
from pbem.rules.common.hex.marches import MarchEnd
from pbem.rules.common.odds_table.model import events as e
from pbem.rules.common.odds_table.model.tables import Result
from pbem.rules.common.odds_table.wording.narrator import OddsTableNarrator
from pbem.rules.common.odds_table.wording.receipts import MARCH_ENDS, MEANINGS, shifted, working

PASSAGES = Passages()

_HINDRANCES = {
    e.Hindrance.ENEMY: "the enemy is there",
    e.Hindrance.GROUND: "{}",
    e.Hindrance.ZONE: "in the zone of the enemy at {}",
    e.Hindrance.FRIENDS: "full of friends who cannot make way",
    e.Hindrance.ATTACKERS: "full, and a unit that took part in the attack cannot be displaced",
}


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
    march, why = f"march to {event.goal}" if event.goal else "march", MARCH_ENDS[event.why]
    if event.why is MarchEnd.ARRIVED and event.goal and event.at == event.goal:
        why = "it has arrived"
    return Passage(f"{narrator.unit_label(event.unit)}'s {march} ends: {why}.", consequence=True)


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
    lowered = ", lowered by order" if event.lowered else ""
    details = [
        f"Attack: {working(event.attack_shares, narrator.unit_name)}.",
        f"Defence: {working(event.defence_shares, narrator.unit_name)}.",
        f"{event.attack} against {event.defence}{shifted(event.shifts)}{lowered}: {event.odds}. Die {event.roll}.",
    ]
    grid = narrator.setting.map.grid()
    at_range = all(grid.distance(origin, event.targets[0]) > 1 for origin in event.origins)
    if at_range and event.result in (Result.AE, Result.AR, Result.EX, Result.LOWER_EX):
        details.append("Guns at a distance suffer no result. [bombardment]")
    return Passage(f"{headline}: {event.result}, {MEANINGS[event.result]}.", details)


@PASSAGES.of(e.Retreated)
def _retreated(narrator: OddsTableNarrator, event: e.Retreated) -> Passage:
    way = f"from {event.origin} to {event.to}"
    match event.gait:
        case e.Gait.RETREAT:
            text = f"retreats {way}."
        case e.Gait.DISPLACED:
            friend = narrator.unit_name(event.making_way_for) if event.making_way_for else "a retreating friend"
            text = f"is displaced {way}, to make room for {friend}."
        case e.Gait.FALL_BACK:
            text = f"falls back before the enemy {way}, {narrator.reasons[event.rule]}."
    return Passage(f"{narrator.unit_label(event.unit)} {text}", consequence=True)


@PASSAGES.of(e.Advanced)
def _advanced(narrator: OddsTableNarrator, event: e.Advanced) -> Passage:
    text = f"advances to {event.to}."
    if event.forced:
        text = f"must advance to {event.to}, {narrator.reasons[event.rule]}. [{event.rule}]"
    return Passage(f"{narrator.unit_label(event.unit)} {text}", consequence=True)


@PASSAGES.of(e.Lost)
def _lost(narrator: OddsTableNarrator, event: e.Lost) -> Passage:
    unit = f"{narrator.unit_label(event.unit)} ({event.strength})"
    if not event.trapped:
        how = narrator.reasons.get(event.rule, "by that result")
        return Passage(f"{unit} is lost at {event.at}, {how}.", consequence=True)
    hexes: dict[str, list[str]] = {}
    for closed in event.closed:
        hexes.setdefault(_HINDRANCES[closed.by].format(closed.detail), []).append(closed.at)
    details = [f"{listing(names)}: {why}." for why, names in hexes.items()]
    if not event.closed:
        details = ["The enemy, his zones, the ground or friends who cannot make way close every hex around it."]
    elif narrator.setting.map.grid().on_edge(event.at):
        details.append("It cannot retreat off the map.")
    return Passage(f"{unit} has no retreat, and is lost at {event.at}.", details, consequence=True)


@PASSAGES.of(e.Demoralised)
def _demoralised(narrator: OddsTableNarrator, event: e.Demoralised) -> Passage:
    limit = narrator.setting.demoralisation
    assert limit
    return Passage(
        f"The {event.side.capitalize()} side is demoralised: its losses reach {limit.losses}. [{event.rule}]"
    )


@PASSAGES.of(e.ObjectiveTaken)
def _objective_taken(narrator: OddsTableNarrator, event: e.ObjectiveTaken) -> Passage:
    return Passage(f"The {event.side.capitalize()} side takes {event.name}.")
