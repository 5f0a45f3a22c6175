"""Days and hours as people write them."""

from datetime import date, time

import pytest

from pbem.errors import PbemError
from pbem.notation.dates import day_in, hour_in

TODAY = date(2026, 12, 25)  # a Friday


@pytest.mark.parametrize(
    "text",
    [
        "2027-01-14",
        "14 January",
        "Jan 14th",
        "the 14th of Jan.",
        "14/1",
        "1/14",
        "14.01.2027",
        "1/14/27",
        "Thu, 14 Jan",
    ],
)
def test_one_day_in_many_spellings(text):
    assert day_in(text, TODAY) == date(2027, 1, 14)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Monday", date(2026, 12, 28)),
        ("friday", date(2027, 1, 1)),
        ("tomorrow", date(2026, 12, 26)),
        ("2027-03-04", date(2027, 3, 4)),
        ("3/3", date(2027, 3, 3)),
        ("20 December", date(2026, 12, 20)),
        ("1 Sept", date(2027, 9, 1)),
    ],
)
def test_a_day_is_the_next_of_its_kind_unless_it_has_only_just_gone_by(text, day):
    assert day_in(text, TODAY) == day


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("3/4", "could be 4 March 2027 or 3 April 2027"),
        ("01.02.2027", "could be 2 January 2027 or 1 February 2027"),
        ("Monday 14 January", "is a Thursday"),
        ("30 February", "not a date"),
        ("January", "not a date"),
        ("14", "not a date"),
        ("", "not a date"),
    ],
)
def test_a_doubtful_day_is_refused_with_the_cause(text, why):
    with pytest.raises(PbemError, match=why):
        day_in(text, TODAY)


@pytest.mark.parametrize("value", ["20:00", "8 pm", "8:00PM", "20h", 20, time(20)])
def test_one_hour_in_many_spellings(value):
    assert hour_in(value) == time(20)
