"""The reasons for which only Borodino refuses an order."""

from pbem.engine.refusals import Causes
from pbem.rules.common.odds_table.model import refusals as odds_table

CAUSES = Causes(odds_table.CAUSES)

NO_CHARGES = CAUSES.add(
    "no-charges", "gibson-1", "This game is played without charges.", "Move, then attack.", firm=True
)
NOT_CAVALRY = CAUSES.add("not-cavalry", "gibson-1", "{unit} is not cavalry.", firm=True)
CHARGE_IS_MOVE = CAUSES.add(
    "charge-is-move", "gibson-1", "A charge is {unit}'s whole move.", 'Choose its way with "charge TARGET via HEX".'
)
CHARGE_TOO_FAR = CAUSES.add(
    "charge-too-far", "gibson-1.1", "{unit} is {distance} hexes from {hex}, and charges from {most} at most."
)
CHARGE_FROM_ZONE = CAUSES.add("charge-from-zone", "gibson-1.1", "{unit} is in an enemy zone, and cannot charge.")
NO_CHARGE_ROUTE = CAUSES.add("no-charge-route", "gibson-1.2", "{unit} can reach no free hex that touches {hex}.")
NO_POST = CAUSES.add(
    "no-post",
    "gibson-1.2",
    "Each hex that {unit} can reach beside {hex} is full: {holders}.",
    "Charge on an earlier line.",
)
CHARGE_IS_ATTACK = CAUSES.add("charge-is-attack", "attack-once", "{unit} is charging, and that is its attack.")
SUPPORT_ONLY = CAUSES.add("support-only", "gibson-b1", "{hex} is charged, so an attack on it has no other target.")
SUPPORT_LAPSES = CAUSES.add("support-lapses", "gibson-2.4", "The guns' own throw took the place of the support.")
BEYOND_RANGE = CAUSES.add(
    "beyond-range", "gibson-c1", "{unit} is {distance} hexes from {hex}, and bombards at {most} at most."
)
