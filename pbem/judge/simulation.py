"""A game in memory: the real rules and checks, without files, signatures or reports."""

from collections.abc import Sequence

from pbem.engine.events import Event
from pbem.engine.ruleset import AnyRules
from pbem.engine.seats import PUBLIC, UMPIRE, seat_named
from pbem.engine.step import AnyState, OrderSheets, awaited, run_step
from pbem.engine.views import AnyView, Seal
from pbem.engine.visibility import view_of
from pbem.ledger.dice import UMPIRE_DICE
from pbem.ledger.secrets import Secret
from pbem.notation.text import fold


class SimulatedGame:
    """Its dice and order keys are those of a game folder with the same secret, so it plays the same game."""

    def __init__(self, name: str, rules: AnyRules, state: AnyState, secret: Secret) -> None:
        self.name, self.rules, self.state = name, rules, state
        self.step = 0
        self.events: Sequence[Event] = ()
        self._sheets: OrderSheets = {}
        self._secret = secret
        self._dice = UMPIRE_DICE.first_record(secret, rules.dice_are_open(state.options))
        self._views: dict[str, AnyView] = {}

    @property
    def awaited(self) -> list[str]:
        return awaited(self.rules, self.state)

    def view(self, reader: str | None) -> AnyView:
        """A commander's view; the umpire's; or with no reader, a spectator's."""
        if reader is None or fold(reader) == UMPIRE.name:
            seat, key = PUBLIC if reader is None else UMPIRE, ""
        else:
            seat = seat_named(self.state.seats, reader, self.name)
            key = self._secret.order_key(seat.name, self.step + 1)
        if seat.name not in self._views:
            seal = Seal(game=self.name, step=self.step, practice=True, dice=self._dice, key=key)
            self._views[seat.name] = view_of(self.rules, self.state, self.events, self._sheets, seat, seal)
        return self._views[seat.name]

    def advance(self, sheets: OrderSheets) -> None:
        """Run the next step with orders that have been checked."""
        step = self.step + 1
        drawn = UMPIRE_DICE.draw(self._dice, self._secret, step)
        dice = UMPIRE_DICE.dice(drawn)
        self.state, self.events = run_step(self.rules, self.state, sheets, dice)
        self._dice = UMPIRE_DICE.commit(drawn, dice, self._secret, step)
        self.step, self._sheets, self._views = step, sheets, {}
