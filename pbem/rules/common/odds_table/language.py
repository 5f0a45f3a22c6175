"""How a line of an odds-table game is read: a move, then an attack; and the standing orders."""

from collections.abc import Sequence

from pbem.board.hexes import Hex
from pbem.engine.language import VerbClause, expect_end
from pbem.engine.orders import UnitOrder
from pbem.engine.refusals import MALFORMED, UNKNOWN_NAME, Refusal
from pbem.engine.seats import Piece
from pbem.engine.standing import DEFAULT, Topic
from pbem.notation.text import fold
from pbem.notation.words import Words
from pbem.rules.common.hex.language import HexLanguage
from pbem.rules.common.odds_table.model.orders import March, Move, Wishes

TOPICS = (
    Topic("retreat", "retreat toward HEX", "away from the winners", "Which of the open hexes it retreats into."),
    Topic(
        "push",
        "push toward HEX",
        "away from the winners",
        "Where it sends a beaten enemy, in a scenario that lets the winner choose.",
    ),
    Topic(
        "advance",
        "advance always|never",
        "never",
        "Whether it enters a hex that it has emptied, in attack or defence, if no attack order says who does.",
    ),
    Topic(
        "loss",
        "loss first|last",
        "the cheapest set",
        "Whether it is given up before or after the others.",
        synonyms=("lose", "losses"),
    ),
)


_SYNONYMS = {"on": "always", "yes": "always", "off": "never", "no": "never"}
_WISHES = ("at", "advance", "push")
_MOVES = ("enter", "move", "march", "exit", "halt")


def out_of_sequence() -> Refusal:
    """The refusal of a line whose clauses are not a move and then one attack."""
    return MALFORMED(what="A unit moves, then attacks once.", hint="Write: UNIT move HEX then attack HEX advance")


class OddsTableLanguage(HexLanguage):
    """The language of every odds-table game."""

    # Lines

    def read_line(self, clauses: Sequence[VerbClause], of_group: bool) -> list[UnitOrder]:
        """A move, one other order such as an attack, or both in that sequence."""
        moves = [clause for clause in clauses if clause.verb.name in _MOVES]
        others = list(clauses[len(moves) :])
        if len(others) == 2 and others[1].verb.name == "advance":  # "then advance" belongs to the attack
            attack, advance = others
            others = [VerbClause(attack.verb, Words([*attack.words.rest(), "advance", *advance.words.rest()]))]
        if len(others) > 1 or any(clause.verb.name in _MOVES for clause in others):
            raise out_of_sequence()
        orders = [self._read_movement(moves, of_group)] if moves else []
        orders += map(self.read_clause, others)
        for clause in (*moves, *others):
            expect_end(clause.words)
        return orders

    def _read_movement(self, clauses: Sequence[VerbClause], of_group: bool) -> UnitOrder:
        """The one order that these clauses give. A formation's move to a hex is a march of one turn (march)."""
        verbs = [clause.verb.name for clause in clauses]
        if "enter" in verbs[1:] or "exit" in verbs[:-1] or ("halt" in verbs and len(verbs) > 1):
            raise MALFORMED(what='"enter" comes first, "exit" comes last, and "halt" stands alone.', hint="")
        if "march" in verbs and set(verbs) - {"enter", "march"}:
            raise MALFORMED(what='Only "enter" goes with a march.', hint="List its hexes: march A B C")
        parts = [self.read_clause(clause) for clause in clauses]
        steps = [step for part in parts if isinstance(part, Move) for step in part.steps]
        goals = [goal for part in parts if isinstance(part, March) for goal in part.goals]
        text, enter = " then ".join(part.text for part in parts), steps[0].to if verbs[0] == "enter" else None
        if goals or (of_group and steps and "exit" not in verbs):
            return March(text=text, enter=enter, goals=(*(step.to for step in steps), *goals), lasting=bool(goals))
        return Move(text=text, enter=enter, steps=tuple(steps), exit="exit" in verbs)

    # Parts of an attack

    def read_target(self, words: Words, verb: str) -> tuple[Hex, str]:
        """The hex of the target that the next words name, and that target in standard spelling."""
        if not self.names.is_target(words.peek()):
            words.accept("at", "on")
        if not words:
            raise MALFORMED(what=f'"{verb}" needs a target.', hint="Name a hex or an enemy unit.")
        word = words.take()
        if at := self.location(word):
            return at, at
        try:
            piece = self.names.target(word)
        except Refusal as refusal:
            if refusal.cause is UNKNOWN_NAME and not refusal.mend:
                raise UNKNOWN_NAME(what=refusal.reason, hint="A hex will always do as a target.") from None
            raise
        assert piece.at
        return piece.at, piece.name

    def at_wishes(self, words: Words) -> bool:
        """Whether one of an attacker's wishes begins here."""
        return words.peek() in _WISHES or (words.peek() == "and" and words.peek(1) in _WISHES)

    def read_wishes(self, words: Words) -> tuple[Wishes, list[str]]:
        """The attacker's wishes ("at 2:1", "advance UNIT", "push HEX"), and each of them in standard spelling."""
        advance: list[Piece] | None = None
        odds, push = "", []
        while self.at_wishes(words):
            words.accept("and")
            match fold(words.take()):
                case "at":
                    odds = _read_odds(words)
                case "advance":
                    advance = []
                    while words and not self.at_wishes(words):
                        words.accept("and")
                        advance += self.names.subject(words.take()).pieces
                case _:
                    words.accept("to", "into")
                    push.append(self.read_hex(words))
                    while words and not self.at_wishes(words):
                        push.append(self.read_hex(words))
        spelled = [f"at {odds}"] if odds else []
        if advance is not None:
            spelled.append(f"advance {', '.join(piece.name for piece in advance)}".rstrip())
        if push:
            spelled.append(f"push {' '.join(push)}")
        return Wishes(odds, None if advance is None else tuple(piece.id for piece in advance), tuple(push)), spelled

    # Standing orders

    def read_standing_order(self, words: Words) -> tuple[str, str]:
        """A topic's `usage` says what may follow it: a hex, or one of the words that end it."""
        topic = self.topics[fold(words.take())]
        words.accept("order")
        if words.accept(DEFAULT):
            return topic.name, DEFAULT
        if topic.usage.endswith("HEX"):
            words.accept("toward", "towards", "to")
            return topic.name, f"toward {self.read_hex(words)}"
        word = words.take()
        choice = _SYNONYMS.get(fold(word), fold(word)) or "always"
        if choice not in topic.usage.split()[-1].split("|"):
            what = f'"{word}" is no choice for {topic.name}.' if word else "The choice is missing."
            raise MALFORMED(what=what, hint=f"Write: standing UNIT {topic.usage}")
        return topic.name, choice


def _read_odds(words: Words) -> str:
    figures = words.take().split("-")
    if len(figures) == 1 and words.accept(":", "to"):
        figures.append(words.take())
    if len(figures) != 2 or not all(figure.isascii() and figure.isdigit() for figure in figures):
        raise MALFORMED(what='"at" needs odds.', hint="Write: at 2:1")
    return ":".join(figures)
