"""Joining the movement clauses of one line into one order."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.board.hexes import Grid
from pbem.engine.refusals import MALFORMED, Refusal
from pbem.rules.common.drill.orders import (
    Act,
    Enter,
    Extend,
    Face,
    Follow,
    Form,
    Go,
    Manoeuvre,
    March,
    MarchOrder,
    Move,
)


def follows_badly() -> Refusal:
    """The refusal of `follow` with no unit to follow, or after another move."""
    return MALFORMED(what="A leader follows one unit, and does nothing else.", hint="Write: LEADER follow UNIT")


class MovementClauses:
    """What the movement clauses of a line have ordered so far."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self._acts: list[Act] = []
        self._march: March | None = None
        self._escort = ""

    def add(self, order: Move | MarchOrder | Follow) -> None:
        """Take in what one more clause orders, or refuse it if it cannot follow the others."""
        goes = isinstance(order, MarchOrder) or (isinstance(order, Move) and any(isinstance(a, Go) for a in order.acts))
        if goes and self._march:
            raise MALFORMED(what="A march cannot be followed by another move.", hint="List its hexes: march A B C")
        match order:
            case Move():
                self._acts += order.acts
            case MarchOrder():
                self._set_out(order.march)
            case Follow() if self.texts:
                raise follows_badly()
            case Follow():
                self._escort = order.escort
        self.texts.append(order.text)

    def _set_out(self, march: March) -> None:
        """Begin a march. A change of formation before it gives the formation to march in."""
        if not all(isinstance(act, Form | Enter) for act in self._acts):
            raise MALFORMED(what='Only "enter" or a change of formation may come before a march.', hint="")
        self._march = replace(march, formation=march.formation or _last_formation(self._acts))
        self._acts = [act for act in self._acts if isinstance(act, Enter)]

    def as_one_order(self, grid: Grid, of_group: bool) -> Manoeuvre:
        """The order that the clauses give together. A formation's move to a hex is a march of one turn."""
        text, acts = " then ".join(self.texts), _with_facings_merged(self._acts)
        steps = [index for index, act in enumerate(acts) if isinstance(act, Go)]
        if self._escort:
            return Follow(text=text, escort=self._escort)
        if not self._march and not (of_group and steps):
            return Move(text=text, acts=tuple(acts))
        if not all(isinstance(act, Go | Form | Face | Enter) or _is_extension(act) for act in acts):
            raise MALFORMED(what="A march can end only with a formation and a facing.", hint="")
        goals = tuple(act.to for act in acts if isinstance(act, Go))
        march = self._march or March(goals=goals, formation=_last_formation(acts[: steps[0]]))
        for act in acts[steps[-1] :] if steps else acts:
            if isinstance(act, Form):
                march = replace(march, deploy=act.formation, facing=act.facing)
            elif isinstance(act, Face):
                march = replace(march, facing=act.facing or grid.bearing(march.goals[-1], act.toward or ""))
            elif isinstance(act, Extend):
                march = replace(march, extend=act.side)
        enter = next((act.at for act in acts if isinstance(act, Enter)), None)
        return MarchOrder(text=text, march=march, enter=enter, lasting=self._march is not None)


def _is_extension(act: Act) -> bool:
    return isinstance(act, Extend) and act.side is not None


def _last_formation(acts: Sequence[Act]) -> str | None:
    return next((act.formation for act in reversed(acts) if isinstance(act, Form)), None)


def _with_facings_merged(acts: Sequence[Act]) -> list[Act]:
    """The acts with `form line then face 1` made one, so that it gets whatever turn comes free with the change."""
    merged: list[Act] = []
    for act in acts:
        last = merged[-1] if merged else None
        if isinstance(act, Face) and act.facing and isinstance(last, Form) and last.facing is None:
            merged[-1] = replace(last, facing=act.facing)
        else:
            merged.append(act)
    return merged
