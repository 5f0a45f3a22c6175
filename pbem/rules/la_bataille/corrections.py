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
CARRE_ZONE = Correction(
    "fix-carre-zone",
    2,
    before="A battery in a carré has a zone, which stops infantry short of the carré and counts against retreats.",
    now="A carré has no zone, even with a battery in it. The battery joins the carré's opportunity fire.",
)
LEADER_ONCE = Correction(
    "fix-leader-once",
    2,
    before="A leader who has ridden with a charge may ride with another, and then move or follow his unit.",
    now="A leader who has ridden with a charge does not move again in that turn.",
)
TRUE_CAUSES = Correction(
    "fix-true-causes",
    2,
    before="An order that lapses gives the bare rule, and a unit that cannot retire fights without a word.",
    now="A lapse also names the units or ground behind it, and the owner of a unit that cannot retire is told.",
)

CORRECTIONS = (CARRE_ZONE, ROUT_PRIORITY, LEADER_ONCE, MARCH_TARGET, AT_WILL_SPELLING, TRUE_CAUSES)
