"""What each version of Napoleon rules differently from the one before."""

from pbem.engine.corrections import Correction

LOST_APPROACH = Correction(
    "fix-lost-approach",
    2,
    before="The defender may never retreat to a town that the attacker came from, even if his own side has taken it.",
    now="A town that the defender's side now holds is no longer the attacker's, and the defender may retreat to it.",
)
SQUARE_HOLDS = Correction(
    "fix-square-holds",
    2,
    before="A square breaks the moment that no enemy is engaged with it, so cavalry that rides out and in breaks it.",
    now="A square breaks only at the start of its owner's battle turn, if no enemy is then engaged with it.",
)
VICTOR_REINFORCES = Correction(
    "fix-victor-reinforces",
    2,
    before="A block in a battle cannot be ordered to reinforce another, though the plan sends it once its own is won.",
    now="It may be ordered to, even if it also fires or moves. If its own battle is not won in that battle turn, the "
    "order lapses.",
)
PLAN_FEEDS = Correction(
    "fix-plan-feeds",
    2,
    before="The battle plan sends its reserve by the columns' strengths alone, and moves no block between columns.",
    now="It first feeds a column that is breaking, from the reserve or else from a quiet column that can spare one.",
)
TRUE_CAUSES = Correction(
    "fix-true-causes",
    2,
    before="Reports do not say why a plan gives up, what bars a retreat, or why a block stands elsewhere than ordered.",
    now="They do, and a lapse has a more exact cause. No outcome changes.",
)

CORRECTIONS = (LOST_APPROACH, SQUARE_HOLDS, VICTOR_REINFORCES, PLAN_FEEDS, TRUE_CAUSES)
