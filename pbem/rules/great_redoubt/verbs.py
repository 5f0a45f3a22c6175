"""The Great Redoubt's formations, standing orders and own verbs, in the language of drill."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine.orders import UnitOrder
from pbem.engine.reader import expect_end
from pbem.engine.refusals import MALFORMED
from pbem.engine.standing import Topic
from pbem.notation.text import fold
from pbem.notation.words import Words
from pbem.rules.common.drill.language import (
    FIRE_CHOICES,
    FIRE_TOPIC,
    RETREAT_TOPIC,
    SWITCH,
    VERBS,
    DrillLanguage,
    Gathered,
)
from pbem.rules.common.drill.orders import MOVEMENT, Assault, Charge, Destroy, Face, Form, Move
from pbem.rules.great_redoubt.model.orders import Arrive, Flank, Place, Wing
from pbem.rules.great_redoubt.model.units import Formation

TOPICS = (
    Topic("reaction", "reaction on|off", "off", "Whether cavalry that did not move charges an enemy that ends near."),
    FIRE_TOPIC,
    Topic("advance", "advance on|off", "on", "Whether an attacker who wins a melee takes the hex."),
    RETREAT_TOPIC,
)
Clauses = Sequence[tuple[str, Words]]


class Language(DrillLanguage):
    verbs = VERBS | {verb: verb for verb in ("destroy", "place", "flank", "wing")}
    formations = {formation.value: formation.value for formation in Formation} | {"carre": Formation.SQUARE.value}
    states = formations | {"routed": "routed", "captured": "captured"}
    topics = {topic.name: topic.name for topic in TOPICS} | {"hold": "fire"}
    usages = TOPICS
    choices = {"fire": FIRE_CHOICES, "reaction": SWITCH, "advance": SWITCH}

    def orders(self, clauses: Clauses, of_group: bool) -> list[UnitOrder]:
        (verb, words), *rest = clauses
        if verb in ("place", "flank", "wing"):
            order = self._place(words, rest) if verb == "place" else self._arrangement(verb, words, rest)
            expect_end(words)
            return [order]
        arrival: list[UnitOrder] = []
        if verb == "enter":  # a phase of its own here, before movement
            words.accept("at")
            at = self.hexes.hex(words) if words else None
            expect_end(words)
            arrival, clauses = [Arrive(text=f"enter {at or ''}".strip(), at=at)], rest
        orders = super().orders(clauses, of_group)
        return arrival + [replace(o, phase=MOVEMENT) if isinstance(o, Charge) else o for o in orders] + _assault(orders)

    def _place(self, words: Words, rest: Clauses) -> Place:
        words.accept("at", "in")
        at = self.hexes.hex(words)
        trailing = [("form", words)] if words.accept("in") or words.peek() in self.formations else []
        if not trailing and words.peek() in self.verbs:
            trailing = [(self.verbs[fold(words.take())], words)]
        order = Place(text=f"place {at}", at=at)
        for part in super().orders([*trailing, *rest], of_group=False):
            if not isinstance(part, Move) or not all(isinstance(act, Form | Face) for act in part.acts):
                raise MALFORMED(what="Only a formation and a facing may follow a placing.", hint="")
            for act in part.acts:
                if isinstance(act, Form):
                    order = replace(order, formation=act.formation, facing=act.facing or order.facing)
                elif isinstance(act, Face):
                    order = replace(order, facing=act.facing or self.grid.hexsides_toward(at, act.toward or at)[0])
            order = replace(order, text=f"{order.text} then {part.text}")
        return order

    def _arrangement(self, verb: str, words: Words, rest: Clauses) -> UnitOrder:
        if rest:
            raise MALFORMED(what=f'Nothing may follow "{verb}".', hint="")
        if verb == "wing":
            return Wing(text="wing")
        if words.accept("shallow"):
            return Flank(text="flank shallow", plan="shallow")
        if words.accept("deep"):
            return Flank(text="flank deep", plan="deep")
        raise MALFORMED(what="The plan is missing.", hint="Write: UNITS flank shallow, or flank deep.")

    def manoeuvre(self, verb: str, words: Words, so_far: Gathered) -> str:
        if verb in ("place", "flank", "wing", "enter"):
            raise MALFORMED(what=f'"{verb}" comes first in a line.', hint="")
        if verb != "destroy":
            return super().manoeuvre(verb, words, so_far)
        words.accept("bridge", "pontoon")
        a, b = self.hexes.hex(words), self.hexes.hex(words)
        so_far.acts.append(Destroy(hexside=(a, b)))
        return f"destroy {a}-{b}"


def _assault(orders: Sequence[UnitOrder]) -> list[UnitOrder]:
    """A charge is a move up to the target and an assault on it, so it reads back as "charge X then assault X"."""
    charge = next((order for order in orders if isinstance(order, Charge)), None)
    if charge is None or any(isinstance(order, Assault) for order in orders):
        return []
    return [Assault(text=f"assault {charge.text.split()[1]}", target=charge.target)]
