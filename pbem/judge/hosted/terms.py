"""The terms of a new hosted game."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from pbem import limits
from pbem.engine.hosting import Source, Terms
from pbem.engine.seats import Seat, seat_named
from pbem.errors import PbemError
from pbem.judge.files import read_file
from pbem.judge.settings.reader import COMPUTER
from pbem.ledger.dice.beacon import QUICKNET, chain_in
from pbem.ledger.dice.hosted import terms_fault
from pbem.notation.durations import MINUTE
from pbem.notation.text import fold

USUAL_DELAY = 10 * MINUTE


class Hosting(Struct, frozen=True):
    """What `pbem new` is asked for."""

    host: str
    source: Source = Source.BEACON
    delay: int | None = None
    beacon: Path | None = None
    """The /info document of another chain than quicknet."""


def terms_for(asked: Hosting, seats: Sequence[Seat], players: Mapping[str, str], practice: bool) -> Terms:
    host = seat_named(seats, asked.host, "The game")
    computers = {fold(name) for name, player in players.items() if fold(player) == COMPUTER}
    guests = [seat.name for seat in seats if seat.side != host.side and fold(seat.name) not in computers]
    if fold(host.name) in computers:
        raise PbemError(f"--host: the computer plays {host.name}. Name the seat of the person who runs pbem.")
    if not guests:
        raise PbemError("--host: the computer plays all the other side, so there is nobody to prove the dice to.")
    if asked.source is Source.REPLY:
        return Terms(host=host.name, guests=guests, source=asked.source)
    chain = chain_in(read_file(asked.beacon, limits.SETTINGS_BYTES), str(asked.beacon)) if asked.beacon else QUICKNET
    delay = USUAL_DELAY if asked.delay is None else asked.delay
    terms = Terms(host=host.name, guests=guests, source=asked.source, delay=delay, chain=chain)
    if why := terms_fault(terms, practice):
        raise PbemError(f"That is {why}. --seed makes one.")
    return terms
