"""What stands behind a served pad: a view, by which it checks orders; or a game, to which it can also submit them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct

from pbem import limits
from pbem.desk.incoming.intake import hand_in
from pbem.desk.office import Office
from pbem.desk.outgoing import wording
from pbem.desk.outgoing.upkeep import catch_up
from pbem.desk.session import opened
from pbem.desk.steps import adjudicate_by_hand
from pbem.engine.foresight import field_after
from pbem.engine.prose import listing
from pbem.engine.ruleset import AnyRules
from pbem.engine.unit_options import Choice, UnitOptions
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.judge.adjudication import waiting
from pbem.judge.autoplay import move_for
from pbem.judge.game import Game
from pbem.judge.orders.submission import OrderFile
from pbem.judge.settings.reader import COMPUTER
from pbem.notation.blocks import find_blocks, statements
from pbem.reports.form import block
from pbem.reports.layout import as_text
from pbem.reports.pad.contents import contents, units_in_hand
from pbem.reports.pad.html import page_of
from pbem.reports.pad.packing import as_data
from pbem.reports.pad.verdicts import verdict_on
from pbem.reports.receipt import receipt

Answer = dict[str, Any]


class Question(Struct, frozen=True, forbid_unknown_fields=True):
    """What the page sends."""

    step: int
    """The step of the view that the page was made from."""
    lines: tuple[str, ...] = ()
    units: tuple[str, ...] = ()
    """The names of the units whose choices are wanted."""
    chosen: tuple[str, ...] = ()
    """The words of the choices that those units have made so far."""


class ViewTable:
    """Answers from one view. It can store nothing."""

    def __init__(self, rules: AnyRules, view: AnyView, address: str = "") -> None:
        """`address` is the umpire's, if it is known."""
        self.rules, self.view, self._address = rules, view, address
        self._options = lru_cache(maxsize=2)(self._options_after)

    def page(self) -> str:
        data = contents(self.rules, self.view, with_options=False)
        link = wording.mailto_start(self._address, self.view) if self._is_played_by_mail() else ""
        return page_of(data | {"mailto": link, "served": {"step": self.view.seal.step, **self._state()}})

    def _is_played_by_mail(self) -> bool:
        return True

    def _state(self) -> Answer:
        """What the page needs to know, beyond the view, of what it can do."""
        return {}

    def answer(self, what: str, question: Question) -> object:
        """The answer to one of the page's questions; or a `PbemError`, whose message the page shows."""
        if question.step != self.view.seal.step:
            raise PbemError("The game has gone on since this page was made. Reload it.")
        if sum(1 for _ in statements("\n".join(question.lines))) > limits.ORDER_LINES:
            raise PbemError(f"The orders are over the limit of {limits.ORDER_LINES:,} lines.")
        if what == "check":
            return verdict_on(self.rules, self.view, question.lines)
        if what == "choices":
            return [_offer(each, question.chosen) for each in self._options(question.lines, question.units)]
        return self._act(what, question)

    def _act(self, what: str, question: Question) -> Answer:
        raise PbemError("This pad has only a view of the game. Copy your orders, and mail them.")

    def _options_after(self, lines: tuple[str, ...], names: tuple[str, ...]) -> list[UnitOptions]:
        ids = {piece.name: piece.id for piece in units_in_hand(self.rules, self.view)}
        if not names or len(set(names)) < len(names) or not ids.keys() >= set(names):
            raise PbemError("Name some of your own units, each once.")
        units = [ids[name] for name in names]
        field = field_after(self.rules, self.view, list(statements("\n".join(lines))), units)
        return [self.rules.unit_options(field, unit) for unit in units]


def _offer(options: UnitOptions, chosen: Sequence[str]) -> Answer:
    """The choices that follow those with these words; none, if the earlier lines have since ruled them out."""
    choices: Sequence[Choice] = options.choices
    for words in chosen:
        made = next((choice for choice in choices if choice.words == words), None)
        choices = list(made.then()) if made and made.then else []
    return {
        "title": options.title,
        "remarks": options.remarks,
        "points": options.points,
        "choices": list(map(as_data, choices)),
    }


class GameTable(ViewTable):
    """Answers for one seat of a game folder, and follows the game as it goes on."""

    def __init__(self, game: Game, commander: str) -> None:
        super().__init__(game.rules, game.view(commander), Office(game).settings.account.address)
        self._root, self._commander = game.store.root, commander
        self._read_up_to = game.number
        """The last step whose report has been put before the player."""
        self._news_from = game.number
        self._computers: set[str] = set()
        """The seats that he has told the computer to play, for as long as the pad is served."""

    def page(self) -> str:
        self._follow(Game(self._root))
        return super().page()

    def _follow(self, game: Game) -> None:
        if game.number != self.view.seal.step:
            self.rules, self.view = game.rules, game.view(self._commander)
            self._options.cache_clear()

    def _is_played_by_mail(self) -> bool:
        return bool(self._address)

    def _state(self) -> Answer:
        game = Game(self._root)
        is_fresh = game.number > self._read_up_to
        if is_fresh:
            self._news_from, self._read_up_to = self._read_up_to + 1, game.number
        reports = (game.report(game.view(self._commander, n)) for n in range(self._news_from, game.number + 1))
        return {
            "canSubmit": True,
            "standIns": self._stand_ins(Office(game)),
            "news": "\n\n".join(reports),
            "isNewsFresh": is_fresh,
        }

    def _is_solitaire(self, office: Office) -> bool:
        """Whether nobody else plays by mail, so that nobody's hold or protest could be overruled by a step."""
        return not (office.game.terms or any(office.address(n) for n in office.players if n != self._commander))

    def _stand_ins(self, office: Office) -> list[str]:
        """The seats that the game waits for, if the player may have the computer move for them."""
        late = [] if office.game.last.state.outcome else waiting(office.game)
        return late if self._is_solitaire(office) and self._commander not in late else []

    def _act(self, what: str, question: Question) -> Answer:
        game = Game(self._root)
        with opened(game) as office:
            if game.number != question.step:
                return {"hasMoved": True}
            if what == "submit":
                self._submit(office, question.lines)
            else:
                self._computers.update(self._stand_ins(office))
            obstacle = self._play_on(office) if self._is_solitaire(office) else ""
            late = [] if game.last.state.outcome else waiting(game)
            said = obstacle or (f"The step waits for {listing(late)}." if late else "The umpire's next pass runs them.")
            served = {"standIns": self._stand_ins(office)}
        return {"hasMoved": game.number != question.step, "said": f"Your orders are in. {said}", "served": served}

    def _submit(self, office: Office, lines: Sequence[str]) -> None:
        """Store these lines as his own orders, or raise what is wrong with them."""
        text = "\n".join(block(self.view, lines))
        if len(find_blocks(text)) != 1:  # another block could speak for another seat
            raise PbemError("No line may begin a block of its own.")
        submission = hand_in(office, OrderFile("The pad", text.encode()))
        if not submission.sound:
            faults = [as_text(receipt(each, errors_only=True)) for each in submission.receipts]
            raise PbemError("\n".join([*submission.rejections, *faults]))

    def _play_on(self, office: Office) -> str:
        """Make steps until a person is awaited. Returns why a step that was due could not be made, if it could not."""
        game = office.game
        computers = self._computers | {name for name in office.players if office.players[name] == COMPUTER}
        while not game.last.state.outcome and computers - {self._commander} >= set(late := waiting(game)):
            for name in late:
                move_for(game, name, office.settings.style)
            if obstacle := adjudicate_by_hand(office, [], False, game.number + 1).obstacle:
                return obstacle
            if office.is_needed:
                catch_up(office)
        return ""
