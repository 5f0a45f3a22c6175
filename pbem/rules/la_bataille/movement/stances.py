"""How a unit stands at each point of a planned move, and the points that it has to spend."""

from enum import Enum, auto

from msgspec import Struct

from pbem.board.hexes import Hex
from pbem.rules.common.drill.paths import history
from pbem.rules.common.drill.receipts import in_runs
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.ground import MP, Costs, points
from pbem.rules.la_bataille.model.units import Forcing, Formation, Unit


class Deed(Enum):
    """One thing that a unit does in a move."""

    START = auto()
    TURN = auto()
    CHANGE = auto()
    STEP = auto()
    EXTEND = auto()
    """Taking a second hex, or giving it up."""


class Stance(Struct, frozen=True, gc=False):
    """How a unit stands after one deed of its move. `before` leads back to the start."""

    at: Hex
    facing: int
    formation: Formation
    spent: int
    halted: bool
    shots: int = 0
    """How often the move has drawn opportunity fire."""
    deed: Deed = Deed.START
    items: Costs = ()
    before: "Stance | None" = None
    wing: Hex = ""
    """Its second hex, if it stands in two."""

    @property
    def hexes(self) -> tuple[Hex, ...]:
        return (self.at, self.wing) if self.wing else (self.at,)

    @property
    def is_drag(self) -> bool:
        """Whether its deed is a step of unlimbered guns (premier-drag)."""
        return self.deed is Deed.STEP and self.formation is Formation.UNLIMBERED

    def path(self) -> list[Hex]:
        """The hexes entered so far."""
        return [stance.at for stance in history(self) if stance.deed is Deed.STEP]


def moves_in_line(unit: Unit) -> bool:
    """Whether a unit is infantry that began its move in line, and so is slower (move-allowance)."""
    return unit.is_infantry and (unit.marks.began or unit.formation) is Formation.LINE


def allowance(field: Field, unit: Unit) -> int:
    """The half points that a unit has for its move (move-allowance)."""
    penalty = field.tables.movement.line_penalty if moves_in_line(unit) else 0
    whole = max(unit.move - penalty, 0) * MP
    if field.premier and unit.marks.forcing is Forcing.PASSED:
        whole *= field.premier.forced_allowance
    return whole // 2 if unit.disordered else whole


def itemised(end: Stance) -> str:
    """What a move has paid for, as in "line 1, 3 x clear 1, woods 3"."""
    stances = history(end)
    items = [item for stance in stances for item in stance.items]
    if stances and stances[0].before and stances[0].before.spent:
        items.insert(0, ("already spent", stances[0].before.spent))
    return in_runs(f"{what} {points(cost)}" for what, cost in items)
