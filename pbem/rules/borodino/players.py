"""What Borodino's computer players have beyond those of any odds-table game: they charge."""

from collections.abc import Iterable

from pbem.board.hexes import Hex
from pbem.rules.borodino.charges import BorodinoMovement, ChargeOrder
from pbem.rules.borodino.position import Field
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.movement.routes import Trail
from pbem.rules.common.odds_table.players.staff import Staff


class BorodinoStaff(Staff):
    field: Field
    movement: BorodinoMovement
    standing_orders = (*Staff.standing_orders, "square never", "square always", "canister never", "canister always")
    later_standing_orders = (*Staff.later_standing_orders, "square unsupported")

    def attack_on_the_move(self, unit: Unit, target: Hex, via: Trail | None = None) -> bool:
        path = via.path if via else ()
        line = f"{unit.name} charge {target} via {' '.join(path)}" if path else f"{unit.name} charge {target}"
        order = ChargeOrder(units=(unit.id,), target=target, via=path)
        return unit.is_cavalry and self.give(order, self.movement.charge, line)

    def targets_of(self, attacks: Iterable[Attack]) -> set[Hex]:
        return super().targets_of(attacks) | {charge.target for charge in self.field.position.charges}
