"""A game in memory: the real rules and checks, without files, signatures or reports."""

from collections.abc import Mapping, Sequence
from itertools import starmap
from typing import Self

from pbem.engine.events import Event
from pbem.engine.prose import listing
from pbem.engine.ruleset import AnyRules
from pbem.engine.seats import PUBLIC, UMPIRE, seat_named
from pbem.engine.step import AnyState, OrderSheets, awaited, run_step
from pbem.engine.views import AnyView, Seal
from pbem.engine.visibility import view_of
from pbem.errors import PbemError
from pbem.judge.adjudication import still_awaited
from pbem.judge.autoplay import drafted_block
from pbem.judge.orders.submission import OrderFile, check_on_view
from pbem.judge.scenarios.scenario_file import ScenarioFile
from pbem.ledger.dice import UMPIRE_DICE
from pbem.ledger.secrets import Secret
from pbem.notation.blocks import find_blocks
from pbem.notation.text import fold
from pbem.reports.form import header
from pbem.reports.layout import as_text
from pbem.reports.receipt import Receipt, receipt

_NAME = "simulation"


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

    @classmethod
    def of(
        cls,
        scenario: str,
        seed: str | None = None,
        options: Mapping[str, bool] | None = None,
        commands: Mapping[str, Sequence[str]] | None = None,
        rules_version: int | None = None,
    ) -> Self:
        file = ScenarioFile.named(scenario, rules_version)
        return cls(_NAME, file.rules, file.opening(commands or None, options), Secret.of_game(seed))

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

    def _own_view(self, commander: str) -> AnyView:
        if self.state.outcome:
            raise PbemError("The game is over.")
        return self.view(seat_named(self.state.seats, commander, self.name).name)

    def drafted(self, commander: str, style: str) -> str:
        return drafted_block(self.rules, self._own_view(commander), style)

    def receipt(self, commander: str, orders: str) -> Receipt:
        """`orders` is a block, or only the lines within one."""
        view = self._own_view(commander)
        text = orders if find_blocks(orders) else "\n".join([header(view), orders.removesuffix("\n"), "end"])
        submission = check_on_view(self.rules, view, OrderFile("", text.encode("utf-8", "replace")))
        if submission.rejections:
            raise PbemError(f"The orders of {view.reader.name} are refused.", submission.rejections)
        return submission.receipts[-1]

    def play(self, orders: Mapping[str, str], force: bool = False) -> None:
        """Check each commander's orders, and run the next step. `force` drops bad lines, and does without the late."""
        if self.state.outcome:
            raise PbemError("The game is over.")
        receipts = {each.view.reader.name: each for each in starmap(self.receipt, orders.items())}
        for name, each in receipts.items():
            if not (force or each.checked.sound):
                errors = as_text(receipt(each, errors_only=True)).splitlines()
                raise PbemError(f"The orders of {name} have errors, so no step was run.", errors)
        sheets = {name: each.checked.sheet() for name, each in receipts.items()}
        late = [] if force else still_awaited(self.rules, self.state, sheets)
        if late:
            raise PbemError(f"Step {self.step + 1} is still waiting for orders from {listing(late)}.")
        self.advance(sheets)

    def advance(self, sheets: OrderSheets) -> None:
        """Run the next step with orders that have been checked."""
        step = self.step + 1
        drawn = UMPIRE_DICE.draw(self._dice, self._secret, step)
        dice = UMPIRE_DICE.dice(drawn)
        self.state, self.events = run_step(self.rules, self.state, sheets, dice)
        self._dice = UMPIRE_DICE.commit(drawn, dice, self._secret, step)
        self.step, self._sheets, self._views = step, sheets, {}
