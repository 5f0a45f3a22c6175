"""Reading statements into orders: the part of the language that every rule set shares."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from pbem import limits
from pbem.engine.conditions import OCCUPANCY, Condition
from pbem.engine.language import VerbClause, expect_end
from pbem.engine.names import Names, Subject
from pbem.engine.orders import Dispatch, OfferDraw, Order, Pass, Pause, Protest, Resign, SetStanding, UnitOrder
from pbem.engine.prose import listing
from pbem.engine.refusals import AMBIGUOUS, MALFORMED, UNKNOWN_NAME, WRAPPED, WRAPPED_TEXT, Fault, Refusal
from pbem.engine.ruleset import AnyRules
from pbem.engine.seats import ALL, UMPIRE, commander_of
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.notation.blocks import Statement, Tail
from pbem.notation.text import fold, suggestion
from pbem.notation.words import Words, split

ASIDES = ("standing", "dispatch", "protest", "offer", "resign")
_KEYWORDS = (*ASIDES, "pause", "pass", "cancel", "if", "end")


def keyword(text: str) -> str:
    """The first word of a statement, folded."""
    return Words(split(text[:40])).peek()


class Reading(Struct):
    """One statement, as read."""

    statement: Statement
    orders: list[Order] = []
    refusal: Refusal | None = None
    text: str = ""
    """The statement in standard spelling, if it could be read."""
    subjects: list[Subject] = []
    excepted: list[Subject] = []
    condition: str = ""
    predicate: str = ""

    def with_subjects(self, subjects: Sequence[Subject], excepted: Sequence[Subject]) -> str:
        """The same statement for other units."""
        return f"{self.condition} {_phrase(subjects, excepted)} {self.predicate}".strip()


def _phrase(subjects: Sequence[Subject], excepted: Sequence[Subject]) -> str:
    return " except ".join(", ".join(s.label for s in part) for part in (subjects, excepted) if part)


def _breadth(formation: Subject) -> int:
    """How many units a formation has. `all` counts as broader than a formation of the same units."""
    return len(formation.pieces) + 1 if formation.label == ALL else len(formation.pieces)


class Reader:
    """Reads one commander's statements into orders, by the names in his view."""

    def __init__(self, rules: AnyRules, view: AnyView) -> None:
        self.rules = rules
        self.view = view
        self.names = Names(rules.pieces_in(view.known, view.place), view.reader)
        self._sides = list(dict.fromkeys(seat.side for seat in view.seats))
        self.language = rules.language(view.known, self.names)

    def read_all(self, statements: Sequence[Statement]) -> list[Reading]:
        """A reading of each statement, with its orders numbered by entry.

        It raises a `PbemError` as soon as there are more lines for one unit than are worth rehearsing.
        """
        readings, lines_for = [], Counter[str]()
        for statement in statements:
            readings.append(reading := self.read(statement))
            units = next((order.units for order in reading.orders if isinstance(order, UnitOrder)), ())
            lines_for.update(units)
            if unit := next((unit for unit in units if lines_for[unit] > limits.LINES_A_UNIT), None):
                name = next(piece.name for piece in self.names.pieces if piece.id == unit)
                raise PbemError(
                    f"By line {statement.line}, {name} is over the limit of {limits.LINES_A_UNIT} lines for one unit."
                )
        for before, reading in pairwise(readings):
            if not before.refusal and self._may_be_tail(before, reading):
                before.orders, before.refusal = [], WRAPPED(line=reading.statement.line)
        for entry, reading in enumerate(readings):
            reading.orders = [replace(order, entry=entry) for order in reading.orders]
        return readings

    def read(self, statement: Statement) -> Reading:
        """The orders that one statement gives, or its refusal."""
        reading = Reading(statement)
        try:
            if len(statement.text) > limits.LINE_LENGTH:
                raise MALFORMED(what=f"The line has over {limits.LINE_LENGTH:,} characters.", hint="Split it.")
            if statement.tail is Tail.PROBABLY:
                raise WRAPPED_TEXT()
            if order := self._common_order(statement.text):
                reading.orders, reading.text = [order], order.text
            else:
                self._unit_orders(self._words(statement.text), reading)
        except Refusal as refusal:
            reading.refusal = refusal
        return reading

    def _words(self, text: str) -> Words:
        """A statement's words. Two hexes with a dash between, A1-A2, are parted, which only the map can tell."""
        hexes_in = self.language.hexes_in
        return Words(part for word in split(text) for part in ("-" in word and hexes_in(word)) or [word])

    def _may_be_tail(self, before: Reading, reading: Reading) -> bool:
        """Whether an unreadable statement could be the wrapped end of the one before (order-wrapped)."""
        head, tail = before.statement, reading.statement
        if not reading.refusal or reading.refusal.cause.fault is Fault.ILLEGAL:
            return False
        if tail.tail is Tail.PROBABLY or not head.open_ended or not 0 < tail.line - head.line <= 2:
            return False
        if isinstance(before.orders[0], Dispatch | Protest):  # any words would fit, so judge by their look
            words = Words(split(tail.text[: limits.LINE_LENGTH]))
            return words.peek() not in _KEYWORDS and words.peek(1) not in self.language.verbs
        joined = self.read(Statement(head.line, f"{head.text} {tail.text}")).refusal
        # A tail that begins another clause belongs to the line even if it has a slip of its own.
        return joined is None or joined.cause.fault is Fault.ILLEGAL or keyword(tail.text) == "then"

    def _common_order(self, text: str) -> Order | None:
        """The order, if the text is one of those that every rule set has."""
        words = Words(split(text))
        order: Order
        match fold(words.take()):
            case "dispatch":
                return self._dispatch(text)
            case "protest":
                message = re.sub(r"^\W*\w+[ :]*", "", text)
                if not message:
                    raise MALFORMED(what="A protest needs its reason.", hint="Write: protest TEXT")
                return Protest(text=f"protest {message}", message=message)
            case "standing":
                order = self._standing_order(words)
            case "pause":
                order = self._pause(words)
            case "pass":
                order = Pass(text="pass")
            case "offer":
                words.accept("a")
                if not words.accept("draw"):
                    raise MALFORMED(what="Only a draw can be offered.", hint="Write: offer draw")
                order = OfferDraw(text="offer draw")
            case "resign":
                order = Resign(text=f"resign {self.view.seal.game}")
                if fold(words.take()) != fold(self.view.seal.game):
                    raise MALFORMED(what="A resignation must name this game.", hint=f"Write: {order.text}")
            case _:
                return None
        expect_end(words)
        return order

    def _dispatch(self, text: str) -> Dispatch:
        address, _, message = re.sub(r"^(\W*\w+) ?:", r"\1", text).partition(":")
        words = Words(split(address)[1:])
        words.accept("to")
        if not words or not message.strip():
            raise MALFORMED(what="A dispatch needs a name, a colon and a text.", hint="Write: dispatch NAME: TEXT")
        found = dict(self._recipients(word) for word in words.rest() if fold(word) != "and")
        to, message = ", ".join(found), message.strip()
        recipients = tuple(dict.fromkeys(name for names in found.values() for name in names))
        return Dispatch(text=f"dispatch {to}: {message}", to=to, recipients=recipients, message=message)

    @cached_property
    def _addresses(self) -> dict[str, list[str]]:
        seats = self.view.seats
        book = {ALL: [seat.name for seat in seats], UMPIRE.name: [UMPIRE.name]}
        book |= {side: [seat.name for seat in seats if seat.side == side] for side in self._sides}
        return book | {seat.name: [seat.name] for seat in seats}

    @cached_property
    def _addressees(self) -> dict[str, tuple[str, list[str]]]:
        """By folded name, each addressee's spelling and his commanders. Of two alike, the first counts."""
        holders: dict[str, dict[str, None]] = {}
        commanders = commander_of(self.view.seats)
        for piece in self.names.pieces:
            for name in (piece.name, *piece.groups) if piece.id in commanders else ():
                holders.setdefault(name, {})[commanders[piece.id]] = None
        everyone = [*self._addresses.items(), *((name, list(named)) for name, named in holders.items())]
        return {fold(name): (name, named) for name, named in reversed(everyone)}

    def _recipients(self, word: str) -> tuple[str, list[str]]:
        """The standard spelling of an addressee, and the commanders that he stands for.

        He is a commander, a side, `all`, `umpire`, or whoever commands a friendly unit or formation.
        """
        if found := self._addressees.get(fold(word)):
            return found
        hint = suggestion(word, self._addresses) or f"Write to {listing(self._addresses, 'or')}."
        raise UNKNOWN_NAME(what=f'Nobody is called "{word}".', hint=hint)

    def _standing_order(self, words: Words) -> SetStanding:
        usage = "Write: standing UNIT " + " / ".join(topic.usage for topic in self.rules.topics)
        if not words or (words.peek() in self.language.topics and not self.names.is_subject(words.peek())):
            raise MALFORMED(what="A standing order needs a unit, a formation or all.", hint=usage)
        subjects = []
        while self.language.has_local_plans and (location := self.language.location(words.peek())):
            subjects.append(Subject(location, (), is_group=True))
            words.take()
        subjects = subjects or self.subjects(words, self.language.topics)
        if any(" " in subject.label for subject in subjects):
            raise MALFORMED(what="A standing order goes with the units, wherever they move.", hint="Name them.")
        if words.peek() not in self.language.topics:
            word = words.take()
            what = f'"{word}" is no standing order, nor a unit of yours.' if word else "The order is missing."
            raise MALFORMED(what=what, hint=suggestion(word, self.language.topics) or usage)
        topic, value = self.language.read_standing_order(words)
        text = f"standing {_phrase(subjects, ())} {topic} {value}"
        return SetStanding(text=text, subjects=tuple(s.label for s in subjects), topic=topic, value=value)

    def _pause(self, words: Words) -> Pause:
        phases = [phase.name for phase in self.rules.phases]
        hint = f"Write: pause before {listing(phases, 'or')}."
        if not words.accept("before"):
            raise MALFORMED(what="A pause comes before a phase.", hint=hint)
        typed = "-".join(word for word in map(fold, words.until("phase").rest()) if word != "the")
        found = [name for name in phases if name == typed or name.endswith(f"-{typed}")]
        if len(found) > 1:
            raise AMBIGUOUS(what=f'"{typed}" may be {listing(found, "or")}.', hint="Name one.")
        if not found:
            raise UNKNOWN_NAME(what=f'There is no phase "{typed}".', hint=hint)
        return Pause(text=f"pause before {found[0]}", phase=found[0])

    def subjects(self, words: Words, stops: Collection[str] = ()) -> list[Subject]:
        """The units and formations named up to one of `stops`.

        A unit may be named like a verb, so the first word is always a name.
        """
        found = [self._subject(words)]
        while words.peek() not in stops and (words.accept("and") or self.names.is_subject(words.peek())):
            found.append(self._subject(words))
        return list(dict.fromkeys(found))

    def _subject(self, words: Words) -> Subject:
        """One unit or formation. `in LOCATION` narrows a formation to those of its units that are there."""
        subject = self.names.subject(words.take())
        if not (subject.is_group and words.accept("in")):
            return subject
        location = self.language.location(word := words.take())
        if not location:
            raise MALFORMED(what=f'"{word}" is no place on the map.', hint="")
        there = tuple(piece for piece in subject.pieces if piece.stands_in(location))
        return Subject(f"{subject.label} in {location}", there, is_group=True)

    def _condition(self, words: Words) -> Condition:
        tests = {**{word: word for word in OCCUPANCY}, **self.language.states}
        hint = f'Write "if HEX-OR-UNIT [not] TEST: ORDER". The tests: {", ".join(dict.fromkeys(tests.values()))}.'
        negated = words.accept("not")
        owners = {"own": True, "my": True, "friendly": True, "enemy": False}
        owners |= {side: side == self.view.reader.side for side in self._sides}
        named_so = self.names.is_subject(words.peek()) or self.names.is_target(words.peek())
        friendly = owners[fold(words.take())] if words.peek() in owners and not named_so else None
        if not words or words.peek() == ":":
            raise MALFORMED(what="The condition names nothing to test.", hint=hint)
        word = words.take()
        location = self.language.location(word)
        piece = None if location else self.names.either(word, friendly)
        words.accept("is")
        negated ^= words.accept("not")
        words.accept("in")
        test = tests.get(fold(word := words.take()))
        if not test:
            raise MALFORMED(what=f'A condition cannot test for "{word}".', hint=suggestion(word, tests) or hint)
        words.accept(":")
        words.accept("then")
        owner = "" if friendly is None or not piece else "own " if friendly else "enemy "
        negation = "not " if negated else ""
        text = f"if {owner}{piece.name if piece else location} {negation}{test}:"
        return Condition(text=text, test=test, location=location or "", unit=piece.id if piece else "", negated=negated)

    def _unit_orders(self, words: Words, reading: Reading) -> None:
        verbs = self.language.verbs
        condition = self._condition(words) if words.accept("if") else None
        verb = verbs.get(words.peek())
        if verb and not verb.needs_subject and not self.names.is_subject(words.peek()):
            words = Words([ALL, *words.rest()])
        first = words.peek()
        if not self.names.is_subject(first):
            if condition and (not first or first in _KEYWORDS):
                raise MALFORMED(what="A condition must be followed by an order to units.", hint="")
            if first in verbs or first == "then" or not first[:1].isalnum():
                raise MALFORMED(what="An order begins with the unit that it is for.", hint="Write: UNIT VERB ...")
            if words.peek(1) not in verbs and (hint := suggestion(first, _KEYWORDS)):
                raise MALFORMED(what=f'"{words.take()}" begins no order.', hint=hint)
        subjects = self.subjects(words, verbs)
        excepted = self.subjects(words, verbs) if words.accept("except") else []
        words.accept(":")
        orders = self.language.read_line(self._clauses(words), any(subject.is_group for subject in subjects))

        left_out = {piece.id for subject in excepted for piece in subject.pieces}
        members = [(s, p.id) for s in subjects for p in self.names.ready(s) if p.id not in left_out]
        named = {unit for subject, unit in members if not subject.is_group}
        units = tuple(dict.fromkeys(unit for _, unit in members))
        reading.subjects, reading.excepted = subjects, excepted
        reading.condition = condition.text if condition else ""
        reading.predicate = " then ".join(order.text for order in orders)
        reading.text = reading.with_subjects(subjects, excepted)
        addressed = [
            replace(
                order,
                text=f"{_phrase(subjects, excepted)} {order.text}",
                phase=self.rules.kind_of(order).phase,
                units=units,
                unnamed=tuple(unit for unit in units if unit not in named),
                breadth=max((_breadth(subject) for subject in subjects if subject.is_group), default=0),
                condition=condition,
            )
            for order in orders
        ]
        reading.orders = [self.language.completed(order) for order in addressed]

    def _clauses(self, words: Words) -> list[VerbClause]:
        verbs = self.language.verbs
        known = f"The verbs: {', '.join(self.rules.verbs_in_use(self.view.options))}."
        if words.rest()[-1:] and fold(words.rest()[-1]) == "then":
            raise MALFORMED(what='Nothing follows "then".', hint="Keep each order on one line.")
        clauses: list[VerbClause] = []
        while words or not clauses:
            clause = words.until("then").rest()
            if clause and fold(clause[-1]) == "and":
                clause.pop()
            if not clause:
                raise MALFORMED(what="The verb is missing.", hint=known)
            if fold(clause[0]) in verbs:
                clauses.append(VerbClause(verbs[fold(clause[0])], Words(clause[1:])))
                continue
            if not clauses and any(fold(word) in verbs for word in clause[1:]):
                self.names.subject(clause[0])  # a verb is still to come, so this was meant as a name
            hint = self.language.foreign_verbs.get(fold(clause[0])) or suggestion(clause[0], verbs) or known
            raise MALFORMED(what=f'"{clause[0]}" is not a verb.', hint=hint)
        return clauses
