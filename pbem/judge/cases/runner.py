"""Running a case: a scenario with orders, dice and what must come of them."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from pbem.engine.check import Checked, check
from pbem.engine.dice import LoadedDice
from pbem.engine.documents.decoder import convert
from pbem.engine.documents.keys import unknown_keys
from pbem.engine.events import Event
from pbem.engine.rulebook import JUDGE
from pbem.engine.ruleset import AnyRules, Document
from pbem.engine.seats import UMPIRE, Seat
from pbem.engine.setup import CASE_KEYS
from pbem.engine.step import AnyState, awaited, run_step
from pbem.engine.views import AnyView, Seal
from pbem.engine.visibility import view_of
from pbem.errors import PbemError
from pbem.judge.files import read_file
from pbem.judge.scenarios.scenario_file import ScenarioFile
from pbem.ledger.litter import is_litter
from pbem.limits import ERRORS_LISTED, SCENARIO_BYTES
from pbem.notation.blocks import statements
from pbem.notation.text import fold, suggestion
from pbem.reports.report import report_text

Face = Annotated[int, Meta(ge=1, le=6)]


class _Refused(Struct, forbid_unknown_fields=True):
    line: int
    rule: str = ""


class _Expect(Struct):
    refused: list[_Refused] = []
    events: list[Document] = []
    absent: list[Document] = []
    units: dict[str, Document] = {}
    reach: dict[str, list[str]] = {}


class _Case(Struct):
    covers: list[str] = []
    orders: str = ""
    standing: str = ""
    dice: dict[str, list[Face] | Face] = {}
    expect: Document = {}


class Verdict(Struct, frozen=True):
    failures: list[str]
    report: str = ""


def case_files(paths: Sequence[Path]) -> list[Path]:
    found = (file for path in paths for file in (sorted(path.rglob("*.toml")) if path.is_dir() else [path]))
    files = [file for file in found if not is_litter(file.as_posix())]
    if not files:
        raise PbemError(f"There is no .toml file in {', '.join(map(str, paths))}.")
    return files


def run_case_file(path: Path, version: int | None = None) -> Verdict:
    """`version` overrides the case's own version of the rules."""
    try:
        return _run(ScenarioFile.of(read_file(path, SCENARIO_BYTES), str(path), version))
    except PbemError as error:
        faults, more = error.details[:ERRORS_LISTED], len(error.details) - ERRORS_LISTED
        if more > 0:
            faults.append(f"and {more} more")
        return Verdict(faults or [error.message])


def run_case(document: Document) -> Verdict:
    return _run(ScenarioFile(document))


def _run(scenario_file: ScenarioFile) -> Verdict:
    rules, document = scenario_file.rules, scenario_file.document
    faults: list[str] = []
    case = convert({key: document[key] for key in CASE_KEYS if key in document}, _Case, "", faults)
    expect = convert(case.expect, _Expect, "expect", faults) if case else None
    if not (case and expect):
        return Verdict(faults)
    before = scenario_file.opening(commands={}, of_game=False)
    if faults := list(_unknown_names(rules, before, case, expect)):
        return Verdict(faults)

    def view(reader: Seat) -> AnyView:
        return view_of(rules, before, (), {}, reader, Seal())

    movers = awaited(rules, before)
    mover = next(seat for seat in before.seats if seat.name in movers)
    other = next(seat for seat in before.seats if seat.side != mover.side)
    moves = check(rules, view(mover), list(statements(case.orders)))
    asides = check(rules, view(other), list(statements(case.standing)))
    failures = [f"standing, line {e.line}: {e.refusal.reason}" for e in asides.entries if e.refusal]
    failures += _refusal_failures(moves, expect.refused)
    for unit, hexes in expect.reach.items():
        failures += _reach_failures(rules, view(UMPIRE), unit, hexes)

    faces = {purpose: [given] if isinstance(given, int) else given for purpose, given in case.dice.items()}
    dice = LoadedDice(faces, faces.get("rest", [3])[0])
    sheets = {mover.name: moves.sheet(), other.name: asides.sheet()}
    after, events = run_step(rules, before, sheets, dice)
    failures += _event_failures(events, expect.events)
    happened = [fields_of(event) for event in events]
    failures += [f"there is an event {_spelled(no)}" for no in expect.absent if any(_same(no, e) for e in happened)]
    for unit, fields in expect.units.items():
        facts = rules.unit_facts(after.position, unit)
        failures += unknown_keys(fields, facts, f"expect.units.{unit}") or [
            f"{unit} has {key} = {facts[key]}, not {value}"
            for key, value in fields.items()
            if not _same(value, facts[key])
        ]
    return Verdict(failures, report_text(rules, view_of(rules, after, events, sheets, UMPIRE, Seal(step=1))))


def _unknown_names(rules: AnyRules, state: AnyState, case: _Case, expect: _Expect) -> Iterator[str]:
    yield from unknown_keys(case.dice, (*rules.dice_purposes, "rest"), "dice")
    if not isinstance(case.dice.get("rest", 3), int):
        yield "dice.rest: should be one face"
    others = [clause.id for clause in JUDGE.clauses] + [correction.id for correction in rules.corrections]
    clauses = [*rules.rulebook().clauses, *others] if case.covers else []
    yield from (
        f'covers: there is no rule "{id}". {suggestion(id, clauses)}' for id in case.covers if id not in clauses
    )
    units = [piece.id for piece in rules.pieces_in(rules.known_to(state.position, UMPIRE), state.place)]
    patterns = [*expect.events, *expect.absent]
    named = [*expect.units, *expect.reach, *(event["unit"] for event in patterns if "unit" in event)]
    yield from (
        f'expect: there is no unit "{unit}". {suggestion(str(unit), units)}' for unit in named if unit not in units
    )
    for event in patterns:
        if kind := rules.events.get(str(event.get("kind"))):
            yield from unknown_keys(event, ("kind", *kind.__struct_fields__), f"expect.events.{kind.kind()}")
        else:
            yield f'expect.events: no event is of the kind "{event.get("kind")}". The kinds: {", ".join(rules.events)}'


def _refusal_failures(checked: Checked, expected: Sequence[_Refused]) -> Iterator[str]:
    refused = [(entry.line, entry.refusal) for entry in checked.entries if entry.refusal]
    refused += [(0, refusal) for refusal in checked.missing[:1]]
    for line, refusal in refused:
        if not any(each.line == line and each.rule in ("", refusal.cause.rule) for each in expected):
            yield f"line {line} is refused [{refusal.cause.rule}]: {refusal.reason}"
    lines = [line for line, _ in refused]
    yield from (f"line {each.line} is not refused" for each in expected if each.line not in lines)


def _reach_failures(rules: AnyRules, view: AnyView, unit: str, expected: Sequence[str]) -> Iterator[str]:
    reach = set(rules.destinations(rules.imagined_field(view), unit))
    if extra := reach - set(expected):
        yield f"{unit} can also reach {' '.join(sorted(extra))}"
    if lacking := set(expected) - reach:
        yield f"{unit} cannot reach {' '.join(sorted(lacking))}"


def fields_of(event: Event) -> Document:
    fields: Document = msgspec.to_builtins(msgspec.structs.asdict(event))
    return {"kind": event.kind(), **fields}


def _event_failures(events: Sequence[Event], expected: Sequence[Document]) -> Iterator[str]:
    remaining = [fields_of(event) for event in events]
    for wanted in expected:
        found = next((index for index, event in enumerate(remaining) if _same(wanted, event)), None)
        if found is None:
            others = [{key: event[key] for key in wanted} for event in remaining if event["kind"] == wanted["kind"]]
            instead = f"there is {_spelled(others[0])}" if others else "there is none of that kind"
            yield f"no event {_spelled(wanted)} in its place: {instead}"
            return
        remaining = remaining[found + 1 :]


def _spelled(fields: Mapping[str, object]) -> str:
    return "{" + ", ".join(f"{key} = {value}" for key, value in fields.items()) + "}"


def _same(wanted: Any, actual: Any) -> bool:
    """A table matches on the keys given; 4.5 matches the stored "9/2"."""
    if isinstance(wanted, dict):
        return isinstance(actual, dict) and all(_same(value, actual.get(key)) for key, value in wanted.items())
    if isinstance(wanted, list):
        return isinstance(actual, list | tuple) and len(wanted) == len(actual) and all(map(_same, wanted, actual))
    if isinstance(wanted, float) and isinstance(actual, str):
        return actual.replace("/", "", 1).isdigit() and abs(Fraction(actual) - wanted) < 0.01
    if isinstance(wanted, str) and isinstance(actual, str):
        return fold(wanted) == fold(actual)
    return bool(wanted == actual) and isinstance(wanted, bool) == isinstance(actual, bool)
