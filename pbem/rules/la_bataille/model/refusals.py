"""Every reason for which an order is refused or lapses, with its wording."""

from pbem.engine.refusals import Causes

CAUSES = Causes()

# Any order
GONE = CAUSES.add("gone", "move-barred", "{unit} is not on the map.")
ROUTED = CAUSES.add("routed", "move-barred", "{unit} is routed, and takes no orders.", firm=True)
ALREADY = CAUSES.add(
    "already",
    "one-order",
    "{unit} already has an order to {verb} this turn.",
    'Put its whole move on one line, joined by "then".',
)
OBEYED = CAUSES.add("obeyed", "one-order", "{unit} has already obeyed an order to {verb} this turn.")
NO_TARGET = CAUSES.add("no-target", "order-names", "There are no enemy troops in {hex}.")
TARGET_GONE = CAUSES.add("target-gone", "order-names", "{target} is no longer on the map.")
LEADER_TARGET = CAUSES.add("leader-target", "leader-alone", "{target} is a leader, and no target.", firm=True)

# Formation and facing
NOT_ITS_FORMATION = CAUSES.add(
    "not-its-formation", "formations", "{unit} cannot take the formation {formation}.", "It has: {own}.", firm=True
)
DISORDERED_CARRE = CAUSES.add("disordered-carre", "formations", "{unit} is disordered, and cannot form carre.")
ROUGH_GROUND = CAUSES.add(
    "rough-ground",
    "general-order",
    "{unit} cannot form {formation} in the {terrain} at {hex}.",
    "Troops there are in general order or skirmish. Road march needs a road, and guns need ground that they can enter.",
)
OPEN_GROUND = CAUSES.add("open-ground", "general-order", "There is no general order in the open, as at {hex}.")
WRONG_FACING = CAUSES.add(
    "wrong-facing",
    "facing",
    "In {formation}, {unit} faces a {kind}, and {facing} is not one.",
    "Face {before} or {after}.",
)

# Movement
TOO_FAR = CAUSES.add("too-far", "move-cost", "{unit}'s move costs {cost}, has {has}: {items}.", "{mend}")
NO_ROUTE = CAUSES.add(
    "no-route",
    "move-cost",
    "{unit} has no way to {hex} this turn: it is {distance} away, and the unit has {has} MP.",
    'Zones of influence and barred ground count. "march to {hex}" goes as far as it can each turn.',
)
BARRED = CAUSES.add("barred", "move-cost", "{unit} cannot enter the {terrain} at {hex}.")
MUST_STOP = CAUSES.add(
    "must-stop", "zoi-stop", "{unit} must stop at {hex}, in the zone of {enemy}.", "End its path there."
)
ENEMY_HEX = CAUSES.add(
    "enemy-hex",
    "move-barred",
    "{unit} cannot enter {hex}: the enemy holds it.",
    'Stop beside it and assault, or begin the line with "if {hex} empty:".',
)
UNLIMBERED = CAUSES.add(
    "unlimbered", "move-barred", "{unit} is unlimbered, and cannot move.", 'Write "limber then move ...".'
)
CARRE_SLOW = CAUSES.add(
    "carre-slow", "move-carre", "A carre moves one clear hex, so {unit} cannot go on to {hex}.", "Form column first."
)
FORM_FIRST = CAUSES.add(
    "form-first", "move-carre", "A carre cannot assault another.", 'Write "form column then move {hex}".'
)
CANNOT_FOLLOW = CAUSES.add("cannot-follow", "leader-follow", "Only a leader can follow, and only troops.", firm=True)
ENGAGED = CAUSES.add("engaged", "lb-27g", "{unit} is in melee at {hex}, and can do nothing else.")
MUST_CHARGE_CARRE = CAUSES.add(
    "must-charge-carre", "lb-27h", "Cavalry enters a carre's hex only by a charge.", "Write: {unit} charge {hex}"
)
SHAKEN = CAUSES.add("shaken", "move-allowance", "{unit} was disordered on the way, and could not finish its move.")
INTERRUPTED = CAUSES.add("interrupted", "opportunity-charge", "{unit} was charged on the way.")
DRIVEN_OFF = CAUSES.add("driven-off", "opportunity-fire", "{unit} was stopped by the fire that it drew.")
NOT_ARRIVING = CAUSES.add("not-arriving", "arrivals", "{unit} is already on the map.", firm=True)
BAD_ENTRY = CAUSES.add(
    "bad-entry", "arrivals", "{unit} cannot enter at {hex}.", "It may use an edge hex within {spread} of {entry}."
)
NO_ENTRY = CAUSES.add("no-entry", "arrivals", "{unit} finds no room to come on, and waits.")
NO_WAY = CAUSES.add("no-way", "march", "{unit} has no way to {hex}.")

BARRIER = CAUSES.add(
    "barrier", "lb-own-ground", "{unit} cannot cross the {hexside} between {origin} and {hex}.", "{mend}"
)

# The option premier
NEEDS_PREMIER = CAUSES.add(
    "needs-premier", "premier-option", '"{verb}" is an order of the option premier, which this game lacks.', firm=True
)
NOT_IN_LINE = CAUSES.add(
    "not-in-line",
    "premier-long-line",
    "Only a line or skirmishers can stand in two hexes, and {unit} is {what}.",
    'Write "form line 1 extend right", with the facing that you want.',
)
TOO_FEW = CAUSES.add("too-few", "premier-long-line", "{unit} has {increments} inc, and needs {least} for two hexes.")
TOO_FEW_RIDERS = CAUSES.add("too-few-riders", "premier-cavalry-line", TOO_FEW.reason)
WING_BLOCKED = CAUSES.add(
    "wing-blocked",
    "premier-long-line",
    "{unit}'s wing cannot {deed}: {obstacle}.",
    'It can "close" into one hex first, or extend to the other side.',
)
ONE_EACH = CAUSES.add(
    "one-each", "premier-long-line", "{unit} fires once from each hex, and only one of them bears on {hexes}."
)
NO_PIVOT = CAUSES.add("no-pivot", "premier-long-line", "{unit} cannot wheel on {hex}, which is not one of its hexes.")
NOT_SKIRMISHERS = CAUSES.add("not-skirmishers", "premier-skirmishers", "{unit} is not trained to skirmish.", firm=True)
TOO_THICK = CAUSES.add(
    "too-thick",
    "premier-skirmishers",
    "With {increments} inc, {unit} needs two hexes to skirmish.",
    'Add "extend right" or "extend left".',
)
DISORDERED_LINE = CAUSES.add(
    "disordered-line", "premier-disorder", "{unit} is disordered, and cannot form {formation} in the open."
)
NOT_LIMBERED = CAUSES.add("not-limbered", "premier-limber", "{unit} failed to limber, which ends its move.")
NOT_DRAGGED = CAUSES.add("not-dragged", "premier-drag", "Only unlimbered guns are dragged, and {unit} is {what}.")
DRAG_SLOW = CAUSES.add(
    "drag-slow",
    "premier-drag",
    "{unit} is unlimbered. It can be dragged one clear hex, as its whole move, but not to {hex}.",
    'Write "limber then move ...".',
)
GUNS_APART = CAUSES.add(
    "guns-apart",
    "premier-batteries",
    "Guns at {hexes} cannot join their fire on {hex}: {why}.",
    "Give them different targets.",
)
SCREEN = CAUSES.add("screen", "premier-cavalry-screen", "{unit} is skirmishing, and cannot charge.")
CANNOT_FORCE = CAUSES.add("cannot-force", "premier-forced-march", "{unit} cannot force its march: {why}.")
PART_OF_DIVISION = CAUSES.add(
    "part-of-division",
    "premier-forced-march",
    "All the infantry of a division forces its march together, and this leaves out {units}.",
    "Write: {division} force",
)
FORCED = CAUSES.add("forced", "premier-forced-march", "{unit} is on a forced march, and may not {deed}.")
STANDS = CAUSES.add("stands", "premier-forced-march", "{unit} failed its check for a forced march, and stands.")

# Stacking
OVERSTACKED = CAUSES.add("overstacked", "stacking", "{hex} would hold {increments} inc; the limit is {limit}.")
CARRE_FULL = CAUSES.add("carre-full", "lb-11i", "The carre at {hex} would hold {increments} inc; the limit is {limit}.")
ONE_FORMATION = CAUSES.add(
    "one-formation",
    "stacking",
    "{hex} would hold two formations.",
    "Move the other unit on an earlier line, or change both on one.",
)
ONE_UNIT = CAUSES.add("one-unit", "stacking", "The ground at {hex} holds only one unit and a battery.")
ONE_BATTERY = CAUSES.add("one-battery", "stacking", "Only one battery may share {hex} with other troops.")
CAVALRY_APART = CAUSES.add("cavalry-apart", "stacking", "Cavalry would share {hex} with infantry or unlimbered guns.")

# Fire
CANNOT_FIRE = CAUSES.add("cannot-fire", "fire-front", "{unit} cannot fire: it is {what}.", firm=True)
NOT_READY_TO_FIRE = CAUSES.add("not-ready-to-fire", "fire-front", "{unit} cannot fire: it is {what}.", "{mend}")
BEYOND_MUSKETS = CAUSES.add("beyond-muskets", "fire-value", "{hex} is {distance} from {unit}, whose range is {reach}.")
BEYOND_GUNS = CAUSES.add("beyond-guns", "fire-guns", BEYOND_MUSKETS.reason)
SHOT_LOST = CAUSES.add("shot-lost", "fire-front", "Earlier fire left it no shot at {hex}.")
NOT_IN_FRONT = CAUSES.add(
    "not-in-front", "fire-front", "{hex} is not in front of {unit} (at {at}, facing {facing}).", "Turn it first."
)
NO_SIGHT = CAUSES.add("no-sight", "line-of-sight", "{unit} cannot see {hex}: {blocker} is in the way.")
NOT_ON_TOP = CAUSES.add("not-on-top", "fire-value", "{unit} cannot fire: the units above it take up the hex's front.")
TOO_MANY_TARGETS = CAUSES.add("too-many-targets", "fire-once", "{unit} may fire at only {limit} in a phase.")
FIRED_AT_TWICE = CAUSES.add(
    "fired-at-twice", "fire-once", "An earlier line already fires at {hex}.", "Write: {units} fire {hex}"
)
CARRE_MASKED = CAUSES.add("carre-masked", "lb-11l", "Your troops are in {hex}: only they may fire at that carre.")
FIRE_INSIDE = CAUSES.add("fire-inside", "lb-11l", "{unit} is in a carre's hex, and may fire only at that carre.")

# Melee
CAVALRY_ASSAULT = CAUSES.add(
    "cavalry-assault", "lb-30l", "Cavalry melees only after a charge.", "Write: {unit} charge TARGET", firm=True
)
CANNOT_ASSAULT = CAUSES.add("cannot-assault", "melee-front", "{unit} cannot assault: it is {what}.")
NOT_ADJACENT = CAUSES.add("not-adjacent", "melee-front", "{unit} (at {at}) is not adjacent to {hex}.")
NOT_FACING = CAUSES.add(
    "not-facing", "melee-front", "{hex} is not in front of {unit} (at {at}, facing {facing}).", "Turn it first."
)
FIRED_ELSEWHERE = CAUSES.add(
    "fired-elsewhere",
    "melee-front",
    "{unit} fires at {other}, and may assault only that hex.",
    "Fire at the same hex, or not at all.",
)
ASSAULTED_TWICE = CAUSES.add(
    "assaulted-twice", "melee-front", "An earlier line already assaults {hex}.", "Write: {units} assault {hex}"
)
ENTER_THE_CARRE = CAUSES.add(
    "enter-the-carre",
    "lb-11d-infantry",
    "Infantry assaults a carre by entering its hex.",
    "It needs a way in, and a point to spare: {unit} move to {hex}",
)
MIXED_ASSAULT = CAUSES.add("mixed-assault", "lb-27i", "Cavalry and infantry cannot both assault {hex}.")

# Charges
NOT_CAVALRY = CAUSES.add("not-cavalry", "charge-move", "Only cavalry charges, and {unit} is not cavalry.", firm=True)
UNFIT = CAUSES.add("unfit", "lb-32b", "{unit} is {condition}, and may not charge.", firm=True)
MOVE_AND_CHARGE = CAUSES.add("move-and-charge", "lb-32b", "{unit} may charge or move, but not both.")
FIRST_HEX = CAUSES.add("first-hex", "lb-32f", "{unit} is in general order, so its charge must first enter a clear hex.")
CHARGE_ROUGH = CAUSES.add("charge-rough", "charge-move", "{unit} cannot charge into the {terrain} at {hex}.")
CHARGE_FRIENDS = CAUSES.add("charge-friends", "charge-move", "{unit} cannot charge through its own troops at {hex}.")
CHARGE_TOO_FAR = CAUSES.add("charge-too-far", "charge-move", "{unit}'s charge costs {cost}, has {has}: {items}.")
CHARGE_TOO_DEAR = CAUSES.add("charge-too-dear", "lb-32f", CHARGE_TOO_FAR.reason)
CHARGE_STOPS = CAUSES.add("charge-stops", "charge-move", "{unit} meets its target at {hex}, and can go no farther.")
NO_CHARGE_ROUTE = CAUSES.add(
    "no-charge-route",
    "charge-move",
    "{unit} has no way to charge {hex}: it is {distance} away, and the unit has {has} MP.",
    "Rough or barred ground, friendly infantry, full hexes and the zones of enemy cavalry bar the way.",
)
CHARGED_TWICE = CAUSES.add(
    "charged-twice", "grand-charge", "An earlier line already charges {hex}.", "Write: {units} charge {hex}"
)
ALREADY_CHARGED = CAUSES.add("already-charged", "grand-charge", "Other cavalry has already charged {hex}.")
NOT_TOGETHER = CAUSES.add(
    "not-together", "grand-charge", "{units} are not in adjoining hexes, so they cannot charge together."
)
NO_CAVALRY_LEADER = CAUSES.add(
    "no-cavalry-leader", "grand-charge", "Regiments in different hexes need a cavalry leader with one of them."
)
LEADER_APART = CAUSES.add("leader-apart", "charge-move", "{unit} is not with any of the chargers.")
ALREADY_SQUARE = CAUSES.add(
    "already-square",
    "choice-pull-up",
    "{target} is already in carre, so {unit} does not set off.",
    'To charge it all the same, leave out "unless square".',
)
TARGET_LEFT = CAUSES.add("target-left", "charge-move", "{unit}'s charge finds no target that it can strike at {hex}.")
