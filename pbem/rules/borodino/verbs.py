"""Borodino's orders and standing orders. A small order can be written here whole."""

from collections.abc import Sequence

from pbem.engine.language import VerbClause
from pbem.engine.orders import UnitOrder
from pbem.engine.standing import Topic
from pbem.rules.borodino.charges import CHARGE_ORDER, BorodinoMovement
from pbem.rules.borodino.combat import BorodinoAttacks
from pbem.rules.borodino.refusals import CHARGE_IS_MOVE
from pbem.rules.common.odds_table import language
from pbem.rules.common.odds_table.language import OddsTableLanguage
from pbem.rules.common.odds_table.verbs import shared_orders

ORDER_KINDS = (*shared_orders(BorodinoMovement, BorodinoAttacks), CHARGE_ORDER)

TOPICS = (
    Topic(
        "square",
        "square always|never|unsupported",
        "always",
        "Whether charged infantry tries for a square. Under `unsupported` it does so only against cavalry alone.",
        synonyms=("carre",),
    ),
    Topic("canister", "canister always|never", "always", "Whether charged guns take their throw."),
    *language.TOPICS,
)


class BorodinoLanguage(OddsTableLanguage):
    def read_line(self, clauses: Sequence[VerbClause], of_group: bool) -> list[UnitOrder]:
        if any(clause.verb.name == "charge" for clause in clauses[1:]):
            raise CHARGE_IS_MOVE(unit="a unit")
        return super().read_line(clauses, of_group)
