"""Every reason for which an order is refused or lapses, with its wording. An enemy goes by his hex."""

from pbem.engine.refusals import Cause

GONE = Cause("gone", "one-order", "{unit} is not on the map.")

# Movement
MOVED = Cause("moved", "one-order", "{unit} already has its move this turn.", "Put its whole move on one line.")
LOCKED = Cause("locked", "zoc-lock", "{unit} is in the zone of the enemy at {enemy}, and cannot move.")
MUST_STOP = Cause(
    "must-stop", "zoc-stop", "{unit} must stop at {hex}, in the zone of the enemy at {enemy}.", "End its path there."
)
NIGHT_ZONE = Cause("night-zone", "night", "{unit} cannot enter {hex}, an enemy zone, at night.")
ENEMY_HEX = Cause("enemy-hex", "move-cost", "{unit} cannot enter {hex}: the enemy is there.", "Move next to it.")
BARRED = Cause("barred", "move-cost", "{unit} cannot step into {hex}: {bar}.", '"move to HEX" finds a way round.')
TOO_FAR = Cause(
    "too-far",
    "move-cost",
    "{unit}'s move costs {cost}, has {has}: {items}.",
    '"march to {hex}" goes as far as it can each turn.',
)
NO_ROUTE = Cause(
    "no-route", "move-cost", "{unit} has no way to {hex}.", "Enemy zones and barred ground count; see pbem moves."
)
FULL = Cause(
    "full",
    "stacking",
    "{unit} cannot stop at {hex}, which is full: {holders}.",
    "Choose another hex, or make room on an earlier line.",
)
LEADER_NEEDED = Cause(
    "leader-needed", "stacking", "Without {unit}, {hex} would hold too many units.", "Move one on an earlier line."
)
NOT_ARRIVING = Cause("not-arriving", "arrivals", "{unit} is already on the map.", firm=True)
BAD_ENTRY = Cause("bad-entry", "arrivals", "{unit} comes on at {entry}, and {hex} is no part of that.", firm=True)
NO_EXIT = Cause("no-exit", "exit", "{unit} cannot leave the map from {hex}.", "Its side's exits: {exits}.")

# Combat
NIGHT = Cause("night", "night", "There is no combat at night.", firm=True)
NO_TARGET = Cause("no-target", "attack", "There are no enemy troops in {hex}.")
NO_STRENGTH = Cause("no-strength", "attack", "{unit} has no strength to attack with.", firm=True)
ATTACKS_TWICE = Cause(
    "attacks-twice", "attack-once", "{unit} already has its attack this turn.", "One line may name several targets."
)
SPENT = Cause("spent", "attack-once", "{unit} has already fought or been displaced this turn.")
ATTACKED_TWICE = Cause(
    "attacked-twice", "attack-once", "{hex} is already attacked this turn.", "Name all its attackers on one line."
)
NOT_TOUCHING = Cause("not-touching", "attack", "{unit}, at {at}, does not touch {hex}.", "{mend}")
NOBODY = Cause("nobody", "attack", "None of these units can attack {hex}.")
NOT_AT_RANGE = Cause("not-at-range", "bombardment", "{unit} is not artillery at a distance.", 'Write "attack".')
GUNS_ENGAGED = Cause("guns-engaged", "bombardment", "{unit} is in an enemy zone, and must attack what it touches.")
OUT_OF_RANGE = Cause("out-of-range", "bombardment", "{unit} is {distance} from {hex}, and bombards at {range}.")
NO_SIGHT = Cause("no-sight", "bombardment", "The {terrain} at {block} hides {hex} from {unit}.")
ONE_TARGET = Cause("one-target", "bombardment", "Guns that bombard alone have one target.", firm=True)
NO_COLUMN = Cause("no-column", "odds", "The table has no column {odds}.", "It has {columns}.", firm=True)
ODDS_RAISED = Cause("odds-raised", "odds", "The odds are {actual}, and cannot be raised to {odds}.")
NOT_A_WINNER = Cause("not-a-winner", "advance", "{unit} cannot advance: it is not next to the target in this attack.")
NO_PUSH = Cause("no-push", "retreat", "In this scenario the owner chooses his retreats.", 'Leave out "push".', True)
BAD_PUSH = Cause("bad-push", "retreat", "{hex} is not next to a target, and a retreat is one hex.", firm=True)
COMPULSORY = Cause(
    "compulsory", "compulsory-combat", "{duties}.", 'Use the lines offered, or "all attack" to accept them as they are.'
)

CAUSES = {cause.id: cause for cause in list(globals().values()) if isinstance(cause, Cause)}
