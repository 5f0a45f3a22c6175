"""The reasons for which only Borodino refuses an order."""

from pbem.engine.refusals import Cause

NO_CHARGES = Cause("no-charges", "gibson-1", "This game is played without charges.", "Move, then attack.", True)
NOT_CAVALRY = Cause("not-cavalry", "gibson-1", "{unit} is not cavalry.", firm=True)
CHARGE_IS_MOVE = Cause(
    "charge-is-move", "gibson-1", "A charge is {unit}'s whole move.", 'Choose its way with "charge TARGET via HEX".'
)
CHARGE_TOO_FAR = Cause(
    "charge-too-far", "gibson-1.1", "{unit} is {distance} hexes from {hex}, and charges from {most} at most."
)
CHARGE_FROM_ZONE = Cause("charge-from-zone", "gibson-1.1", "{unit} is in an enemy zone, and cannot charge.")
NO_CHARGE_ROUTE = Cause("no-charge-route", "gibson-1.2", "{unit} can reach no free hex that touches {hex}.")
SUPPORT_ONLY = Cause("support-only", "gibson-b1", "{hex} is charged, so an attack on it has no other target.")
SUPPORT_LAPSES = Cause("support-lapses", "gibson-2.4", "The guns' own throw took the place of the support.")
BEYOND_RANGE = Cause(
    "beyond-range", "gibson-c1", "{unit} is {distance} hexes from {hex}, and bombards at {most} at most."
)

CAUSES = {cause.id: cause for cause in list(globals().values()) if isinstance(cause, Cause)}
