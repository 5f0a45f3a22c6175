"""Each of Napoleon's events as a passage of the report."""

from collections.abc import Iterable

from msgspec.structs import replace

from pbem.engine.events import PhaseBegan
from pbem.engine.narrator import Narrator, Passages
from pbem.engine.prose import Passage, agreeing, counted, listing
from pbem.rules.napoleon.model import events as e
from pbem.rules.napoleon.model.blocks import COLUMNS, SIDES, Arm, Block, Face, Post
from pbem.rules.napoleon.model.tables import Tables
from pbem.rules.napoleon.retreat.refuges import spelled_bars

PASSAGES = Passages()
ARMS = {Arm.INFANTRY: "inf", Arm.CAVALRY: "cav", Arm.ARTILLERY: "guns", Arm.HORSE_ARTILLERY: "horse guns"}
_WHY_LOST = {
    "battle-fire": "to enemy fire at",
    "forced-march": "by straggling on the forced march from",
    "nap-retreat-5": "for want of a retreat from",
    "nap-supply": "for want of supply, at",
    "rout-attrition": "in getting away from",
}
_MOTIVES = {
    None: "deploys for you",
    e.Motive.OUTNUMBERED: "retreats, being outnumbered two to one even with the blocks next door",
    e.Motive.BELOW: "retreats, having fewer blocks left than your standing order allows",
    e.Motive.BREAKING: "retreats by your standing order, since it cannot keep a column from breaking",
    e.Motive.STUCK: "retreats, since after a quiet round it must engage, and has nothing that can",
    e.Motive.MUST_PRESS: "takes over your idle blocks, since after a quiet round the attacker must engage",
}


def in_brief(block: Block | Face) -> str:
    """A block's arm and strength, as in "inf 3 square"."""
    text = f"{ARMS[block.arm]} {block.strength}"
    return f"{text} square" if block.square else text


def _tables(narrator: Narrator) -> Tables:
    tables: Tables = narrator.known.setting.tables
    return tables


def _lot(narrator: Narrator, event: e.Placed | e.Moved | e.Reinforced | e.Retreated | e.Eliminated) -> str:
    """The names of an event's blocks; or for their enemy, how many of which army."""
    return listing(map(narrator.unit_label, event.units)) or counted(event.count, f"{event.army.title()} block")


def _one(narrator: Narrator, face: Face, units: Iterable[str]) -> str:
    """A block in a column by what it shows, with its name if the reader may know that."""
    name = listing(map(narrator.unit_label, filter(None, units)))
    return f"{name} ({in_brief(face)})" if name else f"{face.army.title()} {in_brief(face)}"


# The campaign


@PASSAGES.of(e.Placed)
def _placed(narrator: Narrator, event: e.Placed) -> Passage:
    return Passage(f"{event.town}: {_lot(narrator, event)}.")


@PASSAGES.of(e.Moved)
def _moved(narrator: Narrator, event: e.Moved) -> Passage:
    return Passage(f"{_lot(narrator, event)} {agreeing('move', event.count)} from {event.origin} to {event.town}.")


@PASSAGES.of(e.ForcedMarch)
def _forced_march(narrator: Narrator, event: e.ForcedMarch) -> Passage:
    effect = "loses a step" if event.lost else "keeps up"
    needs = _tables(narrator).movement.straggle + 1
    roll = f"rolls {event.roll}, needing {needs} or more"
    return Passage(f"{narrator.unit_label(event.units[0])} force-marches, {roll}, and {effect}.")


@PASSAGES.of(e.Eliminated)
def _eliminated(narrator: Narrator, event: e.Eliminated) -> Passage:
    lost = f"{'is' if event.count == 1 else 'are'} lost {_WHY_LOST.get(event.rule, 'at')} {event.town}"
    return Passage(f"{_lot(narrator, event)} {lost} [{event.rule}].", spelled_bars(event.barred), consequence=True)


@PASSAGES.of(e.CutOff)
def _cut_off(narrator: Narrator, event: e.CutOff) -> Passage:
    return Passage(f"The French hold {event.town}, which costs the {event.army.title()} army a block.")


@PASSAGES.of(e.Beaten)
def _beaten(narrator: Narrator, event: e.Beaten) -> Passage:
    losses = f"The {event.army.title()} army has lost {event.lost} of {event.of} blocks"
    return Passage(f"{losses}, and is beaten: with half gone, it leaves the map [{event.rule}].")


# Battle


@PASSAGES.of(e.Attacked)
def _attacked(narrator: Narrator, event: e.Attacked) -> Passage:
    deed, origins = "overruns" if event.overrun else "attacks", listing(event.approaches)
    odds = f"{event.attackers} against {counted(event.defenders, 'block')}"
    if event.overrun:
        odds += ", too few to stand"
    return Passage(f"The {event.side.title()} side {deed} {event.town} from {origins}, {odds} [{event.rule}].")


@PASSAGES.of(e.Planned)
def _planned(narrator: Narrator, event: e.Planned) -> Passage:
    return Passage(f"{event.town}: your battle plan {_MOTIVES[event.motive]} [{event.rule}].")


@PASSAGES.of(e.Deployed)
def _deployed(narrator: Narrator, event: e.Deployed) -> Passage:
    counts = ", ".join(f"{post} {event.counts[post]}" for post in Post)
    return Passage(f"{event.town}: the {event.side.title()} side deploys: {counts}.")


@PASSAGES.of(e.Revealed)
def _revealed(narrator: Narrator, event: e.Revealed) -> Passage:
    columns = []
    for side in SIDES:
        for column in COLUMNS:
            there = (in_brief(face) for face in event.faces if face.army.side == side and face.post is column)
            columns.append(f"{side.title()} {column}: {', '.join(there)}")
    return Passage(f"{event.town}: the columns are shown.", columns)


@PASSAGES.of(e.Manoeuvred)
def _manoeuvred(narrator: Narrator, event: e.Manoeuvred) -> Passage:
    if event.deed == "unsquare":
        deed = f"leaves square in the {event.column}: its battle turn begins with no enemy engaged [{event.rule}]"
    elif event.deed != "withdraw":
        words = {"square": "forms square in the", "engage": "engages the enemy's", "deploy": "comes up to the"}
        deed = f"{words[event.deed]} {event.column}"
    elif event.face.post is Post.RESERVE:
        deed = f"withdraws from the {event.column} to the reserve"
    else:
        deed = "disengages"
    return Passage(f"{event.town}: {_one(narrator, replace(event.face, square=False), event.units)} {deed}.")


@PASSAGES.of(e.Fired)
def _fired(narrator: Narrator, event: e.Fired) -> Passage:
    rolls = " ".join(str(shot.roll) for shot in event.shots)
    needs = (f"{shot.needs} on a square" if shot.target.square else str(shot.needs) for shot in event.shots)
    firer = f"{event.town}, {event.face.post}: {_one(narrator, event.face, event.units)}"
    text = f"{firer} rolls {rolls}, needing {listing(dict.fromkeys(needs), 'or')}"
    if event.way not in list(Arm):
        text += f" ({event.way.replace('_first', ', first fire').replace('_', ' ')})"
    return Passage(f"{text}.", [f"hits {_one(narrator, shot.target, [shot.unit])}" for shot in event.shots if shot.hit])


@PASSAGES.of(e.Reinforced)
def _reinforced(narrator: Narrator, event: e.Reinforced) -> Passage:
    return Passage(f"{event.town}: {_lot(narrator, event)} {agreeing('come', event.count)} up from {event.origin}.")


# Retreat and rout


def _flight(narrator: Narrator, event: e.Retreated | e.Worn) -> str:
    """The rout or overrun that an event is part of, as in " in the rout"; empty if the blocks leave by choice."""
    match narrator.preceding(event, e.Routed, e.Attacked, e.Won, PhaseBegan):
        case e.Routed():
            return " in the rout"
        case e.Attacked():
            return " in the overrun"
    return ""


@PASSAGES.of(e.Retreated)
def _retreated(narrator: Narrator, event: e.Retreated) -> Passage:
    deed = f"{agreeing('retreat', event.count)} from {event.town} to {event.to}"
    if event.rule == "nap-retreat-2":
        deed += _flight(narrator, event)
    return Passage(f"{_lot(narrator, event)} {deed}.", consequence=True)


@PASSAGES.of(e.Worn)
def _worn(narrator: Narrator, event: e.Worn) -> Passage:
    why = _flight(narrator, event) or " by retreating while engaged"
    text = f"{narrator.unit_label(event.units[0])} loses {counted(event.steps, 'step')}{why}; {event.left} left"
    return Passage(f"{text} [{event.rule}].", consequence=True)


@PASSAGES.of(e.Routed)
def _routed(narrator: Narrator, event: e.Routed) -> Passage:
    figures = _tables(narrator).battle
    why = {
        "lull": f"its attack has had {counted(figures.lull, 'round')} in a row with no fire or reinforcement",
        "stalemate": f"its attack has not won in {counted(figures.rounds, 'round')}",
        "nap-retreat-4": f"its own retreats leave its {event.column} column empty",
    }.get(event.rule, f"its {event.column} column is empty")
    return Passage(f"{event.town}: the {event.side.title()} side routs, for {why} [{event.rule}].")


@PASSAGES.of(e.Won)
def _won(narrator: Narrator, event: e.Won) -> Passage:
    return Passage(f"The {event.side.title()} side holds {event.town}.", consequence=True)
