"""Where a commander's unit can go, and what it can attack: its options, in words."""

from collections.abc import Iterator, Sequence

from pbem.engine.names import Names
from pbem.engine.prose import Part, Passage, Section, Table
from pbem.engine.refusals import Refusal
from pbem.engine.ruleset import AnyRules
from pbem.engine.unit_options import ANYWHERE, Choice, Kind, UnitOptions
from pbem.engine.views import AnyView
from pbem.errors import PbemError


def moves_of(rules: AnyRules, view: AnyView, name: str) -> list[Section]:
    """The options of the unit with this name, or of each unit in the formation."""
    names = Names(rules.pieces_in(view.known, view.place), view.reader)
    try:
        pieces = names.ready(names.subject(name))
    except Refusal as refusal:
        raise PbemError(f"{refusal.reason} {refusal.mend}") from None
    field = rules.imagined_field(view)
    return [section for piece in pieces for section in worded(rules.unit_options(field, piece.id))]


def worded(options: UnitOptions) -> list[Section]:
    """A unit's first choices: its moves, and then its attacks from where it stands."""
    moves = [choice for choice in options.choices if choice.kind is Kind.MOVE and choice.at != ANYWHERE]
    parts: list[Part] = [*options.remarks, *_by_cost([move for move in moves if move.cost], options.points)]
    if free := [(move.words, " ".join(move.notes)) for move in moves if not move.cost]:
        parts.append(Table(("Order", ""), free))
    attacks = [Passage(choice.words, choice.notes) for choice in options.choices if choice.kind is Kind.ATTACK]
    sections = [Section(options.title, parts), Section("From where it stands", attacks), *options.background]
    return [section for section in sections if section.parts]


def _by_cost(moves: Sequence[Choice], points: str) -> Iterator[Part]:
    """A table of the hexes that each cost reaches, and the key to their marks. The cheapest move comes first."""
    rows: dict[str, list[str]] = {}
    for move in moves:
        rows.setdefault(move.cost, []).append(move.at + "".join(mark.sign for mark in move.marks))
    if rows:
        yield Table((points, "Hexes"), [(cost, " ".join(sorted(hexes))) for cost, hexes in rows.items()])
    if marks := dict.fromkeys(mark for move in moves for mark in move.marks):
        yield "; ".join(f"{mark.sign} {mark.meaning}" for mark in marks)
