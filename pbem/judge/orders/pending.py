"""A commander's orders for the coming step."""

from contextlib import suppress

from msgspec import Struct

from pbem.engine.canonical import encode
from pbem.engine.orders import OfferDraw, Order, OrderSheet, Pass, Resign
from pbem.engine.reader import keyword
from pbem.ledger import disk
from pbem.ledger.records import decoded
from pbem.ledger.store import Store
from pbem.notation.blocks import Block, Statement


class Line(Struct, frozen=True, forbid_unknown_fields=True):
    statement: Statement
    aside: bool
    """It came in a block that was not a move, so a new move does not replace it."""


class Sent(Struct, frozen=True, forbid_unknown_fields=True):
    text: str
    aside: bool


class Version(Struct, frozen=True, forbid_unknown_fields=True):
    """A block as it came."""

    block: Block
    written: float
    mark: str
    """Names the message that brought it, if one did."""


class Pending(Struct, frozen=True, forbid_unknown_fields=True):
    lines: tuple[Line, ...] = ()
    blocks: tuple[Sent, ...] = ()
    sound: bool = True
    is_move: bool = False
    versions: tuple[Version, ...] = ()
    """The latest that led to these lines, in the order written, so that a delayed message can take its proper place."""
    settled: "Pending | None" = None
    """What stood before the first of `versions`, if there were older ones."""

    @property
    def statements(self) -> tuple[Statement, ...]:
        return tuple(line.statement for line in self.lines)

    @property
    def is_ready(self) -> bool:
        """It is a move without errors."""
        return self.sound and self.is_move

    @property
    def accepted(self) -> "Pending":
        """Of a move with errors, only what was sent beside it."""
        return self if self.sound else Pending(tuple(line for line in self.lines if line.aside))

    @property
    def concedes(self) -> bool:
        """It resigns or offers a draw, and so may end the game without anyone's move."""
        return self.accepted.mentions("resign", "offer")

    def outline(self) -> OrderSheet[Order]:
        """As much as tells who is still awaited, without checking again: a sound move as `pass`, and concessions."""
        orders: list[Order] = [Pass()] if self.is_ready else []
        if self.accepted.mentions("offer"):
            orders.append(OfferDraw())
        if self.accepted.mentions("resign"):
            orders.append(Resign())
        return OrderSheet(orders=tuple(orders))

    def mentions(self, *keywords: str) -> bool:
        return any(keyword(line.statement.text) in keywords for line in self.lines)


class PendingFolder:
    """Files are named for their step, so those that a crash leaves behind are simply out of date."""

    def __init__(self, store: Store, step: int) -> None:
        self.folder = store.root / "pending"
        self.prefix = f"{step:04}-"

    def of(self, commander: str) -> Pending:
        path = self.folder / f"{self.prefix}{commander}.json"
        try:
            return decoded(path.read_bytes(), Pending, f"{path} (delete it, and submit the orders again)")
        except FileNotFoundError:
            return Pending()

    def keep(self, commander: str, pending: Pending) -> None:
        disk.replace_file(self.folder / f"{self.prefix}{commander}.json", encode(pending), disk.PRIVATE_FILE)

    def sweep(self) -> None:
        """Remove what belonged to earlier steps. The step is written by now, so a failure here is none."""
        with suppress(OSError):
            for path in self.folder.glob("[0-9]*-*.json"):
                if not path.name.startswith(self.prefix):
                    path.unlink()
