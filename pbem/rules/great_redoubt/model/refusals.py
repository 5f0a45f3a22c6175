"""Every reason for which an order is refused or lapses, with its wording."""

from pbem.engine.refusals import Causes

CAUSES = Causes()

# Any order
GONE = CAUSES.add("gone", "order-names", "{unit} is not on the map.")
NOT_ENTERED = CAUSES.add(
    "not-entered", "order-names", "{unit} has not entered yet.", 'Begin its line with "enter then".'
)
ROUTED = CAUSES.add("routed", "rally", "{unit} is routed.")
CAPTURED = CAUSES.add("captured", "captured-guns", "{unit} is in the enemy's hands.")
ALREADY = CAUSES.add(
    "already", "one-order", "{unit} already has an order to {verb} this turn.", 'Join them with "then".'
)
DISOBEYED = CAUSES.add("disobeyed", "obedience", "{unit} is out of command, and does not obey.")
NO_TARGET = CAUSES.add("no-target", "order-names", "There are no enemy troops at {target}.")
NOT_BEGUN = CAUSES.add(
    "not-begun", "gr-free-setup", "The armies are still being set up.", "Your report lists the orders for this step."
)

# Movement
NOT_ITS_FORMATION = CAUSES.add(
    "not-its-formation", "formations", "{unit} cannot take the formation {formation}.", firm=True
)
WRONG_GROUND = CAUSES.add("wrong-ground", "all-around", "{unit} cannot be in {formation} in the {terrain} at {hex}.")
CORNER = CAUSES.add(
    "corner", "facing", "Every unit faces a hexside, and {facing} is a corner.", "Give an even hour.", firm=True
)
IMMOBILE = CAUSES.add("immobile", "formations", "{unit} cannot move while {formation}.", "Change its formation first.")
RIVER = CAUSES.add("river", "move-cost", "{unit} cannot cross the river from {origin} to {hex}.")
ENEMY_HEX = CAUSES.add(
    "enemy-hex", "move-cost", "{unit} cannot enter {hex}: the enemy holds it.", "Stop beside it and assault."
)
MUST_STOP = CAUSES.add("must-stop", "zone", "{unit} must stop at {origin}, in an enemy zone.", "End its path there.")
TOO_FAR = CAUSES.add("too-far", "move-cost", "{unit}'s move costs {cost}, has {has}: {items}.")
NO_ROUTE = CAUSES.add(
    "no-route",
    "move-cost",
    "{unit} has no way to {hex} this turn.",
    '"march to {hex}" goes as far as it can each turn.',
)
OVERSTACKED = CAUSES.add("overstacked", "stacking", "{hex} would hold both {unit} and {other}.")
FLANK_HEX = CAUSES.add("flank-hex", "gr-flank-hexes", "Russians may cross {hex}, but not stop there.")
CANNOT_FOLLOW = CAUSES.add("cannot-follow", "march", "Only a leader can follow, and only troops.", firm=True)
NOT_PIONEERS = CAUSES.add("not-pioneers", "gr-pioneers", "Only the Russian pioneers destroy bridges.", firm=True)
NOT_AT_BRIDGE = CAUSES.add("not-at-bridge", "gr-pioneers", "{unit} must be in {a} or {b} to destroy that bridge.")
NO_BRIDGE = CAUSES.add("no-bridge", "gr-pioneers", "There is no bridge between {a} and {b}.")
PONTOON_TOO_DEAR = CAUSES.add("pontoon-too-dear", "gr-pontoon", TOO_FAR.reason)
BRIDGE_TOO_DEAR = CAUSES.add("bridge-too-dear", "gr-bridge", TOO_FAR.reason)

# Combat
CANNOT_FIRE = CAUSES.add("cannot-fire", "fire", "{unit} is {what}, and does not fire.", firm=True)
LIMBERED = CAUSES.add("limbered", "fire", "{unit} is limbered.", "Unlimber it first.")
ONE_TARGET = CAUSES.add("one-target", "fire", "A unit fires at one hex.", firm=True)
OUT_OF_RANGE = CAUSES.add("out-of-range", "fire", "{hex} is {distance} hexes from {unit}, whose range is {reach}.")
NOT_IN_FRONT = CAUSES.add(
    "not-in-front", "facing", "{hex} is not in front of {unit} (at {at}, facing {facing}).", "Turn it."
)
NO_SIGHT = CAUSES.add("no-sight", "line-of-sight", "{unit} cannot see {hex}: {blocker} is in the way.")
CANNOT_ASSAULT = CAUSES.add("cannot-assault", "melee", "{unit} is {what}, and does not assault.")
NOT_ADJACENT = CAUSES.add("not-adjacent", "melee", "{unit} (at {at}) is not adjacent to {hex}.")
OVER_RIVER = CAUSES.add("over-river", "melee", "{unit} (at {at}) cannot assault {hex} across the river.")
NO_CHARGE = CAUSES.add("no-charge", "melee", "{unit} cannot reach a free hex beside {hex} this turn.")
NOT_CAVALRY = CAUSES.add(
    "not-cavalry", "melee", "Only cavalry charges.", "Write: {unit} move ... then assault ...", firm=True
)

# Set-up and entry
NO_FREE_SETUP = CAUSES.add("no-free-setup", "gr-free-setup", "This game has no free set-up.", firm=True)
RUSSIAN_GROUND = CAUSES.add("russian-ground", "gr-free-setup", "{hex} is neither a placement hex nor beside one.")
FRENCH_GROUND = CAUSES.add("french-ground", "gr-free-setup", "{hex} is not behind the French start line.")
NO_FLANK_ATTACK = CAUSES.add(
    "no-flank-attack", "gr-flank-force", "Only the French can, and only with flank-attack.", firm=True
)
NOT_A_FLANKER = CAUSES.add(
    "not-a-flanker", "gr-flank-force", "{unit} is not of I Corps or a reserve cavalry corps.", firm=True
)
TOO_MUCH_CAVALRY = CAUSES.add(
    "too-much-cavalry", "gr-flank-force", "At most {limit} cavalry corps may go: {corps} do already."
)
ONE_PLAN = CAUSES.add("one-plan", "gr-flank-force", "The plan is already {plan}.")
NO_WING = CAUSES.add("no-wing", "gr-wing", "{unit} cannot be named to the wing: {why}.")
NOT_WAITING = CAUSES.add("not-waiting", "gr-flank-entry", "{unit} is not waiting to enter.")
NOT_READY = CAUSES.add(
    "not-ready", "gr-flank-turn", "The flanking force has not come up yet.", "Your report will say when it has."
)
BAD_ENTRY = CAUSES.add("bad-entry", "gr-flank-entry", "{unit} cannot enter at {hex}.", "It may use {hexes}.")
NO_ROOM = CAUSES.add("no-room", "gr-flank-entry", "{unit} has no room to enter this turn.")
