"""The verb and the standing orders that Borodino adds."""

from collections.abc import Sequence

from pbem.board.hexes import Hex
from pbem.engine.orders import UnitOrder
from pbem.engine.standing import Topic
from pbem.notation.words import Words
from pbem.rules.borodino.refusals import CHARGE_IS_MOVE
from pbem.rules.common.odds_table import verbs as language
from pbem.rules.common.odds_table.model.orders import MOVEMENT, NO_WISHES, Wishes

TOPICS = (
    Topic("square", "square always|never", "always", "Whether charged infantry tries for a square."),
    Topic("canister", "canister always|never", "always", "Whether charged guns take their throw."),
    *language.TOPICS,
)


class ChargeOrder(UnitOrder, frozen=True, kw_only=True, tag="charge"):
    phase: str = MOVEMENT
    target: Hex
    via: tuple[Hex, ...] = ()
    wishes: Wishes = NO_WISHES


class Language(language.Language):
    verbs = {**language.Language.verbs, **language.spellings("charge")}
    known_topics = TOPICS
    synonyms = {**language.Language.synonyms, "carre": "square"}

    def orders(self, clauses: Sequence[language.Clause], of_group: bool) -> list[UnitOrder]:
        if any(verb == "charge" for verb, _ in clauses[1:]):
            raise CHARGE_IS_MOVE(unit="a unit")
        return super().orders(clauses, of_group)

    def fight(self, verb: str, words: Words) -> UnitOrder:
        if verb != "charge":
            return super().fight(verb, words)
        target, spelled = self.target(words, verb)
        via = [name for name, _ in self.path(words, "at", "advance", "push", "and")] if words.accept("via") else []
        wishes, said = self.wishes(words)
        text = f"charge {spelled}" + f" via {' '.join(via)}" * bool(via) + said
        return ChargeOrder(text=text, target=target, via=tuple(via), wishes=wishes)
