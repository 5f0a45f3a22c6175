"""What both computer players work with: an imagined field on which each line is played as it is written."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.engine.events import Event
from pbem.engine.orders import UnitOrder
from pbem.engine.refusals import Refusal
from pbem.engine.views import View
from pbem.rules.common.odds_table.combat.attacks import Attacks
from pbem.rules.common.odds_table.model.orders import COMBAT, Go, Move
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.movement.moves import Movement
from pbem.rules.common.odds_table.movement.routes import Mover, Trail
from pbem.rules.common.odds_table.wording.receipts import as_order


class Staff:
    standing_orders: Sequence[str] = ("advance always", "advance never", "loss first", "loss last")
    """Those that the random player draws from."""

    def __init__(self, view: View[Any, Event], movement: Movement, attacks: Attacks) -> None:
        self.field = field = movement.field
        self.movement = movement
        self.attacks = attacks
        self.units = [unit for unit in field.named(view.reader.units) if unit.at or field.is_due(unit)]
        self.may_move = view.place.phase != COMBAT
        self.lines: list[str] = []

    def is_free(self, unit: Unit) -> bool:
        return self.may_move and unit.id not in self.field.ordered

    def reach(self, unit: Unit) -> dict[Hex, Trail]:
        return Mover(self.field, unit).reach() if self.is_free(unit) else {}

    def give(self, order: UnitOrder, line: str) -> bool:
        """Write the line, if it is legal."""
        try:
            self.movement.rehearse(order)
        except Refusal:
            return False
        self.lines.append(line)
        return True

    def move(self, unit: Unit, trail: Trail, leaving: bool = False) -> bool:
        order = Move(units=(unit.id,), steps=tuple(map(Go, trail.path)), exit=leaving)
        clauses = [f"move {' '.join(trail.path)}"] * bool(trail.path) + ["exit"] * leaving
        return self.give(order, f"{unit.name} {' then '.join(clauses) or 'halt'}")

    def charge(self, unit: Unit, target: Hex, via: Trail | None = None) -> bool:
        """Charge, where the rules have charges and allow this one."""
        return False

    def end_movement(self) -> None:
        if self.may_move:
            self.movement.go_on()

    def add_guns(self, attacks: list[Attack], guns: Unit, name: Hex) -> bool:
        """Join the attack on a hex, or begin one."""
        index = next((index for index, each in enumerate(attacks) if name in each.targets), len(attacks))
        before = attacks[index] if index < len(attacks) else Attack((), (name,))
        joined = replace(before, units=(*before.units, guns))
        if self.attacks.fault(guns, joined.targets) or self.attacks.group_fault(joined):
            return False
        attacks[index : index + 1] = [joined]
        return True

    def idle_guns(self, attacks: Sequence[Attack]) -> list[tuple[Unit, list[Hex]]]:
        """Each battery with nothing to do, and the enemy hexes in its range."""
        field, busy = self.field, {unit for attack in attacks for unit in attack.units}
        batteries = [u for u in self.units if u.is_guns and u.at and u not in busy and not field.is_night]
        batteries = [u for u in batteries if u.id in field.ordered or not u.moved]  # an order would undo its march
        span = self.attacks.gun_range()
        return [(guns, list(filter(self.attacks.is_open, field.grid.within(guns.hex, span)))) for guns in batteries]

    def write(self, attack: Attack) -> None:
        self.lines.append(as_order(self.field, attack))
