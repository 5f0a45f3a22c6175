"""Every rule set can run, store and report whatever it accepts; and each way of failing to is caught."""

import shutil
from importlib import import_module
from itertools import count
from pathlib import Path

import msgspec
import pytest

from pbem import rules as rule_sets
from pbem.engine.events import COMMON_EVENTS, Lapsed, PhaseBegan
from pbem.engine.seats import UMPIRE
from pbem.engine.setup import opening_state
from pbem.engine.views import Seal
from pbem.engine.visibility import view_of
from pbem.judge.scenarios.scenario_file import ScenarioFile
from pbem.reports.happenings import happenings

from support.conformance import UNTOLD, faults_of


@pytest.mark.parametrize("name", rule_sets.NAMES)
def test_the_rule_set_conforms(name):
    assert faults_of(rule_sets.load(name)) == []


def specimen(kind, text):
    """The least value of a type, with this for every text."""
    match kind:
        case msgspec.inspect.StructType():
            return kind.cls(**{field.name: specimen(field.type, text) for field in kind.fields if field.required})
        case msgspec.inspect.UnionType():
            return specimen(kind.types[0], text)
    return {"StrType": text, "IntType": 1, "BoolType": False, "DictType": {}, "VarTupleType": ()}[type(kind).__name__]


@pytest.mark.parametrize(("scenario", "path"), rule_sets.scenario_files().items(), ids=rule_sets.scenario_files())
def test_the_engines_own_events_are_worded_in_every_scenario(scenario, path):
    file = ScenarioFile.of(path.read_bytes(), scenario)
    rules, state = file.rules, opening_state(file.rules, file.document)
    unit = rules.units_of(state.position)[0].id
    events = [
        specimen(msgspec.inspect.type_info(kind), unit) for kind in COMMON_EVENTS if kind not in (PhaseBegan, Lapsed)
    ]
    view = view_of(rules, state, events, {}, UMPIRE, Seal())
    assert len([passage for passage in happenings(view, rules.narrator(view)) if passage.text]) == len(events)


# A sound order to rest, as it would be added to Borodino's verbs.py. Each test below spoils it in one way.
REST = """
from pbem.engine.corrections import Correction
from pbem.engine.events import UnitEvent
from pbem.engine.language import Verb
from pbem.engine.modifiers import Factor, Modifier
from pbem.engine.phases import OrderKind
from pbem.engine.prose import Passage
from pbem.engine.refusals import Cause, Causes
from pbem.rules.borodino.narrator import PASSAGES
from pbem.rules.borodino.refusals import CAUSES

ENGAGED = CAUSES.add("engaged", "zoc-lock", "{unit} cannot rest.")
LONGER_REST = Correction("fix-rest", 2, "Rest is short.", "Rest is long.")

class Rest(UnitOrder, frozen=True, kw_only=True, tag="rest"):
    pass

class Rested(UnitEvent, frozen=True, kw_only=True, tag="rested"):
    pass

@PASSAGES.of(Rested)
def _rested(narrator, event):
    return Passage("It rests.")

def _rest(field, order):
    for unit in field.named(order.units):
        if field.is_night:
            raise ENGAGED(unit=unit.name)
        rule = "night" if unit.moved else "march"
        field.emit(Rested(rule=rule, unit=unit.id))
        field.eliminate(unit, "results")
    return Modifier("rested", 1, "odds"), Factor("rested", 2, "halving")

REST = OrderKind(Rest, "movement", [Verb("rest", read=lambda *_: Rest(text="rest"))], rehearse=_rest, obey=_rest)
ORDER_KINDS += (REST,)
"""
PLANTINGS = count()


@pytest.fixture
def borodino_with(tmp_path, monkeypatch):
    """Makes a copy of Borodino, in a package of its own, with more code at the end of its verbs.py."""

    def plant(code):
        package = f"planted_{next(PLANTINGS)}"
        folder = shutil.copytree(Path(rule_sets.__file__).parent / "borodino", tmp_path / package)
        with (folder / "verbs.py").open("a", encoding="utf-8") as verbs:
            verbs.write(code)
        for file in folder.glob("*.py"):
            file.write_text(file.read_text(encoding="utf-8").replace("pbem.rules.borodino", package), encoding="utf-8")
        monkeypatch.syspath_prepend(tmp_path)
        return import_module(f"{package}.ruleset").RULES

    return plant


def test_a_sound_order_conforms_and_needs_no_other_file(borodino_with):
    rules = borodino_with(REST)
    assert faults_of(rules) == []
    assert "rest" in [verb.name for verb in rules.verbs]
    order = msgspec.json.decode(b'{"verb": "rest"}', type=rules.order_union)
    event = msgspec.json.decode(b'{"kind": "rested", "rule": "night", "unit": "a"}', type=rules.event_union)
    assert (type(order).__name__, type(event).__name__) == ("Rest", "Rested")


@pytest.mark.parametrize(
    ("sound", "spoilt", "fault"),
    [
        ("ORDER_KINDS += (REST,)", "", "the order Rest is in no OrderKind"),
        ('Rest, "movement"', 'Rest, "siesta"', "is for siesta, which is no phase"),
        ('Verb("rest"', 'Verb("halt"', 'two verbs have the word "halt"'),
        ('tag="rest"', 'tag="move"', 'two types are stored under the tag "move"'),
        ('tag="rested"', 'tag="square"', 'two types are stored under the tag "square"'),
        ("@PASSAGES.of(Rested)", "", "the event Rested has no passage"),
        ('"zoc-lock"', '"in-a-cause"', "cites in-a-cause, which is no rule"),
        ("rule=rule", 'rule="in-an-event"', "cites in-an-event, which is no rule"),
        ('else "march"', 'else "in-a-variable"', "cites in-a-variable, which is no rule"),
        ('"results"', '"passed-on"', "cites passed-on, which is no rule"),
        ('"odds"', '"in-a-modifier"', "cites in-a-modifier, which is no rule"),
        ('"halving"', '"in-a-factor"', "cites in-a-factor, which is no rule"),
        ("rule=rule", "rule=unit.name", UNTOLD),
        ('"It rests."', '"It rests.", consequence=event.rule == "compared"', "cites compared, which is no rule"),
        ("field.is_night", 'field.play.dice.roll("sleep") > 3', "rolls for sleep, which is not among"),
        ("= CAUSES.add(", "= Causes().add(", "the cause engaged is not among the narrator's"),
        ("raise ENGAGED(", 'raise Cause("own", "night", "No.")(', "makes a Cause outside CAUSES.add"),
        ("ENGAGED(unit=unit.name)", "ENGAGED()", "leaves out the fact unit"),
        ("field.is_night", "field.play.applies(LONGER_REST)", "the correction fix-rest is asked for, but is not among"),
    ],
)
def test_a_planted_fault_is_caught(borodino_with, sound, spoilt, fault):
    assert REST.count(sound) == 1
    (found,) = faults_of(borodino_with(REST.replace(sound, spoilt)))
    assert fault in found


def test_a_rule_that_names_a_table_which_is_not_printed_is_caught(borodino_with):
    rules = borodino_with("")
    tables = rules.printed_tables()
    name = next(clause.table for clause in rules.rulebook().clauses.values() if clause.table)
    rules.printed_tables = lambda: {key: tables[key] for key in tables.keys() - {name}}
    assert any(f"names the table {name}, which is not printed" in fault for fault in faults_of(rules))


def test_a_correction_that_is_listed_may_be_asked_for(borodino_with):
    rules = borodino_with(REST.replace("field.is_night", "field.play.applies(LONGER_REST)"))
    rules.corrections += (import_module(type(rules).__module__.replace("ruleset", "verbs")).LONGER_REST,)
    assert faults_of(rules) == []
