"""Every reason for which an order is refused or lapses, with its wording."""

from pbem.engine.refusals import Causes

CAUSES = Causes()

# Any order
GONE = CAUSES.add("gone", "order-names", "{unit} is not on the map.")
NOT_ENTERED = CAUSES.add(
    "not-entered", "order-names", "{unit} has not entered yet.", 'Once it may, begin its line with "enter then".'
)
ROUTED = CAUSES.add("routed", "rally", "{unit} is routed, and obeys no order until it rallies.")
LOST = CAUSES.add("lost", "order-names", "{unit} is out of play by then.")
CAPTURED = CAUSES.add("captured", "captured-guns", "{unit} is in the enemy's hands.")
ALREADY = CAUSES.add(
    "already", "one-order", "{unit} already has an order to {verb} this turn.", 'Join them with "then".'
)
DISOBEYED = CAUSES.add("disobeyed", "obedience", "{unit} is out of command, and has failed its roll to obey.")
NO_TARGET = CAUSES.add(
    "no-target", "order-names", "When the order comes to be obeyed, there are no enemy troops at {target}."
)
TARGET_GONE = CAUSES.add("target-gone", "order-names", "Its target, {target}, is no longer on the map.")
NO_TROOPS = CAUSES.add("no-troops", "order-names", "There are no enemy troops at {hex}, but only {others}.")
NOT_BEGUN = CAUSES.add(
    "not-begun", "gr-free-setup", "The armies are still being set up.", "Your report lists the orders for this step."
)

# Movement
NOT_ITS_FORMATION = CAUSES.add(
    "not-its-formation", "formations", "{unit} cannot take the formation {formation}.", firm=True
)
WRONG_GROUND = CAUSES.add(
    "wrong-ground",
    "all-around",
    "{unit} cannot be in {formation} in the {terrain} at {hex}.",
    "A brigade is all-around in woods and villages, unless in column on a road, and nowhere else.",
)
CORNER = CAUSES.add(
    "corner", "facing", "Every unit faces a hexside, and {facing} is a corner.", "Give an even hour.", firm=True
)
IMMOBILE = CAUSES.add("immobile", "formations", "{unit} cannot move while {formation}.", "Change its formation first.")
RIVER = CAUSES.add(
    "river", "move-cost", "{unit} cannot cross the river from {origin} to {hex}: it has no ford or bridge there."
)
ENEMY_HEX = CAUSES.add(
    "enemy-hex", "move-cost", "{unit} cannot enter {hex}: the enemy holds it.", "Stop beside it and assault."
)
MUST_STOP = CAUSES.add("must-stop", "zone", "{unit} must stop at {origin}, in an enemy zone.", "End its path there.")
STOPPED_BY = CAUSES.add("stopped-by", "zone", "{unit} must stop at {origin}, in the zone of {enemy}.", MUST_STOP.mend)
TOO_FAR = CAUSES.add("too-far", "move-cost", "{unit}'s move costs {cost}, has {has}: {items}.")
NO_ROUTE = CAUSES.add(
    "no-route",
    "move-cost",
    "{unit} has no way to {hex} this turn.",
    '"march to {hex}" goes as far as it can each turn.',
)
NO_ROUTE_BECAUSE = CAUSES.add(
    "no-route-because", "move-cost", "{unit} has no way to {hex} this turn: {why}.", NO_ROUTE.mend
)
OVERSTACKED = CAUSES.add(
    "overstacked", "stacking", "{hex} would hold both {unit} and {other}, and has room for one brigade and one battery."
)
FORESTALLED = CAUSES.add("forestalled", "stacking", "{hex} has no room for {unit}, since {other} moves there first.")
NOT_VACATED = CAUSES.add(
    "not-vacated", "stacking", "{hex} has no room for {unit}, since {other} does not leave it after all."
)
FLANK_HEX = CAUSES.add(
    "flank-hex",
    "gr-flank-hexes",
    "{hex} is an entry hex of the flank attack. Russians may cross it, but not stop there.",
)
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
OUT_OF_RANGE_FROM = CAUSES.add(
    "out-of-range-from", "fire", "{hex} is {distance} hexes from {unit} (by then at {at}), whose range is {reach}."
)
NOT_IN_FRONT = CAUSES.add(
    "not-in-front", "facing", "{hex} is not in front of {unit} (by then at {at}, facing {facing}).", "Turn it."
)
NO_SIGHT = CAUSES.add("no-sight", "line-of-sight", "{unit} cannot see {hex}: {blocker} is in the way.")
SIGHT_BLOCKED = CAUSES.add("sight-blocked", "line-of-sight", "{unit} cannot see {hex}: the line is blocked by {what}.")
CANNOT_ASSAULT = CAUSES.add("cannot-assault", "melee", "{unit} is {what}, and does not assault.")
NOT_ADJACENT = CAUSES.add("not-adjacent", "melee", "{unit} (by then at {at}) is not adjacent to {hex}.")
OVER_RIVER = CAUSES.add("over-river", "melee", "{unit} (by then at {at}) cannot assault {hex} across the river.")
NO_CHARGE = CAUSES.add("no-charge", "melee", "{unit} cannot reach a free hex beside {hex} this turn.")
NO_CHARGE_BECAUSE = CAUSES.add(
    "no-charge-because", "melee", "{unit} cannot reach a free hex beside {hex} this turn: {why}."
)
NOT_CAVALRY = CAUSES.add(
    "not-cavalry", "melee", "Only cavalry charges.", "Write: {unit} move ... then assault ...", firm=True
)

# Set-up and entry
NO_FREE_SETUP = CAUSES.add("no-free-setup", "gr-free-setup", "This game has no free set-up.", firm=True)
RUSSIAN_GROUND = CAUSES.add("russian-ground", "gr-free-setup", "{hex} is neither a placement hex nor beside one.")
FRENCH_GROUND = CAUSES.add("french-ground", "gr-free-setup", "{hex} is not behind the French start line.")
NO_FLANK_ATTACK = CAUSES.add(
    "no-flank-attack",
    "gr-flank-force",
    "A flank march is for the French alone, in a game with flank-attack.",
    firm=True,
)
NOT_A_FLANKER = CAUSES.add(
    "not-a-flanker", "gr-flank-force", "{unit} is not of I Corps or a reserve cavalry corps.", firm=True
)
NOT_ON_HAND = CAUSES.add(
    "not-on-hand", "gr-flank-force", "{unit} is off the map already, and cannot be sent round.", firm=True
)
TOO_MUCH_CAVALRY = CAUSES.add(
    "too-much-cavalry", "gr-flank-force", "At most {limit} cavalry corps may go: {corps} do already."
)
ONE_PLAN = CAUSES.add("one-plan", "gr-flank-force", "The plan is already {plan}.")
NO_WING = CAUSES.add("no-wing", "gr-wing", "{unit} cannot be named to the wing: {why}.")
NOT_WAITING = CAUSES.add(
    "not-waiting", "gr-flank-entry", "{unit} is not waiting to enter: it is on the map already, or is not due."
)
NOT_READY = CAUSES.add(
    "not-ready", "gr-flank-turn", "The flanking force has not come up yet.", "Your report will say when it has."
)
BAD_ENTRY = CAUSES.add("bad-entry", "gr-flank-entry", "{unit} cannot enter at {hex}.", "It may use {hexes}.")
NO_ROOM = CAUSES.add(
    "no-room", "gr-flank-entry", "{unit} has no room to enter this turn: every entry hex is full, or the enemy's."
)
NOT_DUE = CAUSES.add("not-due", "arrivals", NOT_WAITING.reason)
WRONG_EDGE = CAUSES.add("wrong-edge", "arrivals", BAD_ENTRY.reason, BAD_ENTRY.mend)
EDGE_FULL = CAUSES.add("edge-full", "arrivals", NO_ROOM.reason)
