"""A chart as an owner copies it, and whatever an umpire types to amend a game, is refused with a reason or played."""

from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbem import rules
from pbem.engine.acts import Amend, perform
from pbem.engine.dice import NoDice
from pbem.engine.documents.tables import plain_data
from pbem.errors import PbemError

from support.fuzz import examples, places_in
from support.fuzz_scenarios import WORDS, is_played, opened_small, play_a_step, small, toml_of

FIGURES = st.sampled_from(["0", "1", "2", "3", "01", "1.5", "1,5", "1½", "0.0", "999", "1000", "²", ""])
ODDS = st.builds(
    "{}{}{}{}{}".format,
    st.sampled_from(["", "", "<", "≥"]),
    FIGURES,
    st.sampled_from([":", "-", " to ", "/", "\u2013", " "]),
    FIGURES,
    st.sampled_from(["", "", "+", " or more"]),
)
RESULTS = st.sampled_from(["Dr", "A Elim", "exchange", "Ex*", "", "\u2014", "NE", "D", "Dr2", "1", "•"])
USUAL_COLUMNS = ["1-2", "1 to 1", "1.5:1", "2/1", "6-1+"]
OTHER_FIELDS = ["terrain", "height", "turn", "entry", "points", "holder", "lost"]
LIKELY_VALUES = st.sampled_from(["0", "1", "2", "7", "-4", "999", "true", "gone", "woods", "[1, 2]", "[]", "Dr"])


@st.composite
def charts(draw):
    columns = USUAL_COLUMNS[: draw(st.integers(1, len(USUAL_COLUMNS)))]
    columns[draw(st.integers(0, len(columns) - 1))] = draw(ODDS)
    rows = {die: ["Dr"] * len(columns) for die in "123456"}
    for die in draw(st.lists(st.sampled_from(["1", "6", "7", "01"]), max_size=2)):
        rows[die] = [draw(RESULTS)] * draw(st.sampled_from([len(columns), len(columns), 1]))
    return {"columns": columns, "rows": rows}


@examples(15)
@given(st.sampled_from(["borodino", "campaign-1806"]), charts())
def test_a_printed_chart_is_refused_or_played(name, chart):
    is_played(toml_of(small(name) | {"tables": {"combat": chart}}))


@cache
def amendments(name):
    """Of any kind, with the fields and figures that this rule set has, and values that fit them or do not."""
    opened = opened_small(name)
    position = opened.opening().position
    tables = plain_data(position.setting.tables)
    figures = sorted({".".join(map(str, path)) for path in places_in(tables) if all(type(key) is str for key in path)})
    units = list(small(name)["units"])
    places = [row["at"] for row in small(name)["units"].values() if row.get("at")] or ["Ligny"]
    fields = [*opened.rules.unit_type.__struct_fields__, *OTHER_FIELDS]
    values = ODDS | st.sampled_from([*WORDS, *places]) | LIKELY_VALUES

    def of(kinds, names, keys):
        changes = st.dictionaries(st.sampled_from(keys), values, min_size=1, max_size=2)
        what, name = st.sampled_from(kinds), st.sampled_from(names)
        return st.builds(Amend, what=what, name=name, values=changes, reason=st.just("A slip"))

    return st.one_of(
        of(["table"], [""], figures),
        of(["unit", "arrival"], units, fields),
        of(["hex", "road", "score"], [*places, "french", "0101-0102", "Ligny,Namur"], fields),
    )


@pytest.mark.parametrize("name", rules.NAMES)
@examples(10)
@given(st.data())
def test_an_amendment_is_refused_or_leaves_a_game_that_can_be_played(name, draws):
    opened = opened_small(name)
    try:
        state, _ = perform(opened.rules, opened.opening(), draws.draw(amendments(name)), {}, NoDice(), None)
    except PbemError as error:
        assert error.message
    else:
        if not state.outcome:
            play_a_step(opened, state)
