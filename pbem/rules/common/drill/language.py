"""How a line of drill is read: its clauses in their sequence, and the words for facings, formations and targets."""

from collections.abc import Iterator, Mapping, Sequence

from pbem.board.facing import COMPASS
from pbem.board.hexmap import MapSpec
from pbem.engine.language import VerbClause, expect_end
from pbem.engine.names import Names
from pbem.engine.orders import UnitOrder
from pbem.engine.prose import listing
from pbem.engine.refusals import MALFORMED
from pbem.engine.ruleset import AnyRules
from pbem.engine.standing import DEFAULT
from pbem.notation.text import fold, suggestion
from pbem.notation.words import Words
from pbem.rules.common.drill.corrections import AT_WILL_SPELLING
from pbem.rules.common.drill.movement_clauses import MovementClauses
from pbem.rules.common.drill.orders import Assault, Charge, Fire, Follow, Go, MarchOrder, Move, Target
from pbem.rules.common.drill.standing_orders import AT_WILL
from pbem.rules.common.hex.language import HexLanguage, Located

_ARMS = {"infantry": "infantry", "cavalry": "cavalry", "artillery": "artillery", "guns": "artillery"}
_POINTS = {"north": "n", "south": "s", "east": "e", "west": "w", "-": ""}
_ATTACKS = ("fire", "assault", "charge")


class DrillLanguage(HexLanguage):
    """The language of a game with formations and facing. A rule set fills in its own words."""

    formations: Mapping[str, str]
    """Each word for a formation, and the formation that it stands for."""
    choices: Mapping[str, Mapping[str, str]]
    """For each standing order that is a plain choice, the accepted words and what they stand for."""
    foreign_verbs = {"exit": "No unit leaves the map by choice in this game. End its march at the edge."}

    def __init__(self, rules: AnyRules, names: Names, spec: MapSpec, objectives: Mapping[str, Located]) -> None:
        super().__init__(rules, names, spec, objectives)
        self._rules = rules

    # Lines

    def read_line(self, clauses: Sequence[VerbClause], of_group: bool) -> list[UnitOrder]:
        """One order for all of the line's movement, and then one for each attack."""
        movement, attacks = MovementClauses(), list[UnitOrder]()
        for clause in self._run_on(clauses):
            self.must_be_in_sequence(clause.verb.name, movement, attacks)
            order = self.read_clause(clause)
            if isinstance(order, Move | MarchOrder | Follow):
                movement.add(order)
            else:
                attacks.append(order)
        return [movement.as_one_order(self.grid, of_group), *attacks] if movement.texts else attacks

    def _run_on(self, clauses: Sequence[VerbClause]) -> Iterator[VerbClause]:
        """Each clause and, once that has been read, any that follow it with "then" left out."""
        for verb, words in clauses:
            if "if" in map(fold, words.rest()):
                hint = 'Begin the line "if ...:", or give a standing order.'
                raise MALFORMED(what="A condition comes first in a line.", hint=hint)
            yield VerbClause(verb, words)
            while self.at_verb(words):
                words.accept("and")
                yield VerbClause(self.verbs[fold(words.take())], words)
            expect_end(words)

    def must_be_in_sequence(self, verb: str, movement: MovementClauses, attacks: Sequence[UnitOrder]) -> None:
        """Refuse a verb that cannot follow what the line has ordered so far."""
        too_late = {"charge": (Charge,), "assault": (Assault,)}.get(verb, (Fire, Assault))
        if any(isinstance(order, too_late) for order in attacks):
            raise MALFORMED(what=f'"{verb}" is out of place.', hint="A unit moves, fires, then assaults, once each.")
        if verb in _ATTACKS or not movement.texts:
            return
        if {"halt", "follow"} & {verb, *(text.split()[0] for text in movement.texts)}:
            raise MALFORMED(what='"halt" and "follow" go with no other move.', hint="")
        if verb == "enter":
            raise MALFORMED(what='"enter" comes first in a line.', hint="")

    # Parts of a clause

    def at_verb(self, words: Words) -> bool:
        """Whether the next clause begins here, perhaps after "and"."""
        word = words.peek(1) if words.peek() == "and" else words.peek()
        return word in self.verbs and not self.names.is_target(word)

    def has_more(self, words: Words) -> bool:
        """Whether any words of this clause are left."""
        return bool(words) and not self.at_verb(words)

    def skip(self, words: Words, *fillers: str) -> None:
        """Pass over one of these little words, unless an enemy unit is named so."""
        if not self.names.is_target(words.peek()):
            words.accept(*fillers)

    def read_target(self, words: Words, verb: str) -> Target:
        """The hex or the enemy unit that the next word names."""
        if not words:
            raise MALFORMED(what=f'"{verb}" needs a target.', hint="Name a hex or an enemy unit.")
        word = words.take()
        return Target(at=at) if (at := self.location(word)) else Target(unit=self.names.target(word).id)

    def spelled(self, target: Target) -> str:
        """A target in standard spelling."""
        return target.at or next(piece.name for piece in self.names.pieces if piece.id == target.unit)

    def read_steps(self, words: Words) -> list[Go]:
        """The hexes of a path, up to the next verb, "in" or "safely"."""
        word = words.peek(1) if words.peek() == "to" else words.peek()
        if not self.location(word) and (self.names.is_subject(word) or self.names.is_target(word)):
            hint = 'Name the hex. A leader can keep with a unit: "LEADER follow UNIT".'
            raise MALFORMED(what="A move goes to a hex, not to a unit.", hint=hint)
        path = self.read_path(words, "in", "and", "safely", "unless", *self.verbs)
        return [Go(to=name, routed=routed) for name, routed in path]

    def read_facing(self, words: Words) -> int:
        """The clock hour that the next word gives, as a number or as a point of the compass."""
        typed = word = fold(words.take())
        for long, short in _POINTS.items():
            word = word.replace(long, short)
        hour = COMPASS.get(word) or (int(typed) if typed.isascii() and typed.isdigit() and len(typed) < 3 else 0)
        if not 1 <= hour <= 12:
            what = f'"{typed}" is not a facing.' if typed else "The facing is missing."
            raise MALFORMED(what=what, hint="Give a clock hour, 12 being north, or one of N NE SE S SW NW.")
        words.accept("oclock")
        return hour

    def read_formation(self, words: Words) -> str:
        """The formation that the next words name, as in "line", "general order" or "road march"."""
        word = words.take()
        if fold(word) not in self.formations:
            what = f'"{word}" is not a formation.' if word else "The formation is missing."
            known = f"They are: {listing(dict.fromkeys(self.formations.values()))}."
            raise MALFORMED(what=what, hint=suggestion(word, self.formations) or known)
        if not words.accept("order") and fold(word) == "road" and words.peek(1) != "to":
            words.accept("march")
        return self.formations[fold(word)]

    # Standing orders

    def read_standing_order(self, words: Words) -> tuple[str, str]:
        first = fold(words.take())
        topic, usage = self.topics[first].name, f"Write: standing UNIT {self.topics[first].usage}"
        if first == "hold":
            words.accept("fire")
            return topic, "hold"
        words.accept("charge")
        if words.accept(DEFAULT):
            return topic, DEFAULT
        if topic == "retreat":
            words.accept("toward", "towards", "to")
            return topic, f"toward {self.read_hex(words)}"
        if topic == "fire" and words.accept("at") and words.accept("will"):
            return topic, _read_at_will(words, usage) if self._rules.applies(AT_WILL_SPELLING) else "free"
        if topic == "fire" and words.accept(AT_WILL):
            return topic, _read_at_will(words, usage)
        if topic == "fire" and (words.accept("priority") or words.peek() in _ARMS):
            return topic, _read_priority(words, usage)
        word = words.take()
        if fold(word) not in self.choices[topic]:
            what = f'"{word}" is no choice for {topic}.' if word else "The choice is missing."
            raise MALFORMED(what=what, hint=usage)
        return topic, self.choices[topic][fold(word)]


def _read_at_will(words: Words, usage: str) -> str:
    """The value of a standing order to fire at will, with the priority that may follow it."""
    has_priority = words.accept("priority") or words.peek() in _ARMS
    return f"{AT_WILL} {_read_priority(words, usage)}" if has_priority else AT_WILL


def _read_priority(words: Words, usage: str) -> str:
    arms = []
    while words.peek() in _ARMS:
        arms.append(_ARMS[fold(words.take())])
        words.accept("then", "and")
    if not arms:
        raise MALFORMED(what="A priority lists infantry, cavalry or artillery.", hint=usage)
    return " ".join(["priority", *dict.fromkeys(arms)])
