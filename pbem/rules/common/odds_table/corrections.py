"""The corrections that the odds-table games share. Each rule set lists them among its own."""

from pbem.engine.corrections import Correction

ONE_BOMBARDED = Correction(
    "fix-one-bombarded",
    2,
    before="Guns at a distance may join an attack on several hexes, if they have the range to one.",
    now="Guns that bombard attack one hex, and may not join an attack on two.",
)
SWAP = Correction(
    "fix-swap",
    2,
    before="Stacking counts after each move, so a hex must be left on an earlier line than the one that fills it.",
    now="Stacking counts when all movement is over, so two friends may change places. If the move of one lapses, the "
    "other goes back.",
)
BOTH_DEMORALISED = Correction(
    "fix-both-demoralised",
    2,
    before="In an exchange the defender's loss counts first, and under `first_only` spares the attacker.",
    now="One result that takes both sides to the threshold demoralises both. If both then meet sudden terms of one "
    "rank, the term listed first wins.",
)
SUDDEN_VICTORY = Correction(
    "fix-sudden-victory",
    2,
    before="Sudden terms are judged at the end of the player turn.",
    now="A sudden victory ends the game at once, and the remaining attacks are not fought.",
)
MARCH_TARGET = Correction(
    "fix-march-target",
    2,
    before="Any order to attack ends a unit's earlier march, and is judged from where the unit stands.",
    now="An order to attack ends a march only if it is legal where the unit stands. Otherwise the march goes on, and "
    "the order is judged from where this turn's part of it ends.",
)
TRUE_CAUSES = Correction(
    "fix-true-causes",
    2,
    before="A report gives some lapses a general reason, and is silent on an advance or arrival that fails.",
    now="A report names the cause of each, and what shut in a unit that had no retreat. No result changes.",
)
JOINT_WISHES = Correction(
    "fix-joint-wishes",
    2,
    before="Where several orders make one attack, the `advance` and `push` of all but the first are ignored.",
    now="Those of every order count, the first order's first.",
)

CORRECTIONS = (ONE_BOMBARDED, SWAP, BOTH_DEMORALISED, SUDDEN_VICTORY, MARCH_TARGET, TRUE_CAUSES, JOINT_WISHES)
