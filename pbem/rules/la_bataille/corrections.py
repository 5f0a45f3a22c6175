"""What each version of La Bataille rules differently from the one before."""

from pbem.engine.corrections import Correction
from pbem.rules.common.drill.corrections import AT_WILL_SPELLING, MARCH_TARGET

ROUT_PRIORITY = Correction(
    "fix-rout-priority",
    2,
    before="No retreat ever goes nearer the nearest enemy, however far off he is. With no such path a unit surrenders.",
    now="An enemy more than six hexes from the path does not count. A unit that cannot help going nearer one keeps out "
    "of enemy zones and as far off as it can, a rout making for its depot. It surrenders only when it is shut in, and "
    "the report says by what.",
)

CORRECTIONS = (ROUT_PRIORITY, MARCH_TARGET, AT_WILL_SPELLING)
