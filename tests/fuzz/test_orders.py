"""Whatever is typed as orders is refused clearly, or can be adjudicated and leaves a sound position."""

import re
from functools import cache
from importlib import import_module
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbem.engine.canonical import encode
from pbem.engine.check import check
from pbem.engine.dice import KeyedDice
from pbem.engine.reader import Reader
from pbem.engine.step import awaited, run_step
from pbem.engine.views import Seal
from pbem.engine.visibility import view_of
from pbem.judge.orders.submission import OrderFile, check_on_view
from pbem.judge.scenarios.scenario_file import ScenarioFile
from pbem.judge.steps import read_sheets
from pbem.notation.blocks import statements
from pbem.reports.layout import as_text
from pbem.reports.receipt import receipt
from pbem.reports.report import report_text

from support.fuzz import SCALE, SCENARIOS, damaged, examples, outcome
from support.post import standing
from support.post import without_delays as without_delays
from support.turns import block, contents, send

STEPS = 3 if SCALE == 1 else 24
_COMMON = (
    "if not then and except in to via at toward all own enemy empty friendly : , ; # standing default pause before "
    "pass cancel dispatch protest offer draw resign case umpire end with advance push 0 1 2 7 12 13 999 0000 9999 "
    "1:1 3:1 ne - ² left centre right reserve"
)
COMMON = _COMMON.split()


def view_for(rules, state, seat, events=(), sheets=None):
    return view_of(rules, state, events, sheets or {}, seat, Seal(step=1))


@cache
def moments(scenario):
    """The rules, and for each move of a computer game: the state, the commander's view, and what the computer wrote."""
    name, *options = scenario.split("+")
    file, random, found = ScenarioFile.named(name), Random(scenario), []
    rules, state = file.rules, file.opening(switches=dict.fromkeys(options, True))
    for _ in range(STEPS):
        sheets = {}
        for seat in (seat for seat in state.seats if seat.name in awaited(rules, state)):
            view = view_for(rules, state, seat)
            lines = rules.draft(view, "random" if SCALE == 1 else "purposeful", random)
            found.append((state, view, lines))
            sheets[seat.name] = check(rules, view, list(statements("\n".join(lines)))).sheet()
        if sheets:
            state, _ = run_step(rules, state, sheets, KeyedDice(random.randbytes(8)))
    return rules, found


@cache
def lines_for(scenario, index):
    """The computer's lines with their words and subjects mixed up, and lines put together from the vocabulary."""
    rules, found = moments(scenario)
    _, view, drafted = found[index]
    reader = Reader(rules, view)
    language, pieces = reader.language, reader.names.pieces
    everything = [line for _, _, lines in found for line in lines]
    usages = re.findall(r"[a-z]+", " ".join(topic.usage for topic in rules.topics))
    own = [name for piece in pieces if piece.side == view.reader.side for name in (piece.name, *piece.groups)]
    subject = st.sampled_from([*dict.fromkeys(own), "all"])
    thing = st.sampled_from([each for piece in pieces for each in (piece.name, piece.at) if each])
    word = st.one_of(
        thing,
        st.sampled_from([*COMMON, *usages, *language.verbs, *language.states, *(phase.name for phase in rules.phases)]),
        st.sampled_from(" ".join(everything).split() or COMMON),
        st.text(max_size=3),
    )
    rest = st.lists(thing | word, max_size=3).map(" ".join)
    deed = st.builds("{} {}".format, st.sampled_from(list(language.verbs)), thing | rest)
    own_line = st.sampled_from(drafted or ["pass"])
    deeds = deed | own_line.map(lambda line: line.partition(" ")[2])

    def with_word(line, place, new):
        words = line.split()
        words[place % len(words)] = new
        return " ".join(words)

    order = st.one_of(
        own_line,
        st.builds(with_word, own_line, st.integers(0, 8), word),
        st.builds("{} {}".format, subject, deeds),
        st.builds("{}, {} {}".format, subject, subject, deeds),
        st.builds("{} then {}".format, own_line, deeds),
    )
    test = st.sampled_from(["empty", "not empty", "enemy", *language.states])
    return st.one_of(
        order,
        st.builds("if {} {}: {}".format, thing, test, order),
        st.builds("standing {} {} {}".format, subject, st.sampled_from(list(language.topics)), rest),
        st.sampled_from([f"pause before {phase.name}" for phase in rules.phases]),
        st.builds("cancel {}".format, subject),
        st.lists(word, max_size=6).map(" ".join),
    )


@pytest.mark.parametrize("scenario", [*SCENARIOS, "gemioncourt+premier"])
@examples(15)
@given(st.data())
def test_what_is_accepted_can_be_adjudicated(scenario, data):
    rules, found = moments(scenario)
    index = data.draw(st.integers(0, len(found) - 1))
    state, view, _ = found[index]
    blocks = data.draw(st.lists(st.lists(lines_for(scenario, index), min_size=3, max_size=12), min_size=1, max_size=2))
    text = "".join("\n".join([f"orders case {view.reader.name} step 2 add", *lines, "end\n"]) for lines in blocks)
    before = encode(view)
    submission = check_on_view(rules, view, OrderFile("orders.txt", text.encode()))
    assert encode(view) == before
    assert submission.receipts or all(submission.rejections)
    for each in submission.receipts[-1:]:
        assert each.verdict.split()[0] in as_text(receipt(each))
        assert all(entry.refusal.reason and not entry.orders for entry in each.checked.entries if entry.refusal)
        sheets = read_sheets(rules, encode({view.reader.name: each.checked.sheet()}), "The orders")
        after, events = run_step(rules, state, sheets, KeyedDice(data.draw(st.binary(min_size=1, max_size=1))))
        import_module(f"support.invariants.{rules.name.replace('-', '_')}").hold(after)
        assert rules.position_faults(after.position) == []
        for seat in after.seats:
            assert report_text(rules, view_for(rules, after, seat, events, sheets))


def test_a_damaged_file_is_taken_whole_or_leaves_the_earlier_orders(game, tmp_path):
    sound = block(game, "1/Léger move to 0910 then form carré  # here", "8Cuir move 1313; 2/92 halt")
    send(game, "1/92 halt")
    path, earlier = tmp_path / "orders.txt", game / "pending" / "0001-french.json"
    steps, stored = contents(game / "steps"), earlier.read_bytes()

    @examples(40)
    @given(st.sampled_from(["utf-8", "utf-16", "cp1252"]).flatmap(lambda name: damaged(sound.encode(name))))
    def submitted(data):
        path.write_bytes(data)
        earlier.write_bytes(stored)
        taken, said = outcome("submit", game, path)
        assert contents(game / "steps") == steps
        assert "These orders are accepted" in said or (not taken and standing(game) == ["1/92 halt"])

    submitted()
