"""What each version of The Great Redoubt rules differently from the one before."""

from pbem.engine.corrections import Correction
from pbem.rules.common.drill.corrections import AT_WILL_SPELLING, MARCH_TARGET

ROUT_PRIORITY = Correction(
    "fix-rout-priority",
    2,
    before="No retreat ever goes nearer the nearest enemy, however far off he is. With no such path a unit is lost.",
    now="An enemy more than six hexes from the path does not count. A unit that cannot help going nearer one keeps out "
    "of enemy zones and as far off as it can, a rout making for its depot. It is lost only when it is shut in or "
    "leaves the map, and the report says which, and by what.",
)
ENTRY_HEXES = Correction(
    "fix-entry-hexes",
    2,
    before="With `flank-attack` no Russian may stop in the six entry hexes, even if the French send nobody round.",
    now="Once the set-up is over, there are entry hexes only if a force has been sent round the flank.",
)
SWAP = Correction(
    "fix-swap",
    2,
    before="A move must end in a hex that has room at that moment, so two brigades cannot change places.",
    now="A `move` may end in the hex of a friend who has yet to make his own move or march. If the friend stays after "
    "all, the unit turns back along its path.",
)
RETAKEN_GUNS = Correction(
    "fix-retaken-guns",
    2,
    before="Guns that this turn's moves will retake fire under `all fire`, but an order that names them is refused.",
    now="They may be ordered to fire like any other battery.",
)
TRUE_CAUSES = Correction(
    "fix-true-causes",
    2,
    before="Fire or an assault that earlier combat has overtaken, and a march that combat has ended, go unreported.",
    now="Their commander is told, with the cause. A lapse or a march's end names what stood in the way, and a "
    "morale check shows the leader's bonus. No outcome changes.",
)

CORRECTIONS = (ROUT_PRIORITY, MARCH_TARGET, ENTRY_HEXES, SWAP, RETAKEN_GUNS, AT_WILL_SPELLING, TRUE_CAUSES)
