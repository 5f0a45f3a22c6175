"""The reasons for which only 1806 refuses an order, or lets it lapse."""

from pbem.engine.refusals import Causes
from pbem.rules.common.odds_table.model import refusals as odds_table

CAUSES = Causes(odds_table.CAUSES)

NO_INITIATIVE = CAUSES.add("no-initiative", "initiative", "{unit} is out of command, and has failed its initiative.")
ONE_HEX = CAUSES.add(
    "one-hex",
    "theissen-grand",
    "Without grand batteries, only guns in one hex bombard together.",
    "Give each a target.",
)
NO_BATTERY = CAUSES.add(
    "no-battery",
    "theissen-grand",
    "Guns in several hexes bombard together only if the hexes adjoin and a leader is with one of them.",
)
SEVERAL_CORPS = CAUSES.add(
    "several-corps",
    "theissen-grand",
    "These guns stand in several hexes and belong to several corps, which only the French may combine.",
    "Give each corps a target.",
)
SECOND_BATTERY = CAUSES.add(
    "second-battery",
    "theissen-grand",
    "Guns of several corps combine only once a turn, and they do so against {hex}.",
    "Give each corps a target.",
)
CORPS_DEMORALISED = CAUSES.add(
    "corps-demoralised", "corps-morale", "{unit} cannot advance: its corps, {corps}, has lost half its strength."
)

# Why a unit is out of command
NO_COMMANDER = CAUSES.add(
    "no-commander", "initiative", "{unit} is out of command: no commander began the turn within {most} hexes."
)
NOT_TAKEN = CAUSES.add(
    "not-taken",
    "initiative",
    "{unit} is out of command: each commander in range has all the officers that he can take.",
)
NO_OFFICER = CAUSES.add("no-officer", "initiative", "{unit} is out of command: it has no officer on the map.")
OFFICER_OUT = CAUSES.add("officer-out", "initiative", "{unit} is out of command, as is its officer, {officer}.")
OFFICER_FAR = CAUSES.add(
    "officer-far",
    "initiative",
    "{unit} is out of command: {officer} began the turn {distance} hexes away, over {most}.",
)

# Why a lost unit does not return
NO_RALLY = CAUSES.add("no-rally", "reorganisation", "{unit} has no officer on the map to return to.")
RALLY_UNSAFE = CAUSES.add("rally-unsafe", "reorganisation", "An enemy is within {distance} hexes of {officer}.")
RALLY_FULL = CAUSES.add(
    "rally-full", "reorganisation", "No hex at or beside {officer} both has room and is clear of the enemy."
)
