"""Each way of taking back a trial means the same in every rule set."""

from contextlib import suppress

import pytest

from pbem import rules as rule_sets
from pbem.engine.canonical import encode
from pbem.engine.play import Play
from pbem.engine.refusals import NOT_AWAITED, Refusal
from pbem.engine.setup import opening_state


@pytest.fixture(params=rule_sets.NAMES)
def trial(request):
    """A field, its one unit, and a function that moves the unit."""
    rules = rule_sets.load(request.param)
    board, start, goal = ({}, "0505", "0506") if rules.on_hexes else ({"roads": [["Ligny", "Namur"]]}, "Ligny", "Namur")
    state = opening_state(rules, {"map": board, "units": {"a": {"side": "french", "at": start}}})
    field = rules.field_of(state.position, Play.idle(rules.version, state.place))
    (unit,) = rules.units_of(state.position)
    return field, unit, lambda: field.put(unit, goal) if rules.on_hexes else setattr(unit, "at", goal)


@pytest.mark.parametrize(
    ("way", "refused", "kept"),
    [
        ("undone_if_refused", False, True),
        ("undone_if_refused", True, False),
        ("always_undone", False, False),
        ("always_undone", True, False),
    ],
)
def test_a_trial_is_kept_only_if_it_may_be_and_is_not_refused(trial, way, refused, kept):
    field, unit, move = trial
    before = encode(field.position)
    with suppress(Refusal), getattr(field, way)([unit]):
        move()
        if refused:
            raise NOT_AWAITED()
    assert (encode(field.position) != before) == kept
    move()  # which fails if the field has lost track of the unit
