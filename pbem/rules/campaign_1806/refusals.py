"""The reasons for which only 1806 refuses an order, or lets it lapse."""

from pbem.engine.refusals import Cause

NO_INITIATIVE = Cause("no-initiative", "initiative", "{unit} is out of command, and has failed its initiative.")
ONE_HEX = Cause(
    "one-hex",
    "theissen-grand",
    "Without grand batteries, only guns in one hex bombard together.",
    "Give each a target.",
)
NO_BATTERY = Cause(
    "no-battery",
    "theissen-grand",
    "Guns in several hexes bombard together only if the hexes adjoin and a leader is with one of them.",
)

CAUSES = {cause.id: cause for cause in (NO_INITIATIVE, ONE_HEX, NO_BATTERY)}
