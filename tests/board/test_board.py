"""Hex geometry."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbem.board.hexes import Grid
from pbem.board.hexmap import compress, expand
from pbem.board.sight import obstruction
from pbem.board.spread import share_out

GRID = Grid(12, 12)
HEXES = st.sampled_from(list(GRID))


@pytest.mark.parametrize(
    ("low", "name", "around"),
    [
        ("even", "0505", "0504 0604 0605 0506 0405 0404"),
        ("even", "0605", "0604 0705 0706 0606 0506 0505"),
        ("odd", "0505", "0504 0605 0606 0506 0406 0405"),
    ],
)
def test_neighbours_go_clockwise_from_north(low, name, around):
    assert Grid(12, 12, low).neighbours(name) == dict(zip((12, 2, 4, 6, 8, 10), around.split(), strict=True))


@given(HEXES)
def test_distance_counts_steps(start):
    steps, frontier = {start: 0}, [start]
    for here in frontier:
        for near in set(GRID.neighbours(here).values()) - set(steps):
            steps[near] = steps[here] + 1
            frontier.append(near)
    assert steps == {name: GRID.distance(start, name) for name in GRID}
    assert set(GRID.within(start, 3)) == {name for name, count in steps.items() if count <= 3}


def test_bearings():
    assert [GRID.bearing("0505", name) for name in ("0501", "0603", "0704", "0905", "0509", "0105")] == [
        12,
        1,
        2,
        3,
        6,
        9,
    ]


@given(HEXES, HEXES, st.sets(HEXES, max_size=30))
def test_sight_is_mutual(a, b, woods):
    assert (obstruction(GRID, a, b, woods.__contains__) is None) == (
        obstruction(GRID, b, a, woods.__contains__) is None
    )


def test_along_a_hexside_both_hexes_must_block():
    assert obstruction(GRID, "0505", "0705", {"0604"}.__contains__) is None
    assert obstruction(GRID, "0505", "0705", {"0604", "0605"}.__contains__)
    assert obstruction(GRID, "0505", "0502", {"0503", "0505", "0502"}.__contains__) == "0503"


@given(st.sets(HEXES))
def test_runs_of_hexes_expand_to_what_they_were(hexes):
    assert set(expand(GRID, compress(GRID, hexes))) == hexes


def test_hexes_go_to_the_nearest_and_spares_in_order_to_those_that_they_suit():
    origins, hexes = ["0501", "0508", "0512"], ["0506", "0505", "0507", "0101", "0102", "0103"]
    barred = {(0, "0506"), (0, "0505"), (2, "0506"), (2, "0505"), (0, "0101")}
    given = share_out(GRID, origins, hexes, lambda index, name: (index, name) not in barred)
    assert given == {1: "0507", 2: "0101", 0: "0102"}
