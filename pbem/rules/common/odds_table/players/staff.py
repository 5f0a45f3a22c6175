"""What both computer players work with: an imagined field on which each line is played as it is written."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from pbem.board.hexes import Hex
from pbem.engine.events import Event
from pbem.engine.refusals import passes
from pbem.engine.views import View
from pbem.rules.common.odds_table.combat.attacks import Attacks
from pbem.rules.common.odds_table.model.orders import COMBAT, Go, March, Move
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.movement.moves import AnOrder, Movement
from pbem.rules.common.odds_table.movement.routes import Mover, Trail
from pbem.rules.common.odds_table.wording.receipts import as_order, march_manner


class Staff:
    """Writes a computer player's lines, and keeps only those that are legal."""

    standing_orders: Sequence[str] = ("advance always", "advance never", "loss first", "loss last")
    """The standing orders that the random player draws from."""
    later_standing_orders: Sequence[str] = ("fire at-will", "fire never")
    """Those that it draws from as well, unless the game is of the first version."""

    def __init__(self, view: View[Any, Event], movement: Movement, attacks: Attacks) -> None:
        self.field = field = movement.field
        self.movement = movement
        self.attacks = attacks
        self.units = [unit for unit in field.named(view.reader.units) if unit.at or field.is_due(unit)]
        self.may_move = view.place.phase != COMBAT
        self.lines: list[str] = []

    def is_free(self, unit: Unit) -> bool:
        """Whether a unit can still be given a move."""
        return self.may_move and unit.id not in self.field.ordered

    def reach(self, unit: Unit) -> dict[Hex, Trail]:
        return Mover(self.field, unit).reach() if self.is_free(unit) else {}

    def give(self, order: AnOrder, obey: Callable[[AnOrder], None], line: str) -> bool:
        """Write the line for a movement order if it is legal, and say whether it was."""
        if legal := passes(self.movement.rehearse, order, obey):
            self.lines.append(line)
        return legal

    def move(self, unit: Unit, trail: Trail, leaving: bool = False) -> bool:
        """Write a move along a trail if it is legal, and say whether it was."""
        clauses = [f"move {' '.join(trail.path)}"] if trail.path else []
        if leaving:
            clauses.append("exit")
        order = Move(units=(unit.id,), steps=tuple(map(Go, trail.path)), exit=leaving)
        return self.give(order, self.movement.move, f"{unit.name} {' then '.join(clauses) or 'halt'}")

    def march(self, unit: Unit, goal: Hex, safely: bool = False, leaving: bool = False) -> None:
        """Write a march to a goal, if it is legal."""
        order = March(units=(unit.id,), goals=(goal,), lasting=True, safely=safely, exit=leaving)
        self.give(order, self.movement.march, f"{unit.name} march to {goal}{march_manner(safely, leaving)}")

    def swap(self, unit: Unit, friend: Unit) -> None:
        """Write the moves by which two neighbours change places, if each could step into the other's hex."""
        there, back = self._way(unit, friend.hex), self._way(friend, unit.hex)
        self.field.moving.add(friend.id)
        if there and back and self.move(unit, there):
            self.move(friend, back)
        self.field.moving.discard(friend.id)

    def _way(self, unit: Unit, to: Hex) -> Trail | None:
        """The trail by which a unit could move into a hex if there were room; None if it has none."""
        mover = Mover(self.field, unit)
        trails = mover.explore(mover.start, mover.allowance) if passes(mover.must_be_free) else ()
        return next((trail for trail in trails if trail.at == to), None)

    def attack_on_the_move(self, unit: Unit, target: Hex, via: Trail | None = None) -> bool:
        """Write an order that is both a move and an attack, if the rule set has one, and say whether it did."""
        return False

    def targets_of(self, attacks: Iterable[Attack]) -> set[Hex]:
        """The hexes that are attacked, by these attacks or on the move."""
        return {name for attack in attacks for name in attack.targets}

    def end_movement(self) -> None:
        """Play out the moves of the units that have been given none."""
        if self.may_move:
            self.movement.finish()

    def idle_guns(self, attacks: Sequence[Attack]) -> list[tuple[Unit, list[Hex]]]:
        """Each battery with nothing to do, and the enemy hexes in its range."""
        field, busy = self.field, {unit for attack in attacks for unit in attack.units}
        batteries = [u for u in self.units if u.is_guns and u.at and u not in busy and not field.is_night]
        batteries = [u for u in batteries if u.id in field.ordered or not u.moved]  # an order would undo its march
        span = field.gun_range
        return [(guns, list(filter(self.attacks.is_open, field.grid.within(guns.hex, span)))) for guns in batteries]

    def write(self, attack: Attack) -> None:
        self.lines.append(as_order(attack))
