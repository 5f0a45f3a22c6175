"""Whatever is in a scenario or a unit list, it is refused with a reason, or else it can be played."""

import csv
import io
import tempfile
from copy import deepcopy
from datetime import date
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbem import rules
from pbem.engine.documents.tables import plain_data
from pbem.engine.drafts import QUICK_STYLES

from support.fuzz_scenarios import WORDS, is_played, opened_small, small, toml_of

SCALARS = st.sampled_from([*WORDS, 0, 1, 2, 7, -1, 30, 200, 999, 10**30, 1.5, float("nan"), True, date(1815, 6, 18)])
VALUES = SCALARS | st.lists(SCALARS, max_size=3) | st.dictionaries(st.sampled_from(WORDS), SCALARS, max_size=2)


def spots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from spots(value[key])


@cache
def vocabulary(name):
    """Every key and value of a position in play, so that a mutation can reach the fields that no built-in uses."""
    opened = opened_small(name)
    state = opened.opening()
    found = [*spots(plain_data(state)), *spots(small(name))]
    fields = [*opened.rules.unit_type.__struct_fields__, "turn", "phase", "side", "grid", "key", "columns_from"]
    keys = sorted({*fields, *(key for _, key in found if isinstance(key, str) and not key[0].isdigit())})
    texts = {holder[key] for holder, key in found if isinstance(holder[key], str)}
    return keys, sorted(texts | {phase.name for phase in opened.rules.phases})


@st.composite
def mutated(draw, name):
    document, (keys, texts) = deepcopy(small(name)), vocabulary(name)
    for _ in range(draw(st.integers(1, 3))):
        holder, key = document, draw(st.sampled_from(["units", "units", "map", "tables", *document]))
        while isinstance(inner := holder.get(key) if isinstance(holder, dict) else holder[key], dict | list) and inner:
            if draw(st.integers(0, 7)) == 7:
                break
            holder, key = inner, draw(st.sampled_from(list(inner) if isinstance(inner, dict) else range(len(inner))))
        value = draw(VALUES | st.sampled_from(texts))
        match draw(st.sampled_from(["set", "set", "add", "remove"])):
            case "add" if isinstance(holder, dict):
                holder[draw(st.sampled_from(keys))] = value
            case "remove" if key in holder or isinstance(holder, list):
                del holder[key]
            case _:
                holder[key] = value
    return document


@pytest.mark.parametrize("name", rules.NAMES)
def test_the_scenario_that_is_mutated_is_sound(name):
    assert is_played(toml_of(small(name)))


@given(st.sampled_from(rules.NAMES).flatmap(mutated), st.sampled_from(QUICK_STYLES))
def test_a_mutated_scenario_is_refused_or_played(document, style):
    is_played(toml_of(document), style=style)


SPLICES = st.lists(
    st.tuples(
        st.floats(0, 1), st.integers(0, 9), st.binary(max_size=3) | st.text("\"'[]{}=,.;#\n\t\\0a").map(str.encode)
    ),
    max_size=3,
)


def spliced(data, splices):
    for where, cut, new in splices:
        start = int(where * len(data))
        data = data[:start] + new + data[start + cut :]
    return data


@given(st.sampled_from(rules.NAMES), SPLICES.filter(bool))
def test_a_damaged_file_is_refused_or_played(name, splices):
    document = {key: value for key, value in small(name).items() if key not in ("tables", "description")}
    is_played(spliced(toml_of(document), splices))


@given(st.sampled_from(rules.NAMES), st.data(), SPLICES, st.sampled_from(",;\t"))
def test_a_mutated_unit_list_is_refused_or_played(name, data, splices, delimiter):
    units = [{"name": key, **row} for key, row in small(name)["units"].items()]
    fields = st.sampled_from(rules.load(name).unit_type.__struct_fields__)
    cells = st.sampled_from(WORDS) | st.sampled_from(vocabulary(name)[1]) | st.text(max_size=4)
    for row, field, cell in data.draw(st.lists(st.tuples(st.sampled_from(units), fields, cells), max_size=3)):
        row[field] = cell
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in units for key in row)), delimiter=delimiter)
    writer.writeheader()
    writer.writerows({k: "-".join(map(str, v)) if isinstance(v, list) else v for k, v in row.items()} for row in units)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "mine.csv").write_bytes(spliced(text.getvalue().encode(), splices))
        is_played(toml_of(small(name) | {"units": {"file": "mine.csv"}}), str(Path(folder, "mine.toml")))
