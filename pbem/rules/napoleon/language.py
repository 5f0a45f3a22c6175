"""How a line of Napoleon is read: its clauses together, the words for towns and posts, and standing orders."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from pbem.engine.language import Language, VerbClause, expect_end
from pbem.engine.names import Names
from pbem.engine.orders import UnitOrder
from pbem.engine.refusals import MALFORMED, UNKNOWN_NAME, Refusal
from pbem.engine.ruleset import AnyRules
from pbem.engine.standing import DEFAULT
from pbem.notation.text import fold, suggestion
from pbem.notation.words import Words
from pbem.rules.napoleon.corrections import VICTOR_REINFORCES
from pbem.rules.napoleon.model.blocks import SIDES, Post, Town
from pbem.rules.napoleon.model.knowledge import STATES, Knowledge
from pbem.rules.napoleon.model.orders import Fight, Move, Reinforce, spelled
from pbem.rules.napoleon.model.standing_orders import WHEN_BREAKING

POSTS = {post.value: post for post in Post} | {"center": Post.CENTRE}
TOWARD = ("to", "in", "into", "on", "at")
_LONGEST_NAME = 3
"""The most words in a town's name, so that Braine le Comte can be typed without its dashes."""


class CampaignLanguage(Language):
    """The language of Napoleon, in which some words mean one thing on the map and another in battle."""

    states: Mapping[str, str] = {state: state for state in STATES} | {"carre": "square"}
    has_local_plans = True

    def __init__(self, rules: AnyRules, names: Names, known: Knowledge) -> None:
        super().__init__(rules.verbs, rules.topics, names)
        self.in_battle = bool(known.battles)
        self.in_battle_turn = self.in_battle and all(len(battle.deployed) == len(SIDES) for battle in known.battles)
        self.verbs |= dict.fromkeys(("attack", "advance"), self.verbs["engage" if self.in_battle else "move"])
        self._victors_reinforce = rules.applies(VICTOR_REINFORCES)
        self._fighting = {block.id for block in known.blocks if block.post}
        self._towns = {fold(town): town for town in known.setting.towns}

    # Towns and posts

    def location(self, word: str) -> Town | None:
        return None if self.names.is_subject(word) else self._towns.get(fold(word))

    def read_town(self, words: Words) -> Town:
        """The town that the next words name."""
        for length in range(_LONGEST_NAME, 0, -1):
            if town := self._towns.get("-".join(words.peek(ahead) for ahead in range(length))):
                for _ in range(length):
                    words.take()
                return town
        if not words:
            raise MALFORMED(what="A town is missing.", hint="")
        word = words.take()
        raise UNKNOWN_NAME(what=f'There is no town "{word}".', hint=suggestion(word, self._towns.values()))

    def read_towns(self, words: Words, *stops: str) -> list[Town]:
        """One or more towns, up to any of these words."""
        towns = [self.read_town(words)]
        while words and words.peek() not in stops:
            words.accept("to", "and", "or")
            towns.append(self.read_town(words))
        return towns

    # Lines

    def read_line(self, clauses: Sequence[VerbClause], of_group: bool) -> list[UnitOrder]:
        """One order, for the legs of a move or the deeds of a battle turn. An order to reinforce may follow deeds."""
        if (
            len(clauses) > 1
            and clauses[-1].verb.name == "reinforce"
            and self._victors_reinforce
            and self.in_battle_turn
        ):
            deeds_first = self._read_order(clauses[:-1])
            if isinstance(deeds_first, Fight):
                return [deeds_first, self._read_order(clauses[-1:])]
            raise _misjoined()
        return [self._read_order(clauses)]

    def completed(self, order: UnitOrder) -> UnitOrder:
        """An order to reinforce is for after a victory if it names a block in battle, or reaches no other."""
        if not (isinstance(order, Reinforce) and self._victors_reinforce):
            return order
        fighting = self._fighting.intersection(order.units)
        if fighting and (fighting.difference(order.unnamed) or fighting.issuperset(order.units)):
            return replace(order, if_won=True)
        return order

    def _read_order(self, clauses: Sequence[VerbClause]) -> UnitOrder:
        parts = []
        for clause in clauses:
            parts.append(self.read_clause(clause))
            expect_end(clause.words)
        fights, moves = [p for p in parts if isinstance(p, Fight)], [p for p in parts if isinstance(p, Move)]
        if len(fights) == len(parts):
            deeds = tuple(deed for fight in fights for deed in fight.deeds)
            return Fight(text=spelled(deeds), deeds=deeds)
        if len(moves) == len(parts):
            towns, forced = tuple(town for move in moves for town in move.towns), any(move.forced for move in moves)
            text = " ".join(["force" if forced else "move", *towns]) if towns else "hold"
            return Move(text=text, towns=towns, forced=forced)
        if len(parts) > 1:
            raise _misjoined()
        return parts[0]

    # Standing orders

    def read_standing_order(self, words: Words) -> tuple[str, str]:
        topic = fold(words.take())
        if words.accept(DEFAULT):
            return topic, DEFAULT
        if topic == "deploy":
            return self._read_deployment(words)
        value = ""
        if topic == "battle" and (choice := fold(words.take())) in ("auto", "ask"):
            value = f"ask above {_read_number(words)}" if choice == "ask" and words.accept("above") else choice
            if value == "ask" and _accept_when_breaking(words):
                value = f"ask {WHEN_BREAKING}"
        elif topic == "reinforce" and words.peek() in ("all", "none", "never"):
            value = "all" if fold(words.take()) == "all" else "none"
        elif topic == "reinforce" and words:
            words.accept("from")
            value = " ".join(["from", *self.read_towns(words)])
        elif topic == "retreat":
            value = self._read_withdrawal(words)
        elif topic == "supply" and words.accept("first"):
            value = "first"
        if not value:
            usage = self.topics[topic].usage
            raise MALFORMED(what=f"That is no choice for {topic}.", hint=f"Write: standing TOWN-OR-ALL {usage}")
        return topic, value

    def _read_withdrawal(self, words: Words) -> str:
        """The value of a standing order to retreat: "[to TOWN...] [below N] [when breaking]"."""
        limits = ("below", "when", "if")
        when_breaking = _accept_when_breaking(words)
        words.accept("to", "toward")
        parts = ["to", *self.read_towns(words, *limits)] if words and words.peek() not in limits else []
        when_breaking |= _accept_when_breaking(words)
        if words.accept("below"):
            parts += ["below", str(_read_number(words))]
        when_breaking |= _accept_when_breaking(words)
        return " ".join([*parts, WHEN_BREAKING] if when_breaking else parts)

    def _read_deployment(self, words: Words) -> tuple[str, str]:
        """The topic and value of a standing order to deploy, whose post may come before the blocks or after."""
        post = read_post(words) if words.peek() in POSTS else None
        blocks: list[str] = []
        while words and words.peek() not in (*TOWARD, *POSTS):
            if not words.accept("and"):
                blocks += [piece.name for piece in self.names.subject(words.take()).pieces]
        if not blocks:
            raise MALFORMED(what="No block is named.", hint="Write: standing TOWN deploy BLOCK, BLOCK left")
        post = post or read_post(words)
        if words:
            raise MALFORMED(what="A line deploys to one post.", hint="Write a line for each.")
        return f"deploy {post}", " ".join(dict.fromkeys(blocks))


def _misjoined() -> Refusal:
    return MALFORMED(what='"then" joins only the legs of a move, or the moves of cavalry in battle.', hint="")


def _accept_when_breaking(words: Words) -> bool:
    """Pass over the words "when breaking" or "if breaking", and say whether they were there."""
    found = words.peek() in ("when", "if") and words.peek(1) == "breaking"
    return found and words.accept("when", "if") and words.accept("breaking")


def at_post(words: Words) -> bool:
    """Whether the next few words name a post, as in "to the left"."""
    return any(words.peek(ahead) in POSTS for ahead in range(3))


def read_post(words: Words) -> Post:
    """The post that the next words name."""
    words.accept(*TOWARD)
    words.accept("the")
    word = words.take()
    if fold(word) not in POSTS:
        what = f'"{word}" is no post.' if word else "The post is missing."
        raise MALFORMED(what=what, hint="Write left, centre, right or reserve.")
    words.accept("column")
    return POSTS[fold(word)]


def _read_number(words: Words) -> int:
    word = words.take()
    if not (word.isascii() and word.isdigit() and len(word) <= 3):
        raise MALFORMED(what=f'"{word}" is not a number of blocks.' if word else "The number is missing.", hint="")
    words.accept("blocks")
    return int(word)
