"""Where a commander's unit can go, and what it can attack."""

from pbem.engine.names import Names
from pbem.engine.prose import Section
from pbem.engine.refusals import Refusal
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.errors import PbemError


def moves_of(rules: AnyRules, view: AnyView, name: str) -> list[Section]:
    """The options of the unit with this name, or of each unit in the formation."""
    names = Names(rules.pieces_in(view.known, view.place), view.reader)
    try:
        pieces = names.ready(names.subject(name))
    except Refusal as refusal:
        raise PbemError(f"{refusal.reason} {refusal.mend}") from None
    narrator = rules.narrator(view)
    return [section for piece in pieces for section in narrator.unit_options(piece.id)]
