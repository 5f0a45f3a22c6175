"""The verbs and standing orders that every odds-table game has."""

from collections.abc import Mapping, Sequence

from pbem.board.hexes import Hex
from pbem.engine.orders import UnitOrder
from pbem.engine.reader import expect_end
from pbem.engine.refusals import MALFORMED, UNKNOWN_NAME, Refusal
from pbem.engine.seats import Piece
from pbem.engine.standing import DEFAULT, Topic
from pbem.notation.text import fold
from pbem.notation.words import Words
from pbem.rules.common.hex.language import HexWords
from pbem.rules.common.odds_table.model.orders import AttackOrder, Go, March, Move, Wishes

Clause = tuple[str, Words]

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
    Topic("loss", "loss first|last", "the cheapest set", "Whether it is given up before or after the others."),
)
_SYNONYMS = {"on": "always", "yes": "always", "off": "never", "no": "never"}
_WISHES = ("at", "advance", "push")
_MOVES = ("enter", "move", "march", "exit", "halt")


def spellings(*verbs: str) -> dict[str, str]:
    return {verb + ending: verb for verb in verbs for ending in ("", "es" if verb.endswith("ch") else "s")}


class Language(HexWords):
    verbs: Mapping[str, str] = spellings(*_MOVES, "attack", "bombard", "advance") | {"hold": "halt"}
    states: Mapping[str, str] = {}
    known_topics: Sequence[Topic] = TOPICS
    synonyms: Mapping[str, str] = {"lose": "loss", "losses": "loss"}
    """Other words for a standing order."""
    has_local_plans = False

    @property
    def topics(self) -> Mapping[str, str]:
        return {topic.name: topic.name for topic in self.known_topics} | dict(self.synonyms)

    def orders(self, clauses: Sequence[Clause], of_group: bool) -> list[UnitOrder]:
        """A move, an attack, or both in that order. `then advance` belongs to the attack."""
        moves = [clause for clause in clauses if clause[0] in _MOVES]
        fights = list(clauses[len(moves) :])
        if len(fights) == 2 and fights[1][0] == "advance":
            fights = [(fights[0][0], Words([*fights[0][1].rest(), "advance", *fights[1][1].rest()]))]
        if len(fights) > 1 or any(verb in (*_MOVES, "advance") for verb, _ in fights):
            raise MALFORMED(
                what="A unit moves, then attacks once.", hint="Write: UNIT move HEX then attack HEX advance"
            )
        orders = [self._movement(moves, of_group)] if moves else []
        orders += [self.fight(verb, words) for verb, words in fights]
        for _, words in (*moves, *fights):
            expect_end(words)
        return orders

    def _movement(self, clauses: Sequence[Clause], of_group: bool) -> UnitOrder:
        verbs = [verb for verb, _ in clauses]
        if "enter" in verbs[1:] or "exit" in verbs[:-1] or ("halt" in verbs and len(verbs) > 1):
            raise MALFORMED(what='"enter" comes first, "exit" comes last, and "halt" stands alone.', hint="")
        if "march" in verbs and set(verbs) - {"enter", "march"}:
            raise MALFORMED(what='Only "enter" goes with a march.', hint="List its hexes: march A B C")
        steps: list[Go] = []
        texts = []
        for verb, words in clauses:
            words.accept("at", "by", "from")
            bare = verb == "halt" or (verb == "exit" and not words)
            path = [] if bare else [(self.hex(words), False)] if verb == "enter" else self.path(words)
            steps += [Go(name, routed) for name, routed in path]
            texts.append(" ".join([verb, *(f"to {name}" if routed else name for name, routed in path)]))
        text, enter = " then ".join(texts), steps[0].to if verbs[0] == "enter" else None
        if "march" in verbs or (of_group and steps and "exit" not in verbs):
            return March(text=text, enter=enter, goals=tuple(go.to for go in steps), lasting="march" in verbs)
        return Move(text=text, enter=enter, steps=tuple(steps), exit="exit" in verbs)

    def fight(self, verb: str, words: Words) -> UnitOrder:
        if not words and verb == "attack":
            return AttackOrder(text=verb)
        targets = dict([self.target(words, verb)])
        while words and not self.at_wishes(words):
            words.accept("and")
            targets |= dict([self.target(words, verb)])
        wishes, said = self.wishes(words)
        text = f"{verb} {', '.join(targets.values())}{said}"
        return AttackOrder(text=text, targets=tuple(targets), wishes=wishes, at_range=verb == "bombard")

    def at_wishes(self, words: Words) -> bool:
        return words.peek() in _WISHES or (words.peek() == "and" and words.peek(1) in _WISHES)

    def target(self, words: Words, verb: str) -> tuple[Hex, str]:
        """Its hex, and its standard spelling."""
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

    def wishes(self, words: Words) -> tuple[Wishes, str]:
        """They, and their standard spelling."""
        advance: list[Piece] | None = None
        odds, push = "", []
        while self.at_wishes(words):
            words.accept("and")
            match fold(words.take()):
                case "at":
                    odds = self._odds(words)
                case "advance":
                    advance = []
                    while words and not self.at_wishes(words):
                        words.accept("and")
                        advance += self.names.subject(words.take()).pieces
                case _:
                    words.accept("to", "into")
                    push.append(self.hex(words))
                    while words and not self.at_wishes(words):
                        push.append(self.hex(words))
        said = f" at {odds}" * bool(odds)
        if advance is not None:
            said += f" advance {', '.join(piece.name for piece in advance)}".rstrip()
        said += f" push {' '.join(push)}" * bool(push)
        return Wishes(odds, None if advance is None else tuple(piece.id for piece in advance), tuple(push)), said

    def _odds(self, words: Words) -> str:
        figures = words.take().split("-")
        if len(figures) == 1 and words.accept(":", "to"):
            figures.append(words.take())
        if len(figures) != 2 or not all(figure.isascii() and figure.isdigit() for figure in figures):
            raise MALFORMED(what='"at" needs odds.', hint="Write: at 2:1")
        return ":".join(figures)

    def standing(self, words: Words) -> tuple[str, str]:
        topic = self.topics[fold(words.take())]
        usage = next(known.usage for known in self.known_topics if known.name == topic)
        words.accept("order")
        if words.accept(DEFAULT):
            return topic, DEFAULT
        if usage.endswith("HEX"):
            words.accept("toward", "towards", "to")
            return topic, f"toward {self.hex(words)}"
        word = words.take()
        choice = _SYNONYMS.get(fold(word), fold(word)) or "always"
        if choice not in usage.split()[-1].split("|"):
            what = f'"{word}" is no choice for {topic}.' if word else "The choice is missing."
            raise MALFORMED(what=what, hint=f"Write: standing UNIT {usage}")
        return topic, choice
