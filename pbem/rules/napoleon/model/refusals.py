"""Every reason for which an order is refused or lapses, with its wording."""

from pbem.engine.refusals import Causes

CAUSES = Causes()

# Set-up
NOT_SET_UP = CAUSES.add(
    "not-set-up", "set-up", "The armies are not set up yet.", "Place blocks now; move in your turn."
)
PLACED = CAUSES.add("placed", "set-up", "{unit} is already on the map.")
FRENCH_ZONE = CAUSES.add("french-zone", "nap-setup", "{town} is not in the {army} zone.", "It has: {towns}.")
ALLIED_ZONE = CAUSES.add("allied-zone", "set-up", FRENCH_ZONE.reason, FRENCH_ZONE.mend)
FRENCH_CROWD = CAUSES.add("french-crowd", "nap-setup", "{town} would hold {count} blocks; the limit is {limit}.")
ALLIED_CROWD = CAUSES.add("allied-crowd", "set-up", FRENCH_CROWD.reason)
ENEMY_THERE = CAUSES.add("enemy-there", "set-up", "The enemy holds {town}.")

# Movement
GONE = CAUSES.add("gone", "blocks", "{unit} is not on the map.")
MOVED = CAUSES.add("moved", "groups", "{unit} has already moved this turn.")
TOO_MANY_GROUPS = CAUSES.add(
    "too-many-groups",
    "groups",
    "The {army} army moves {limit} a turn, and has moved from {moved}; {town} would be one more.",
)
NO_ROAD = CAUSES.add(
    "no-road", "move-range", "No road leads from {origin} to {town} in one move.", "Its roads go to {near}."
)
TOO_FAR = CAUSES.add("too-far", "move-range", "{unit} moves {limit}, and {path} is {length}.", "{mend}")
MUST_STOP = CAUSES.add("must-stop", "move-range", "Blocks must stop at {town}, where they meet the enemy.")
ROAD_FULL = CAUSES.add(
    "road-full",
    "nap-roads",
    "{count} blocks would use the {kind} road from {origin} to {town}; the limit is {limit}{why}. "
    "Both directions count, and so do an ally's blocks.",
)
NIGHT = CAUSES.add("night", "night", "It is night, and nobody may attack {town}.")
TOO_FEW = CAUSES.add(
    "too-few", "attack-size", "An attack on the {defenders} blocks in {town} needs {needed}, and has {count}."
)
STOPPED_SHORT = CAUSES.add(
    "stopped-short",
    "attack-size",
    "Too few blocks have come up to {town} to fill three columns, so they stop at {stop}.",
)

# Battle
NOT_IN_BATTLE = CAUSES.add("not-in-battle", "board", "{unit} is not in a battle.")
GIVEN_UP = CAUSES.add(
    "given-up",
    "board",
    "{unit} has no battle left to fight: your retreats empty the {column} column at {town}, and you rout.",
    "Keep a block in that column, or leave this line out.",
)
BEFORE_BATTLE = CAUSES.add(
    "before-battle",
    "nap-deploy",
    "{unit} is not in a battle yet.",
    'If you attack, you are asked afterwards or your plan fights: see "standing TOWN deploy BLOCK left".',
)
NOT_YET = CAUSES.add("not-yet", "nap-sequence", "It is not your battle turn at {town}.")
NOT_BEGUN = CAUSES.add("not-begun", "nap-sequence", "The battle of {town} begins only when both sides have deployed.")
LEFT_BATTLE = CAUSES.add("left-battle", "nap-retreat-1", "{unit} has retreated, and is in no battle.")
MUST_STAND = CAUSES.add(
    "must-stand", "nap-stand", "There is no retreat from {town} before the battle begins.", "Deploy."
)
DEFENDER_FIRST = CAUSES.add("defender-first", "nap-deploy", "The defender of {town} deploys first.")
DEPLOYED = CAUSES.add("deployed", "board", "{unit} is already deployed.")
EMPTY_COLUMN = CAUSES.add(
    "empty-column", "board", "Your {column} column at {town} has no block.", "Write: BLOCK deploy {column}"
)
NEEDED = CAUSES.add("needed", "board", "The {column} column at {town} would have had no block, so {unit} stands there.")
WOULD_ROUT = CAUSES.add(
    "would-rout", "rout", "These moves empty your {column} column at {town}.", "To give up the battle, retreat."
)
ACTED = CAUSES.add(
    "acted", "battle-move", "{unit} has had its turn. A block either fires or moves, and only cavalry moves twice."
)
ONE_ORDER = CAUSES.add(
    "one-order",
    "battle-move",
    "{unit} already has an order in this battle turn.",
    'Join two moves of cavalry with "then".',
)
RETREATING = CAUSES.add("retreating", "nap-retreat-1", "{unit} cannot both retreat and move or fire.")
NO_SIDESTEP = CAUSES.add("no-sidestep", "battle-move", "{unit} can reach the {post} only by way of {via}.")
IN_RESERVE = CAUSES.add("in-reserve", "battle-move", "{unit} is in the reserve.", "Deploy it to a column first.")
ALREADY_ENGAGED = CAUSES.add("already-engaged", "nap-arrows", "{unit} is already engaged.")
GUNS_ENGAGE = CAUSES.add("guns-engage", "battle-move", "{unit} is artillery, and never engages.")
GUNS_BARRED = CAUSES.add(
    "guns-barred",
    "battle-move",
    "{unit} is artillery, and cannot enter the {column} column while the enemy is engaged in it.",
)
IN_SQUARE = CAUSES.add(
    "in-square", "nap-square", "{unit} is in square, which does not move, and which it cannot leave while engaged."
)
NO_SQUARE = CAUSES.add("no-square", "nap-square", "{unit} cannot form square: {why}.")
NOT_ENGAGED = CAUSES.add(
    "not-engaged",
    "battle-fire",
    "{unit} fires only when engaged, and no enemy is engaged with it by then.",
    "Engage now, and fire in your next battle turn.",
)
MASKED = CAUSES.add("masked", "battle-fire", "{unit} cannot fire: friends are in the enemy's {column} column.")
MUST_PRESS = CAUSES.add("must-press", "lull", "After a quiet round at {town} you must engage or retreat.")

# Retreat and reinforcement
TOO_MANY_RETREATS = CAUSES.add(
    "too-many-retreats", "nap-retreat-1", "At most {limit} blocks retreat from {town} in a turn."
)
BAD_RETREAT = CAUSES.add("bad-retreat", "nap-retreat-2", "{unit} cannot retreat to {to}: {why}.", "{mend}")
NO_RETREAT = CAUSES.add("no-retreat", "nap-retreat-5", "{unit} has no legal retreat from {town}, and must stay.")
SHUT_IN = CAUSES.add("shut-in", "nap-retreat-5", "{unit} has no legal retreat from {town}, and must stay. {why}.")
RETREATED = CAUSES.add(
    "retreated", "nap-retreat-3", "{unit} has retreated, and joins no battle for the rest of this turn."
)
BUSY = CAUSES.add("busy", "nap-reinforce", "{unit} is already in a battle.")
NOT_WON = CAUSES.add("not-won", "nap-reinforce", "The battle of {town} is not won, so {unit} cannot leave it.")
NO_BATTLE_THERE = CAUSES.add(
    "no-battle-there", "nap-reinforce", "There is no battle at {town} by then for {unit} to join."
)
NO_BATTLE_NEAR = CAUSES.add("no-battle-near", "nap-reinforce", "{unit} is not next to {battle}.")
WHICH_BATTLE = CAUSES.add("which-battle", "nap-reinforce", "{unit} is next to several battles.", "Name one: {towns}.")
FIRST_TURN = CAUSES.add(
    "first-turn", "nap-reinforce", "The defender of {town} may not reinforce in his first battle turn."
)
ONE_A_TOWN = CAUSES.add("one-a-town", "nap-reinforce", "Only one block a turn may come from {origin} to {town}.")
