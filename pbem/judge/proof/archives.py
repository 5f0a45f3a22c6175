"""What goes into an archive: the whole game, or while it runs, one commander's share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from pbem import limits
from pbem.engine.canonical import digest, encode
from pbem.engine.prose import listing
from pbem.engine.seats import UMPIRE
from pbem.errors import PbemError
from pbem.judge.announcements import ANNOUNCEMENTS, announcements_of, as_stored
from pbem.judge.files import opened
from pbem.judge.game import Game
from pbem.ledger.archive import Archive, packed
from pbem.ledger.records import ORDERS, REPORT, SIGNATURE, STATE, VIEW, SignedView, record
from pbem.ledger.signers import allowed_signers
from pbem.ledger.store import SIGNERS, step_folder
from pbem.reports import rulebook
from pbem.reports.markdown import as_markdown

_README = """\
{game}, steps 0 to {last}: {scope}.

  steps/NNNN/NAME/     a commander's signed view and his report
  steps/NNNN/orders/   the orders that went into the step
{snapshots}\
  rules/frozen.json    the map, tables and units as frozen at step 0
  rules/rules.md       the rules in words, with their standard tables
  allowed_signers      the umpire's public key
  SHA256SUMS           the digest of every file, signed

With pbem, and your own copies of the key and of your latest view:

  pbem verify THIS.zip --signers allowed_signers --against view.json

With ssh-keygen alone, unpack the archive and run these in its folder.

1. The key must be the one whose fingerprint your first report gave,
   {signer}:

  cut -d " " -f 3- allowed_signers | ssh-keygen -l -f -

2. Check the list of files, and the files against it (on macOS, with
   "shasum -a 256 -c"):

  ssh-keygen -Y verify -f allowed_signers -I umpire -n pbem -s SHA256SUMS.sig < SHA256SUMS
  sha256sum --quiet -c SHA256SUMS

3. Check any view or snapshot in the same way:

  ssh-keygen -Y verify -f allowed_signers -I umpire -n pbem -s {example}.sig < {example}

That shows who signed the files. To know that this is the game that you
played, compare its views with those that you were sent.
"""
_SNAPSHOTS = "  steps/NNNN/state.json  the signed snapshot, with the step's dice key\n"


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    with opened(path, limits.ARCHIVE_BYTES) as file:
        yield Archive(file, str(path))


def share_of(game: Game, reader: str | None) -> str:
    """The commander to whom an archive must be limited; empty for the whole game."""
    name = game.view(reader).reader.name
    if game.last.state.outcome or name == UMPIRE.name:
        return ""
    if not name:
        shares = listing((f"--as {each}" for each in game.last.snapshot.commanders), "or")
        raise PbemError(f"{game.name} is not over. Ask for one share with {shares}, or for all with --as umpire.")
    return name


def _recorded(game: Game, name: str, promised: str) -> tuple[str, bytes]:
    if digest(data := game.store.read(name)) != promised:
        raise PbemError(f'{name} is not the text that was signed. Run "pbem verify".')
    return name, data


def _step_files(game: Game, number: int, owner: str) -> Iterator[tuple[str, bytes]]:
    """Only what the step records, and only as it was signed."""
    step, folder = game.step(number), step_folder(number)
    signed = {} if owner else {f"{folder}/{STATE}": step.data}
    for commander in [owner] if owner else step.snapshot.commanders:
        signed[f"{folder}/{commander}/{VIEW}"] = view = game.view_file(commander, number)
        yield _recorded(game, f"{folder}/{commander}/{REPORT}", record(view, SignedView, folder).report)
    for name, data in signed.items():
        yield from ((name, data), (name + SIGNATURE, game.store.read(name + SIGNATURE)))
    for name, promised in step.snapshot.order_files.items():
        if not owner or re.fullmatch(rf"{re.escape(owner)}-[0-9]+\.txt", name):
            yield _recorded(game, f"{folder}/{ORDERS}/{name}", promised)


def archive_bytes(game: Game, reader: str | None = None) -> bytes:
    owner, snapshot = share_of(game, reader), game.last.snapshot
    if not (game.store.root / "private").is_dir():
        raise PbemError(
            f"{game.store.root} has no private/ folder. An archive is signed, so only the umpire makes one."
        )
    key = game.signing_key()
    readme = _README.format(
        game=game.name,
        last=game.number,
        scope=f"the share of {owner}" if owner else "the whole game, with every secret",
        snapshots="" if owner else _SNAPSHOTS,
        signer=snapshot.signer,
        example=f"{step_folder(game.number)}/{owner or snapshot.commanders[0]}/{VIEW}",
    )
    files = dict(file for number in range(game.number + 1) for file in _step_files(game, number, owner))
    files |= {
        "README.txt": readme.encode(),
        SIGNERS: allowed_signers(key.public_key()),
        "rules/frozen.json": msgspec.json.format(encode(game.view(owner or UMPIRE.name, 0).known)) + b"\n",
        "rules/rules.md": as_markdown(rulebook.whole(game.rules)).encode(),
    }
    if announcements := [each for each in announcements_of(game) if each.is_for(owner or UMPIRE.name)]:
        files[ANNOUNCEMENTS] = as_stored(announcements)
    return packed(files, key)
