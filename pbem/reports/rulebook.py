"""A rule set's clauses, options and tables, for `pbem rules`."""

from pbem.engine.corrections import Correction
from pbem.engine.prose import Part, Passage, Section, Table
from pbem.engine.rulebook import JUDGE, Clause
from pbem.engine.ruleset import AnyRules
from pbem.errors import PbemError
from pbem.notation.text import fold, suggestion


def _clause(clause: Clause) -> Passage:
    details = [clause.text, f"House: {clause.house}"] if clause.house else [clause.text]
    return Passage(f"{clause.id} ({clause.origin})", details)


def table_title(rules: AnyRules, name: str) -> str:
    """A table's name, with the origins and ids of the rules that use it."""
    users: dict[str, list[str]] = {}
    for clause in rules.rulebook().clauses.values():
        if clause.table == name:
            users.setdefault(clause.origin, []).append(clause.id)
    origins = "; ".join(f"{origin}: {', '.join(ids)}" for origin, ids in users.items())
    return f"Table {name} ({origins})"


def standing_orders(rules: AnyRules) -> Section:
    topics = [Passage(f"`{topic.usage}`", [topic.meaning, f"Default: {topic.default}."]) for topic in rules.topics]
    return Section("Standing orders", topics)


def _correction(correction: Correction) -> Passage:
    return Passage(f"{correction.id} (version {correction.version})", [correction.now, f"Before: {correction.before}"])


def versions(rules: AnyRules) -> list[Section]:
    """What the versions of a rule set rule differently; nothing if it has only one."""
    if not rules.corrections:
        return []
    rows = [(each.id, str(each.version), each.now, each.before) for each in rules.corrections]
    preface = 'A game keeps the version that it began with, until "pbem upgrade". The rules above are the latest.'
    return [Section("Versions", [preface, Table(("Correction", "Since", "The ruling", "Before"), rows)])]


def whole(rules: AnyRules) -> list[Section]:
    book = rules.rulebook()
    options: Part = "None: every rule is always on."
    if rules.options:
        options = Table((), [(o.name, "on" if o.default else "off", o.meaning) for o in rules.options])
    return [
        Section(f"{book.title} ({rules.name}, version {rules.version})", [book.preface]),
        Section("Options", [options]),
        *(Section(chapter.title, list(map(_clause, chapter.clauses))) for chapter in (*book.chapters, JUDGE)),
        *versions(rules),
        standing_orders(rules),
        *(Section(table_title(rules, name), tables) for name, tables in rules.printed_tables().items()),
    ]


def one(rules: AnyRules, name: str) -> list[Section]:
    """What a name stands for: a clause with its table, a table, or all the clauses whose ids begin so."""
    clauses = rules.rulebook().clauses | {clause.id: clause for clause in JUDGE.clauses}
    tables, key = rules.printed_tables(), fold(name).strip("[]")
    found = [clauses[key]] if key in clauses else [c for c in clauses.values() if c.id.startswith(f"{key}-")]
    shown = dict.fromkeys(filter(tables.__contains__, (key.replace("-", "_"), *(clause.table for clause in found))))
    passages = [*map(_clause, found), *(_correction(each) for each in rules.corrections if each.id == key)]
    if not (passages or shown):
        known = [*clauses, *tables, *(each.id for each in rules.corrections)]
        hint = suggestion(name, known) or f'"pbem rules {rules.name}" lists them.'
        raise PbemError(f'{rules.name} has no rule or table "{name}". {hint}')
    sections = [Section("", passages)] if passages else []
    if key == "standing":
        sections.append(standing_orders(rules))
    return sections + [Section(table_title(rules, table), tables[table]) for table in shown]
