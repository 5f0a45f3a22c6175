"""A general's plan follows from what he lacks, and posts his units accordingly."""

from random import Random

from pbem.board.hexes import Grid
from pbem.rules.common.hex.plans import Force, Outlook, Stake, Task

FARM, BRIDGE, CASTLE = Stake("0505", 6, ours=True), Stake("1005", 4, ours=False), Stake("3005", 20, ours=False)
OURS = [Force("foot", "0505", 4, 4), Force("horse", "0605", 6, 6, holds_ground=False)]
THEIRS = [Force("guard", "1005", 9, 4)]
OUTLOOK = Outlook(Grid(30, 9), [FARM, BRIDGE, CASTLE], OURS, THEIRS, turns_left=3)


def test_a_side_that_is_winning_holds_what_it_has():
    plan = next(OUTLOOK.plans(0, Random(0)))
    assert plan.tasks == {FARM.at: Task.HOLD, BRIDGE.at: Task.GIVE_UP, CASTLE.at: Task.GIVE_UP}
    assert plan.daring < 0


def test_a_side_that_is_losing_goes_for_what_it_can_reach_in_time_and_leaves_a_garrison():
    plan = next(OUTLOOK.plans(3, Random(0)))
    assert plan.tasks == {FARM.at: Task.HOLD, BRIDGE.at: Task.TAKE, CASTLE.at: Task.GIVE_UP}
    assert plan.daring > 0
    postings = OUTLOOK.postings(plan)
    assert (postings.garrisons, postings.goals["foot"]) == ({"foot"}, FARM.at)


def test_nothing_is_left_to_change_once_time_is_up():
    assert Outlook(OUTLOOK.grid, OUTLOOK.stakes, OURS, THEIRS, turns_left=0).prospects() == 0
