"""Every reason for which an order is refused or lapses, with its wording."""

from pbem.engine.refusals import Cause

# Any order
GONE = Cause("gone", "order-names", "{unit} is not on the map.")
NOT_ENTERED = Cause("not-entered", "order-names", "{unit} has not entered yet.", 'Begin its line with "enter then".')
ROUTED = Cause("routed", "rally", "{unit} is routed.")
CAPTURED = Cause("captured", "captured-guns", "{unit} is in the enemy's hands.")
ALREADY = Cause("already", "one-order", "{unit} already has an order to {verb} this turn.", 'Join them with "then".')
DISOBEYED = Cause("disobeyed", "obedience", "{unit} is out of command, and does not obey.")
NO_TARGET = Cause("no-target", "order-names", "There are no enemy troops at {target}.")
NOT_BEGUN = Cause(
    "not-begun", "gr-free-setup", "The armies are still being set up.", "Your report lists the orders for this step."
)

# Movement
NOT_ITS_FORMATION = Cause("not-its-formation", "formations", "{unit} cannot take the formation {formation}.", firm=True)
WRONG_GROUND = Cause("wrong-ground", "all-around", "{unit} cannot be in {formation} in the {terrain} at {hex}.")
CORNER = Cause("corner", "facing", "Every unit faces a hexside, and {facing} is a corner.", "Give an even hour.", True)
IMMOBILE = Cause("immobile", "formations", "{unit} cannot move while {formation}.", "Change its formation first.")
RIVER = Cause("river", "move-cost", "{unit} cannot cross the river from {origin} to {hex}.")
ENEMY_HEX = Cause(
    "enemy-hex", "move-cost", "{unit} cannot enter {hex}: the enemy holds it.", "Stop beside it and assault."
)
MUST_STOP = Cause("must-stop", "zone", "{unit} must stop at {origin}, in an enemy zone.", "End its path there.")
TOO_FAR = Cause("too-far", "move-cost", "{unit}'s move costs {cost}, has {has}: {items}.")
NO_ROUTE = Cause(
    "no-route",
    "move-cost",
    "{unit} has no way to {hex} this turn.",
    '"march to {hex}" goes as far as it can each turn.',
)
OVERSTACKED = Cause("overstacked", "stacking", "{hex} would hold both {unit} and {other}.")
FLANK_HEX = Cause("flank-hex", "gr-flank-hexes", "Russians may cross {hex}, but not stop there.")
CANNOT_FOLLOW = Cause("cannot-follow", "march", "Only a leader can follow, and only troops.", firm=True)
NOT_PIONEERS = Cause("not-pioneers", "gr-pioneers", "Only the Russian pioneers destroy bridges.", firm=True)
NOT_AT_BRIDGE = Cause("not-at-bridge", "gr-pioneers", "{unit} must be in {a} or {b} to destroy that bridge.")
NO_BRIDGE = Cause("no-bridge", "gr-pioneers", "There is no bridge between {a} and {b}.")
PONTOON_TOO_DEAR = Cause("pontoon-too-dear", "gr-pontoon", TOO_FAR.reason)
BRIDGE_TOO_DEAR = Cause("bridge-too-dear", "gr-bridge", TOO_FAR.reason)

# Combat
CANNOT_FIRE = Cause("cannot-fire", "fire", "{unit} is {what}, and does not fire.", firm=True)
LIMBERED = Cause("limbered", "fire", "{unit} is limbered.", "Unlimber it first.")
ONE_TARGET = Cause("one-target", "fire", "A unit fires at one hex.", firm=True)
OUT_OF_RANGE = Cause("out-of-range", "fire", "{hex} is {distance} hexes from {unit}, whose range is {reach}.")
NOT_IN_FRONT = Cause(
    "not-in-front", "facing", "{hex} is not in front of {unit} (at {at}, facing {facing}).", "Turn it."
)
NO_SIGHT = Cause("no-sight", "line-of-sight", "{unit} cannot see {hex}: {blocker} is in the way.")
CANNOT_ASSAULT = Cause("cannot-assault", "melee", "{unit} is {what}, and does not assault.")
NOT_ADJACENT = Cause("not-adjacent", "melee", "{unit} (at {at}) is not adjacent to {hex}.")
OVER_RIVER = Cause("over-river", "melee", "{unit} (at {at}) cannot assault {hex} across the river.")
NO_CHARGE = Cause("no-charge", "melee", "{unit} cannot reach a free hex beside {hex} this turn.")
NOT_CAVALRY = Cause("not-cavalry", "melee", "Only cavalry charges.", "Write: {unit} move ... then assault ...", True)

# Set-up and entry
NO_FREE_SETUP = Cause("no-free-setup", "gr-free-setup", "This game has no free set-up.", firm=True)
RUSSIAN_GROUND = Cause("russian-ground", "gr-free-setup", "{hex} is neither a placement hex nor beside one.")
FRENCH_GROUND = Cause("french-ground", "gr-free-setup", "{hex} is not behind the French start line.")
NO_FLANK_ATTACK = Cause(
    "no-flank-attack", "gr-flank-force", "Only the French can, and only with flank-attack.", firm=True
)
NOT_A_FLANKER = Cause(
    "not-a-flanker", "gr-flank-force", "{unit} is not of I Corps or a reserve cavalry corps.", firm=True
)
TOO_MUCH_CAVALRY = Cause(
    "too-much-cavalry", "gr-flank-force", "At most {limit} cavalry corps may go: {corps} do already."
)
ONE_PLAN = Cause("one-plan", "gr-flank-force", "The plan is already {plan}.")
NO_WING = Cause("no-wing", "gr-wing", "{unit} cannot be named to the wing: {why}.")
NOT_WAITING = Cause("not-waiting", "gr-flank-entry", "{unit} is not waiting to enter.")
NOT_READY = Cause(
    "not-ready", "gr-flank-turn", "The flanking force has not come up yet.", "Your report will say when it has."
)
BAD_ENTRY = Cause("bad-entry", "gr-flank-entry", "{unit} cannot enter at {hex}.", "It may use {hexes}.")
NO_ROOM = Cause("no-room", "gr-flank-entry", "{unit} has no room to enter this turn.")

CAUSES = {cause.id: cause for cause in list(globals().values()) if isinstance(cause, Cause)}
