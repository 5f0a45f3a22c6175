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
