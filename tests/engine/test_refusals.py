"""Every bad line is named, with its rule and reason, all at once; nothing is rolled or half applied."""

import pytest

from support.commands import pbem
from support.turns import block, contents, move, report, send, status, unit


def test_all_errors_come_at_once_and_nothing_runs(game):
    before = contents(game / "steps")
    output = move(
        game,
        "1/92 move to 0504",
        "2/92 move 0711",
        "8Cur charge 1/42",
        "Foy-Art move 1111",
        "1/Léger form lime",
        "if 1/92 routed: 8Cuir halt",
        exits=1,
    )
    assert "5 errors" in output
    assert "line 2: 1/92 move to 0504 Refused [move-cost]" in output
    assert "line 4: 8Cur charge 1/42 Unknown name [order-names]" in output
    assert "Did you mean 8Cuir?" in output
    assert "line 5: Foy-Art move 1111 Refused [move-barred]" in output
    assert "line 6: 1/Léger form lime Malformed [order-syntax]" in output
    assert "line 7: if 1/92 routed: 8Cuir halt Ambiguous [order-names]" in output
    assert contents(game / "steps") == before
    assert status(game)["waiting"] == ["french"]


def test_a_refusal_shows_its_arithmetic(game):

    output = send(game, "2/92 form line 1 then move to 0705", exits=1)
    assert "costs 8, has 7: line 1, 7 x clear 1" in output
    assert "It can get as far as 0706" in output
    output = send(game, "1/92 form line 11 then face 7 then move 0412 0313 0213", exits=1)
    assert "costs 8, has 7: line 1, turn 2, 2 x clear 1, woods 3" in output


def test_force_drops_bad_lines_whole_and_says_so(game):
    pbem("adjudicate", game, "-", "--force", input=block(game, "1/92 move 0511 then fire 0507", "2/92 move 0711"))
    assert (unit(game, "1/92")["at"], unit(game, "2/92")["at"]) == ("0512", "0711")
    assert "This line was dropped" in report(game, "french")
    assert "dropped" not in report(game, "allied")


def test_force_without_orders_runs_on_defaults(game):
    pbem("adjudicate", game, status=1)
    pbem("adjudicate", game, "--force")
    assert status(game)["waiting"] == ["allied"]
    assert "without a move from french" in report(game, "allied")


@pytest.mark.parametrize(
    "lines",
    [
        ("1/92 move 0511", "0510 0509"),
        ("1/92 move 0511", "then form line"),
        ("1/92 move 0511 then form line", "1"),
        ("8Cuir charge 1/42", "via 1313"),
        ("dispatch allied: Hold the farm", "until four."),
    ],
)
def test_an_unreadable_tail_takes_its_line_with_it(game, lines):
    output = send(game, *lines, exits=1)
    assert "2 errors" in output
    assert f"line 2: {lines[0]} Malformed [order-wrapped]" in output


@pytest.mark.parametrize("lines", [("1/92 move 0511", "3/92 move 0510"), ("1/92 move 0511 # and", "0510")])
def test_a_line_that_cannot_be_a_tail_fails_alone(game, lines):
    assert "1 error " in send(game, *lines, exits=1)


def test_a_subject_is_ones_own_and_a_target_the_enemys(game):
    move(game, "1/92 move to 0508 then fire 1/92")
    assert "1/92 fires on Allied 1/92 at 0507" in report(game, "french")
    assert "is an enemy unit" in send(game, "2/92 halt", who="allied", exits=1)


@pytest.mark.parametrize(
    ("first", "cause"),
    [
        ("orders qb2 french step 1", '"orders qb1 french step 1"'),
        ("orders qb1 french step 2", '"orders qb1 french step 1"'),
        ("orders qb1 french step 0", "the next is 1"),
        ("orders qb1 prussian step 1", "french and allied"),
        ("orders qb1 umpire step 1", "french and allied"),
        ("orders qb1 french step 1 key 7KQ2-M9XD", "key is wrong"),
    ],
)
def test_a_block_that_does_not_fit_is_refused_even_by_force(game, first, cause):
    assert cause in pbem("adjudicate", game, "-", "--force", input=f"{first}\npass\nend", status=1)
    assert status(game)["step"] == 0
