"""The search that every route is found with."""

from random import Random

from pbem.board.hexes import Grid
from pbem.board.search import CostsTo, Search

ROADS = {"a": {"b": 1, "c": 4}, "b": {"a": 1, "c": 2, "d": 6}, "c": {"a": 4, "b": 2, "d": 3}, "d": {"b": 6, "c": 3}}


def test_only_the_cheapest_way_to_each_key_is_visited_and_the_cheapest_first():
    search, visited = Search(), []
    search.offer(("a", 0), "a", 0)
    for path, cost in search:
        visited.append((path, cost))
        for town, step in ROADS[path[-1]].items():
            search.offer((path + town, cost + step), town, cost + step)
    assert visited == [("a", 0), ("ab", 1), ("abc", 3), ("abcd", 6)]


def test_of_equals_the_first_offered_wins_unless_a_rank_says_otherwise():
    search = Search()
    for state, key in (("first", "x"), ("as cheap", "x"), ("second", "y")):
        search.offer(state, key, 2)
    search.offer("dear but urgent", "z", 9, rank=1)
    assert (search.improves("x", 2), search.improves("x", 1), search.improves("w", 99)) == (False, True, True)
    assert list(search) == ["dear but urgent", "first", "second"]


def test_costs_to_a_goal_are_the_same_in_whatever_order_they_are_asked_for():
    for asked in ("abcde", "edcba", "cabed"):
        costs = CostsTo("a", lambda town: ROADS[town].items())
        assert {town: costs.of(town) for town in asked} == {"a": 0, "b": 1, "c": 3, "d": 6, "e": None}


def test_a_search_that_heads_for_one_hex_finds_the_same_costs_and_looks_at_fewer():
    grid, stream = Grid(30, 30), Random(1)
    prices = {name: stream.choice([2, 2, 2, 3, 7]) for name in grid}
    looked_at = []

    def arrivals(name):
        looked_at.append(name)
        return [(near, prices[name]) for near in grid.neighbours(name).values()]

    even = CostsTo("1515", arrivals)
    aimed = CostsTo("1515", arrivals, lambda a, b: 2 * grid.distance(a, b))
    assert (aimed.at_least("1503"), even.at_least("1503")) == (24, 0)
    aimed.of("1503")
    aimed_looks = len(looked_at)
    even.of("1503")
    assert aimed_looks < len(looked_at) - aimed_looks
    assert all(aimed.of(name) == even.of(name) for name in stream.sample(list(grid), 900))
    assert aimed.of("") is None
