"""Every reason for which an order is refused or lapses, with its wording. An enemy goes by his hex."""

from pbem.engine.refusals import Causes

CAUSES = Causes()

GONE = CAUSES.add("gone", "one-order", "{unit} is not on the map.")

# Movement
MOVED = CAUSES.add("moved", "one-order", "{unit} already has its move this turn.", "Put its whole move on one line.")
LOCKED = CAUSES.add("locked", "zoc-lock", "{unit} is in the zone of the enemy at {enemy}, and cannot move.")
MUST_STOP = CAUSES.add(
    "must-stop", "zoc-stop", "{unit} must stop at {hex}, in the zone of the enemy at {enemy}.", "End its path there."
)
NIGHT_ZONE = CAUSES.add("night-zone", "night", "{unit} cannot enter {hex}, an enemy zone, at night.")
ENEMY_HEX = CAUSES.add("enemy-hex", "move-cost", "{unit} cannot enter {hex}: the enemy is there.", "Move next to it.")
BARRED = CAUSES.add("barred", "move-cost", "{unit} cannot step into {hex}: {bar}.", '"move to HEX" finds a way round.')
TOO_FAR = CAUSES.add(
    "too-far",
    "move-cost",
    "{unit}'s move costs {cost}, has {has}: {items}.",
    '"march to {hex}" goes as far as it can each turn.',
)
NO_ROUTE = CAUSES.add(
    "no-route", "move-cost", "{unit} has no way to {hex}.", "Enemy zones and barred ground count; see pbem moves."
)
FULL = CAUSES.add(
    "full",
    "stacking",
    "{unit} cannot stop at {hex}, which is full: {holders}.",
    "Choose another hex, or make room on an earlier line.",
)
LEADER_NEEDED = CAUSES.add(
    "leader-needed", "stacking", "Without {unit}, {hex} would hold too many units.", "Move one on an earlier line."
)
NOT_ARRIVING = CAUSES.add("not-arriving", "arrivals", "{unit} is already on the map.", firm=True)
BAD_ENTRY = CAUSES.add("bad-entry", "arrivals", "{unit} comes on at {entry}, and {hex} is no part of that.", firm=True)
NO_EXIT = CAUSES.add("no-exit", "exit", "{unit} cannot leave the map from {hex}.", "Its side's exits: {exits}.")

# Combat
NIGHT = CAUSES.add("night", "night", "There is no combat at night.", firm=True)
NO_TARGET = CAUSES.add("no-target", "attack", "There are no enemy troops in {hex}.")
NO_STRENGTH = CAUSES.add("no-strength", "attack", "{unit} has no strength to attack with.", firm=True)
ATTACKS_TWICE = CAUSES.add(
    "attacks-twice", "attack-once", "{unit} already has its attack this turn.", "One line may name several targets."
)
SPENT = CAUSES.add("spent", "attack-once", "{unit} has already fought or been displaced this turn.")
ATTACKED_TWICE = CAUSES.add(
    "attacked-twice", "attack-once", "{hex} is already attacked this turn.", "Name all its attackers on one line."
)
NOT_TOUCHING = CAUSES.add("not-touching", "attack", "{unit}, at {at}, does not touch {hex}.", "{mend}")
NOBODY = CAUSES.add("nobody", "attack", "None of these units can attack {hex}.")
NOT_AT_RANGE = CAUSES.add("not-at-range", "bombardment", "{unit} is not artillery at a distance.", 'Write "attack".')
GUNS_ENGAGED = CAUSES.add("guns-engaged", "bombardment", "{unit} is in an enemy zone, and must attack what it touches.")
OUT_OF_RANGE = CAUSES.add("out-of-range", "bombardment", "{unit} is {distance} from {hex}, and bombards at {range}.")
NO_SIGHT = CAUSES.add("no-sight", "bombardment", "The {terrain} at {block} hides {hex} from {unit}.")
ONE_TARGET = CAUSES.add("one-target", "bombardment", "Guns that bombard alone have one target.", firm=True)
NO_COLUMN = CAUSES.add("no-column", "odds", "The table has no column {odds}.", "It has {columns}.", firm=True)
ODDS_RAISED = CAUSES.add("odds-raised", "odds", "The odds are {actual}, and cannot be raised to {odds}.")
NOT_A_WINNER = CAUSES.add(
    "not-a-winner", "advance", "{unit} cannot advance: it is not next to the target in this attack."
)
NO_PUSH = CAUSES.add(
    "no-push", "retreat", "In this scenario the owner chooses his retreats.", 'Leave out "push".', firm=True
)
BAD_PUSH = CAUSES.add("bad-push", "retreat", "{hex} is not next to a target, and a retreat is one hex.", firm=True)
COMPULSORY = CAUSES.add(
    "compulsory", "compulsory-combat", "{duties}.", 'Use the lines offered, or "all attack" to accept them as they are.'
)
