"""How a line of The Great Redoubt is read: the language of drill, with a set-up and an entry before the move."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine.language import VerbClause, expect_end
from pbem.engine.orders import UnitOrder
from pbem.engine.refusals import MALFORMED
from pbem.notation.text import fold
from pbem.notation.words import Words
from pbem.rules.common.drill.language import DrillLanguage
from pbem.rules.common.drill.movement_clauses import MovementClauses
from pbem.rules.common.drill.orders import Assault, Charge, Face, Form, Move
from pbem.rules.common.drill.standing_orders import FIRE_CHOICES, SWITCH
from pbem.rules.great_redoubt.model.orders import Placement
from pbem.rules.great_redoubt.model.units import Formation

_FIRST_IN_A_LINE = ("place", "flank", "wing", "enter")


class RedoubtLanguage(DrillLanguage):
    formations = {formation.value: formation.value for formation in Formation} | {"carre": Formation.SQUARE.value}
    states = formations | {"routed": "routed", "captured": "captured"}
    choices = {"fire": FIRE_CHOICES, "reaction": SWITCH, "advance": SWITCH}

    def read_line(self, clauses: Sequence[VerbClause], of_group: bool) -> list[UnitOrder]:
        """One order for the set-up; or else perhaps an entry, and then the orders of drill."""
        first, *rest = clauses
        if first.verb.name not in _FIRST_IN_A_LINE:
            return self._read_drill(clauses, of_group)
        if rest and first.verb.name in ("flank", "wing"):
            raise MALFORMED(what=f'Nothing may follow "{first.verb.name}".', hint="")
        order = self.read_clause(first)
        if isinstance(order, Placement):
            order, rest = self._with_stance(order, first.words, rest), []
        expect_end(first.words)
        return [order, *self._read_drill(rest, of_group)]

    def must_be_in_sequence(self, verb: str, movement: MovementClauses, attacks: Sequence[UnitOrder]) -> None:
        super().must_be_in_sequence(verb, movement, attacks)
        if verb in _FIRST_IN_A_LINE:
            raise MALFORMED(what=f'"{verb}" comes first in a line.', hint="")

    def _read_drill(self, clauses: Sequence[VerbClause], of_group: bool) -> list[UnitOrder]:
        """The orders of drill. A charge is a move and an assault, so it reads back as "charge X then assault X"."""
        orders = super().read_line(clauses, of_group)
        charge = next((order for order in orders if isinstance(order, Charge)), None)
        if charge and not any(isinstance(order, Assault) for order in orders):
            orders.append(Assault(text=f"assault {self.spelled(charge.target)}", target=charge.target))
        return orders

    def _with_stance(self, order: Placement, words: Words, clauses: Sequence[VerbClause]) -> Placement:
        """A placement with the formation and facing that the words after its hex, and any later clauses, give."""
        if words.accept("in") or words.peek() in self.formations:
            clauses = [VerbClause(self.verbs["form"], words), *clauses]
        elif words.peek() in self.verbs:
            clauses = [VerbClause(self.verbs[fold(words.take())], words), *clauses]
        for part in super().read_line(clauses, of_group=False):
            if not isinstance(part, Move) or not all(isinstance(act, Form | Face) for act in part.acts):
                raise MALFORMED(what="Only a formation and a facing may follow a placing.", hint="")
            for act in part.acts:
                if isinstance(act, Form):
                    order = replace(order, formation=act.formation, facing=act.facing or order.facing)
                elif isinstance(act, Face):
                    facing = act.facing or self.grid.hexsides_toward(order.at, act.toward or order.at)[0]
                    order = replace(order, facing=facing)
            order = replace(order, text=f"{order.text} then {part.text}")
        return order
