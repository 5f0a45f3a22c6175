"""How a line of an odds-table game is read: a move, then an attack; and the standing orders."""

from collections.abc import Mapping, Sequence

from pbem.board.hexes import Hex
from pbem.board.hexmap import MapSpec
from pbem.engine.language import VerbClause, expect_end
from pbem.engine.names import Names
from pbem.engine.orders import UnitOrder
from pbem.engine.refusals import MALFORMED, UNKNOWN_NAME, Refusal
from pbem.engine.ruleset import AnyRules
from pbem.engine.seats import Piece
from pbem.engine.standing import DEFAULT, Topic
from pbem.notation.text import fold
from pbem.notation.words import Words
from pbem.rules.common.hex.language import HexLanguage, Located
from pbem.rules.common.odds_table import printed
from pbem.rules.common.odds_table.combat.at_will import FIRE
from pbem.rules.common.odds_table.model.orders import COMBAT, MOVEMENT, March, Move, Wishes
from pbem.rules.common.odds_table.wording.receipts import spelled_advance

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
        "advance always|never|toward HEX",
        "never",
        "Whether it enters a hex that it has emptied, in attack or defence, if no attack order says who does. With "
        "`toward` it does, and takes the emptied hex that is nearest to that one.",
    ),
    Topic(FIRE, "fire at-will|never", "never", "Whether guns that have no order to attack choose a target themselves."),
    Topic(
        "loss",
        "loss first|last",
        "the cheapest set",
        "Whether it is given up before or after the others.",
        synonyms=("lose", "losses"),
    ),
)


_SYNONYMS = {"on": "always", "yes": "always", "off": "never", "no": "never"}
_INTO = ("to", "into")
_WISHES = ("at", "advance", "push")
_MOVES = ("enter", "move", "march", "exit", "halt")


def out_of_sequence() -> Refusal:
    """The refusal of a line whose clauses are not a move and then one attack."""
    return MALFORMED(what="A unit moves, then attacks once.", hint="Write: UNIT move HEX then attack HEX advance")


class OddsTableLanguage(HexLanguage):
    """The language of every odds-table game."""

    def __init__(self, rules: AnyRules, names: Names, spec: MapSpec, objectives: Mapping[str, Located]) -> None:
        super().__init__(rules, names, spec, objectives)
        self._phases = {verb.name: kind.phase for kind in rules.order_kinds for verb in kind.verbs}

    # Lines

    def read_line(self, clauses: Sequence[VerbClause], of_group: bool) -> list[UnitOrder]:
        """An order for the movement phase, one for the combat phase, or both in that sequence."""
        moves = [clause for clause in clauses if clause.verb.name in _MOVES]
        others = list(clauses[len(moves) :])
        if len(others) > 1 and others[-1].verb.name == "advance":  # "then advance" belongs to the attack
            attack, advance = others[-2:]
            others[-2:] = [VerbClause(attack.verb, Words([*attack.words.rest(), "advance", *advance.words.rest()]))]
        phases = [self._phases[clause.verb.name] for clause in (*moves[:1], *others)]
        if phases not in ([MOVEMENT], [COMBAT], [MOVEMENT, COMBAT]) or any(c.verb.name in _MOVES for c in others):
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
        if "march" in verbs and ("move" in verbs or (verbs[-1] == "exit" and clauses[-1].words)):
            raise MALFORMED(
                what='Only "enter HEX" and a bare "exit" go with a march.', hint="Write: march A B then exit"
            )
        parts = [self.read_clause(clause) for clause in clauses]
        steps = [step for part in parts if isinstance(part, Move) for step in part.steps]
        goals = [goal for part in parts if isinstance(part, March) for goal in part.goals]
        text, enter = " then ".join(part.text for part in parts), steps[0].to if verbs[0] == "enter" else None
        if goals or (of_group and steps and "exit" not in verbs):
            return March(
                text=text,
                enter=enter,
                goals=(*(step.to for step in steps), *goals),
                lasting=bool(goals),
                safely=any(isinstance(part, March) and part.safely for part in parts),
                exit="exit" in verbs,
            )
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
        """The attacker's wishes ("at 2:1", "advance UNIT HEX", "push HEX"), and each in standard spelling."""
        advance: list[tuple[Piece | None, Hex | None]] | None = None
        odds, push = "", []
        while self.at_wishes(words):
            words.accept("and")
            match fold(words.take()):
                case "at":
                    odds = _read_odds(words)
                case "advance":
                    advance = self._read_advances(words)
                case _:
                    words.accept(*_INTO)
                    push.append(self.read_hex(words))
                    while words and not self.at_wishes(words):
                        push.append(self.read_hex(words))
        spelled = [f"at {odds}"] if odds else []
        if advance is not None:
            spelled.append(spelled_advance((piece.name if piece else "", name) for piece, name in advance))
        if push:
            spelled.append(f"push {' '.join(push)}")
        named = None if advance is None else tuple(piece.id for piece, _ in advance if piece)
        into = tuple((piece.id if piece else "", name) for piece, name in advance or () if name)
        return Wishes(odds, named, tuple(push), into), spelled

    def _read_advances(self, words: Words) -> list[tuple[Piece | None, Hex | None]]:
        """Each unit that is to advance, with the hex that follows its name if one does. A hex may stand alone."""
        advances: list[tuple[Piece | None, Hex | None]] = []
        while words and not self.at_wishes(words):
            words.accept("and")
            pieces: Sequence[Piece | None] = [None]
            if not self._at_hex(words):
                pieces = self.names.subject(words.take()).pieces
            name = None
            if self._at_hex(words):
                words.accept(*_INTO)
                name = self.read_hex(words)
            advances += [(piece, name) for piece in pieces]
        return advances

    def _at_hex(self, words: Words) -> bool:
        """Whether a hex comes next, perhaps after "to" or "into"."""
        word = words.peek()
        return bool(word) and not self.names.is_subject(word) and (word in _INTO or bool(self.location(word)))

    # Standing orders

    def read_standing_order(self, words: Words) -> tuple[str, str]:
        """The topic and the value. The second word of a topic's `usage` lists the values, and `toward` takes a hex."""
        topic = self.topics[fold(words.take())]
        words.accept("order")
        if words.accept(DEFAULT):
            return topic.name, DEFAULT
        choices = topic.usage.split()[1].split("|")
        if "toward" in choices and (
            words.accept("toward", "towards", *_INTO) or len(choices) == 1 or self._at_hex(words)
        ):
            return topic.name, f"toward {self.read_hex(words)}"
        word = words.take()
        if f"{fold(word)}-{words.peek()}" in choices:
            word += f"-{words.take()}"
        choice = _SYNONYMS.get(fold(word), fold(word)) or "always"
        if choice not in choices:
            what = f'"{word}" is no choice for {topic.name}.' if word else "The choice is missing."
            raise MALFORMED(what=what, hint=f"Write: standing UNIT {topic.usage}")
        return topic.name, choice


def _read_odds(words: Words) -> str:
    typed = words.take()
    if words.accept(":", "to"):
        typed += f":{words.take()}"
    if not (odds := printed.odds(typed)):
        raise MALFORMED(what='"at" needs odds.', hint="Write: at 2:1")
    return odds
