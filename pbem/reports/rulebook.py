"""A rule set's clauses, options and tables, for `pbem rules`."""

from pbem.engine.prose import Part, Passage, Section, Table
from pbem.engine.rulebook import JUDGE, Clause
from pbem.engine.ruleset import AnyRules
from pbem.errors import PbemError
from pbem.notation.text import fold, suggestion


def _clause(clause: Clause) -> Passage:
    return Passage(f"{clause.id} ({clause.origin})", [clause.text, *[f"House: {clause.house}"] * bool(clause.house)])


def table_title(rules: AnyRules, name: str) -> str:
    """A table has the origins of the rules that use it."""
    users: dict[str, list[str]] = {}
    for clause in rules.rulebook().clauses.values():
        if clause.table == name:
            users.setdefault(clause.origin, []).append(clause.id)
    origins = "; ".join(f"{origin}: {', '.join(ids)}" for origin, ids in users.items())
    return f"Table {name} ({origins})"


def standing_orders(rules: AnyRules) -> Section:
    topics = [Passage(f"`{topic.usage}`", [topic.meaning, f"Default: {topic.default}."]) for topic in rules.topics]
    return Section("Standing orders", topics)


def whole(rules: AnyRules) -> list[Section]:
    book = rules.rulebook()
    options: Part = "None: every rule is always on."
    if rules.options:
        options = Table((), [(o.name, "on" if o.default else "off", o.meaning) for o in rules.options])
    return [
        Section(f"{book.title} ({rules.name}, version {rules.version})", [book.preface]),
        Section("Options", [options]),
        *(Section(chapter.title, list(map(_clause, chapter.clauses))) for chapter in (*book.chapters, JUDGE)),
        standing_orders(rules),
        *(Section(table_title(rules, name), tables) for name, tables in rules.printed_tables().items()),
    ]


def one(rules: AnyRules, name: str) -> list[Section]:
    """A clause with its table, a table, or all the clauses whose ids begin so."""
    clauses = rules.rulebook().clauses | {clause.id: clause for clause in JUDGE.clauses}
    tables, key = rules.printed_tables(), fold(name).strip("[]")
    found = [clauses[key]] if key in clauses else [c for c in clauses.values() if c.id.startswith(f"{key}-")]
    shown = dict.fromkeys(filter(tables.__contains__, (key.replace("-", "_"), *(clause.table for clause in found))))
    if not (found or shown):
        hint = suggestion(name, [*clauses, *tables]) or f'"pbem rules {rules.name}" lists them.'
        raise PbemError(f'{rules.name} has no rule or table "{name}". {hint}')
    return [
        *([Section("", list(map(_clause, found)))] if found else []),
        *([standing_orders(rules)] if key == "standing" else []),
        *(Section(table_title(rules, table), tables[table]) for table in shown),
    ]
