"""The verbs and standing orders of Napoleon, read into orders."""

from collections.abc import Mapping, Sequence

from pbem.engine.names import Names
from pbem.engine.orders import UnitOrder
from pbem.engine.reader import expect_end
from pbem.engine.refusals import MALFORMED, UNKNOWN_NAME
from pbem.engine.standing import DEFAULT
from pbem.notation.text import fold, suggestion
from pbem.notation.words import Words
from pbem.rules.napoleon.battle.plans import spelled
from pbem.rules.napoleon.model.blocks import SIDES, Post, Town
from pbem.rules.napoleon.model.knowledge import STATES, Knowledge
from pbem.rules.napoleon.model.orders import Deed, Deploy, Fight, Move, Place, Reinforce, Retreat
from pbem.rules.napoleon.model.standing_orders import TOPICS

_POSTS = {post.value: post for post in Post} | {"center": Post.CENTRE}
_VERBS = ("place", "move", "force", "deploy", "engage", "withdraw", "fire", "form", "hold", "retreat", "reinforce")
_SYNONYMS = {"march": "move", "forced": "force", "halt": "hold", "disengage": "withdraw", "charge": "engage"}
_SYNONYMS |= {"square": "form", "carre": "form"}
_TOWARD = ("to", "in", "into", "on", "at")
_LONGEST_NAME = 3
"""In words, so that Braine le Comte can be typed without its dashes."""


class Language:
    states: Mapping[str, str] = {state: state for state in STATES} | {"carre": "square"}
    topics: Mapping[str, str] = {topic.name: topic.name for topic in TOPICS}
    has_local_plans = True

    def __init__(self, known: Knowledge, names: Names) -> None:
        self.names = names
        self._towns = {fold(town): town for town in known.setting.towns}
        self._in_battle = bool(known.battles)
        onward = "engage" if known.battles else "move"
        self.verbs = {verb: verb for verb in _VERBS} | _SYNONYMS | {"attack": onward, "advance": onward}
        self._deploying = any(len(battle.deployed) < len(SIDES) for battle in known.battles) or not known.battles

    def hexes_in(self, word: str) -> list[str]:
        return []

    def location(self, word: str) -> Town | None:
        return None if self.names.is_subject(word) else self._towns.get(fold(word))

    def _town(self, words: Words) -> Town:
        for length in range(_LONGEST_NAME, 0, -1):
            if town := self._towns.get("-".join(words.peek(ahead) for ahead in range(length))):
                for _ in range(length):
                    words.take()
                return town
        if not words:
            raise MALFORMED(what="A town is missing.", hint="")
        word = words.take()
        raise UNKNOWN_NAME(what=f'There is no town "{word}".', hint=suggestion(word, self._towns.values()))

    def _some_towns(self, words: Words, *stops: str) -> list[Town]:
        towns = [self._town(words)]
        while words and words.peek() not in stops:
            words.accept("to", "and", "or")
            towns.append(self._town(words))
        return towns

    def _post(self, words: Words) -> Post:
        words.accept(*_TOWARD)
        words.accept("the")
        word = words.take()
        if fold(word) not in _POSTS:
            what = f'"{word}" is no post.' if word else "The post is missing."
            raise MALFORMED(what=what, hint="Write left, centre, right or reserve.")
        words.accept("column")
        return _POSTS[fold(word)]

    def orders(self, clauses: Sequence[tuple[str, Words]], of_group: bool) -> list[UnitOrder]:
        parts = []
        for verb, words in clauses:
            parts.append(self._order(verb, words))
            expect_end(words)
        fights, moves = [p for p in parts if isinstance(p, Fight)], [p for p in parts if isinstance(p, Move)]
        if len(fights) == len(parts):
            deeds = tuple(deed for fight in fights for deed in fight.deeds)
            return [Fight(text=spelled(deeds), deeds=deeds)]
        if len(moves) == len(parts):
            return [_move([town for move in moves for town in move.towns], any(move.forced for move in moves))]
        if len(parts) > 1:
            raise MALFORMED(what='"then" joins only the legs of a move, or the moves of cavalry in battle.', hint="")
        return parts

    def _order(self, verb: str, words: Words) -> UnitOrder:
        to_post = any(words.peek(ahead) in _POSTS for ahead in range(3))
        if verb in ("move", "force") and not to_post:
            return self._march(verb, words)
        if verb == "deploy" and not (to_post or self._in_battle) and words:
            verb = "place"
        match verb:
            case "place":
                words.accept(*_TOWARD)
                town = self._town(words)
                return Place(text=f"place {town}", town=town)
            case "retreat" | "reinforce":
                words.accept(*_TOWARD)
                goal = self._town(words) if words else None
                text = f"{verb} {goal or ''}".strip()
                return Retreat(text=text, to=goal) if verb == "retreat" else Reinforce(text=text, town=goal)
            case "deploy" | "move" | "force":
                post = self._post(words)
                return Deploy(text=f"deploy {post}", post=post) if self._deploying else Fight(deeds=(Deed(post),))
            case "engage":
                return Fight(deeds=(Deed(self._post(words)), Deed.ENGAGE) if words else (Deed.ENGAGE,))
            case "withdraw" if words:
                if not to_post:
                    raise MALFORMED(
                        what="A block withdraws on the battle board.", hint="To leave it, write: retreat TOWN"
                    )
                return Fight(deeds=(Deed(self._post(words)),))
            case "fire" if words:
                raise MALFORMED(what="Fire takes no target: hits fall on the strongest enemy.", hint="Write: fire")
            case "form":
                if words and not words.accept("square", "carre"):
                    raise MALFORMED(what="Only a square can be formed.", hint="Write: form square")
                return Fight(deeds=(Deed.SQUARE,))
            case "hold":
                return Fight() if self._in_battle else Move()
            case _:
                return Fight(deeds=(Deed(verb),))

    def _march(self, verb: str, words: Words) -> Move:
        words.accept("march", "move")
        words.accept("to")
        towns = self._some_towns(words, "via", "force", "forced")
        if words.accept("via"):
            towns = self._some_towns(words, "force", "forced") + towns
        forced = words.accept("force", "forced")
        words.accept("march")
        return _move(towns, forced or verb == "force")

    def standing(self, words: Words) -> tuple[str, str]:
        topic = fold(words.take())
        if words.accept(DEFAULT):
            return topic, DEFAULT
        if topic == "deploy":
            return self._deployment(words)
        value = ""
        if topic == "battle" and (choice := fold(words.take())) in ("auto", "ask"):
            value = f"ask above {_number(words)}" if choice == "ask" and words.accept("above") else choice
        elif topic == "reinforce" and words.peek() in ("all", "none", "never"):
            value = "all" if fold(words.take()) == "all" else "none"
        elif topic == "reinforce" and words:
            words.accept("from")
            value = " ".join(["from", *self._some_towns(words)])
        elif topic == "retreat":
            words.accept("to", "toward")
            towns = ["to", *self._some_towns(words, "below")] if words and words.peek() != "below" else []
            value = " ".join([*towns, *(["below", str(_number(words))] if words.accept("below") else [])])
        elif topic == "supply" and words.accept("first"):
            value = "first"
        if not value:
            usage = next(known.usage for known in TOPICS if known.name == topic)
            raise MALFORMED(what=f"That is no choice for {topic}.", hint=f"Write: standing TOWN-OR-ALL {usage}")
        return topic, value

    def _deployment(self, words: Words) -> tuple[str, str]:
        """The post may come before the blocks or after."""
        post = self._post(words) if words.peek() in _POSTS else None
        blocks: list[str] = []
        while words and words.peek() not in (*_TOWARD, *_POSTS):
            if not words.accept("and"):
                blocks += [piece.name for piece in self.names.subject(words.take()).pieces]
        if not blocks:
            raise MALFORMED(what="No block is named.", hint="Write: standing TOWN deploy BLOCK, BLOCK left")
        post = post or self._post(words)
        if words:
            raise MALFORMED(what="A line deploys to one post.", hint="Write a line for each.")
        return f"deploy {post}", " ".join(dict.fromkeys(blocks))


def _move(towns: Sequence[Town], forced: bool) -> Move:
    text = " ".join(["force" if forced else "move", *towns]) if towns else "hold"
    return Move(text=text, towns=tuple(towns), forced=forced)


def _number(words: Words) -> int:
    word = words.take()
    if not (word.isascii() and word.isdigit() and len(word) <= 3):
        raise MALFORMED(what=f'"{word}" is not a number of blocks.' if word else "The number is missing.", hint="")
    words.accept("blocks")
    return int(word)
