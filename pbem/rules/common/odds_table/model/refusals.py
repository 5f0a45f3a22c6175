"""Every reason for which an order is refused or lapses, with its wording. An enemy goes by his hex."""

from pbem.engine.refusals import Causes

CAUSES = Causes()

GONE = CAUSES.add("gone", "one-order", "{unit} is not on the map.")
LOST = CAUSES.add("lost", "one-order", "{unit} has been lost.")
EXITED = CAUSES.add("exited", "one-order", "{unit} has left the map.")
NOT_COME = CAUSES.add("not-come", "one-order", "{unit} has not come onto the map.")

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
NO_GROUND = CAUSES.add("no-ground", "move-cost", "The ground gives {unit} no way to {hex}.", "See pbem moves.")
CLOSED_GOAL = CAUSES.add("closed-goal", "move-cost", "{unit} has no way to {hex}: {bar}.", "Name a hex beside it.")
CUT_OFF = CAUSES.add(
    "cut-off", "move-cost", "Every way from {at} to {hex} leads {unit} into the enemy or his zones.", "See pbem moves."
)
FULL = CAUSES.add(
    "full",
    "stacking",
    "{unit} cannot stop at {hex}, which is full: {holders}.",
    "Choose another hex, or first make room in it.",
)
STILL_FULL = CAUSES.add(
    "still-full",
    "stacking",
    "{unit} cannot stay at {hex}, which is full when all have moved: {holders}.",
    "Choose another hex, or move a unit out of it.",
)
LEADER_NEEDED = CAUSES.add(
    "leader-needed", "stacking", "Without {unit}, {hex} would hold too many units.", "First move one of them."
)
NOT_ARRIVING = CAUSES.add("not-arriving", "arrivals", "{unit} is already on the map.", firm=True)
BAD_ENTRY = CAUSES.add("bad-entry", "arrivals", "{unit} comes on at {entry}, and {hex} is no part of that.", firm=True)
MUST_ARRIVE = CAUSES.add(
    "must-arrive", "switch-may-wait", "{unit} is due, and may not be held back.", '"enter HEX" chooses its hex.'
)
NO_ENTRY = CAUSES.add(
    "no-entry", "arrivals", "Each hex of {entry} is full, barred to {unit}, or held or covered by the enemy."
)
NO_EXIT = CAUSES.add("no-exit", "exit", "{unit} cannot leave the map from {hex}.", "Its side's exits: {exits}.")

# Combat
NIGHT = CAUSES.add("night", "night", "There is no combat at night.", firm=True)
NO_TARGET = CAUSES.add("no-target", "attack", "There are no enemy troops in {hex}.")
TARGET_GONE = CAUSES.add("target-gone", "attack", "The enemy who stood in {hex} is no longer there.")
NO_STRENGTH = CAUSES.add("no-strength", "attack", "{unit} has no strength to attack with.", firm=True)
ATTACKS_TWICE = CAUSES.add(
    "attacks-twice", "attack-once", "{unit} already has its attack this turn.", "One line may name several targets."
)
SPENT = CAUSES.add("spent", "attack-once", "{unit} has already fought or been displaced this turn.")
DISPLACED = CAUSES.add("displaced", "attack-once", "{unit} has been displaced by a retreating friend.")
THROWN_BACK = CAUSES.add("thrown-back", "attack-once", "{unit} has already retreated this turn.")
TARGET_SPENT = CAUSES.add(
    "target-spent", "attack-once", "{hex} holds a unit that has already been attacked or displaced this turn."
)
ATTACKED_TWICE = CAUSES.add(
    "attacked-twice", "attack-once", "{hex} is already attacked this turn.", "Name all its attackers on one line."
)
NOT_TOUCHING = CAUSES.add("not-touching", "attack", "{unit}, at {at}, does not touch {hex}.", "{mend}")
ENDS_APART = CAUSES.add("ends-apart", "attack", "{unit} ends its move at {at}, which does not touch {hex}.", "{mend}")
PARTED = CAUSES.add("parted", "zoc", "The {hexside} between {at} and {hex} keeps {unit} from attacking.")
NOBODY = CAUSES.add("nobody", "attack", "None of these units can attack {hex}.")
NONE_ABLE = CAUSES.add("none-able", "attack", "None of these units can attack {hex}. {why}")
NOT_GUNS = CAUSES.add("not-guns", "bombardment", "{unit} is not artillery.", 'Write "attack".')
NOT_AT_RANGE = CAUSES.add("not-at-range", "bombardment", "{unit}, at {at}, touches {hex}.", 'Write "attack".')
GUNS_ENGAGED = CAUSES.add("guns-engaged", "bombardment", "{unit} is in an enemy zone, and must attack what it touches.")
GUNS_TOUCH = CAUSES.add(
    "guns-touch", "bombardment", "At {at}, {unit} is in the zone of the enemy at {enemy}, and cannot bombard."
)
OUT_OF_RANGE = CAUSES.add("out-of-range", "bombardment", "{unit} is {distance} from {hex}, and bombards at {range}.")
NO_SIGHT = CAUSES.add("no-sight", "bombardment", "The {terrain} at {block} hides {hex} from {unit}.")
ONE_TARGET = CAUSES.add("one-target", "bombardment", "Guns that bombard alone have one target.", firm=True)
TWO_BOMBARDED = CAUSES.add(
    "two-bombarded",
    "bombardment",
    "{unit} would bombard from {at}, and so cannot join an attack on more than one hex.",
    "Leave it out, or attack each hex by itself.",
)
GAME_WON = CAUSES.add("game-won", "victory", "The game ended before this attack.")
NO_COLUMN = CAUSES.add("no-column", "odds", "The table has no column {odds}.", "It has {columns}.", firm=True)
ODDS_RAISED = CAUSES.add("odds-raised", "odds", "The odds are {actual}, and cannot be raised to {odds}.")
NOT_A_WINNER = CAUSES.add(
    "not-a-winner", "advance", "{unit} cannot advance: it is not next to the target in this attack."
)
NOT_AN_ATTACKER = CAUSES.add("not-an-attacker", "advance", "{unit} cannot advance: it takes no part in this attack.")
NOT_EMPTIED = CAUSES.add(
    "not-emptied", "advance", "{hex} is no target of this attack.", "A winner enters only a target hex.", firm=True
)
ADVANCE_BARRED = CAUSES.add("advance-barred", "advance", "{unit} cannot advance into {hex}: {bar}.")
NO_PUSH = CAUSES.add(
    "no-push", "retreat", "In this scenario the owner chooses his retreats.", 'Leave out "push".', firm=True
)
COMPULSORY = CAUSES.add(
    "compulsory", "compulsory-combat", "{duties}.", 'Use the lines offered, or "all attack" to accept them as they are.'
)
