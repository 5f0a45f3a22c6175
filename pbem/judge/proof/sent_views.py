"""What the views that players were sent can prove: by themselves, and against a stored game or a share of one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import TYPE_CHECKING

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from msgspec import Struct
from msgspec.structs import replace

from pbem import limits
from pbem.engine.canonical import digest
from pbem.engine.events import RulesChanged
from pbem.engine.views import Seal
from pbem.errors import PbemError
from pbem.judge.files import read_file
from pbem.judge.proof.hosts_conduct import conduct_fault
from pbem.judge.proof.verifier import Broken, Proof, report_of
from pbem.judge.steps import read_view, rules_for
from pbem.ledger import sshsig
from pbem.ledger.dice import scheme_named
from pbem.ledger.records import REPORT, SIGNATURE, VIEW, SignedView, ViewHead, record, view_head
from pbem.ledger.store import History, step_folder

if TYPE_CHECKING:
    from pbem.ledger.archive import Archive


class Witness(Struct, frozen=True):
    """A view that a player was sent."""

    path: PurePath
    head: ViewHead
    read: Callable[[str], bytes]
    """Reads a file that lies beside it."""
    has: Callable[[str], bool]

    @property
    def data(self) -> bytes:
        """Read anew each time, since all the views of a long game may not fit in memory."""
        return self.read(self.path.name)

    @property
    def step(self) -> int:
        return self.head.seal.step

    @property
    def signature(self) -> str:
        return self.path.name + SIGNATURE

    def broken(self, why: str) -> Broken:
        return Broken(self.step, str(self.path), why)

    def must_be_signed(self, signers: Sequence[Ed25519PublicKey]) -> None:
        signer = sshsig.signer_of(signers, self.data, signature := self.read(self.signature))
        if not signer or signer != self.head.seal.signer:
            hint = sshsig.line_ending_hint(signature)
            raise self.broken(f"does not match {self.signature} under the umpire's key{hint}")


def on_disk(path: Path) -> Witness:
    def read(name: str) -> bytes:
        return read_file(path.parent / name, limits.SETTINGS_BYTES if name.endswith(SIGNATURE) else limits.VIEW_BYTES)

    return Witness(path, view_head(read(path.name), str(path)), read, lambda name: (path.parent / name).is_file())


def _archived(archive: "Archive", name: str) -> Witness:
    """An archive must have every file, so one that is missing is refused when it is read."""
    path, data = PurePosixPath(name), archive.read(name)
    return Witness(path, view_head(data, name), lambda file: archive.read(f"{path.parent}/{file}"), lambda _: True)


def attached(message: Path, files: Mapping[str, bytes]) -> Witness:
    """The view among the attachments of a saved message."""

    def read(name: str) -> bytes:
        if name not in files:
            raise PbemError(f"{message} has lost its attachment {name}.")
        return files[name]

    return Witness(message / VIEW, view_head(read(VIEW), f"{VIEW} in {message}"), read, files.__contains__)


def _in_order(views: Sequence[Witness]) -> list[Witness]:
    return sorted(views, key=lambda view: view.step)


def compare(history: History, views: Sequence[Witness], signers: Sequence[Ed25519PublicKey], owner: str = "") -> None:
    """A view that a player was sent must be, byte for byte, the one that the game holds.

    The share of one `owner` holds nobody else's views. Theirs must be of the same snapshots as his.
    """
    for view in _in_order(views):
        name = f"{owner or view.head.reader.name}/{VIEW}"
        stored = f"{step_folder(view.step)}/{name}"
        if view.step not in history.steps() or name not in history.files(view.step):
            why = f"is missing, though {view.path} shows that it was made"
        elif owner not in ("", view.head.reader.name):
            if view_head(history.read(stored), stored).seal.snapshot == view.head.seal.snapshot:
                continue
            why = f"was not made from the same snapshot as {view.path}"
        elif history.read(stored) != view.data:
            why = f"is not the view that was sent, {view.path}"
        else:
            continue
        # A copy that was damaged on its way is no evidence against the game. One under another key may well be.
        if view.has(view.signature) and view.head.seal.signer in map(sshsig.fingerprint, signers):
            view.must_be_signed(signers)
        raise Broken(view.step, stored, why)


def _must_match_report(view: Witness) -> None:
    """Only under their own names do the two plainly belong together. Mail may have changed the line ends."""
    if view.path.name == VIEW and view.has(REPORT):
        text = view.read(REPORT).replace(b"\r\n", b"\n")
        if digest(text) != record(view.data, SignedView, str(view.path)).report:
            raise Broken(view.step, str(view.path.with_name(REPORT)), f"is not the report that {view.path} records")


def _must_keep_its_rules(view: Witness, before: Witness | None) -> None:
    """The version of its rules must exist, and differ from that of the step before only if the view tells of it."""
    version = rules_for(view.head.rules, view.head.seal.rules_version, str(view.path)).version
    if before and (old := before.head.seal.rules_version) != version:
        events = read_view(view.data, str(view.path))[1].events
        if not any(isinstance(each, RulesChanged) and old == each.old < each.new == version for each in events):
            raise view.broken(f"changes the game's rules version from {old} to {version}, with no upgrade that says so")


def _must_have_fair_dice(view: Witness, before: Seal | None) -> None:
    seal = view.head.seal
    is_sealed = not (seal.dice.rolls or seal.dice.key or (seal.dice.open and view.step))
    if why := scheme_named(seal.dice.scheme, str(view.path)).fault(seal, before, is_sealed):
        raise view.broken(why)
    if seal.dice.terms and (why := conduct_fault(read_view(view.data, str(view.path))[1], before)):
        raise view.broken(why)


def _frozen(seal: Seal) -> object:
    """What is the same in every view of a game."""
    terms = seal.dice.terms and replace(seal.dice.terms, guests=[])
    return seal.game, seal.signer, seal.practice, seal.dice.scheme, seal.dice.open, terms


def _shared(seal: Seal) -> object:
    """What is the same in every view of a step."""
    return seal.snapshot, seal.dice, seal.conduct


def verify_views(views: Sequence[Witness], signers: Sequence[Ed25519PublicKey]) -> Proof:
    return _tell_one_story(_in_order(views), signers)


def verify_share(archive: "Archive", signers: Sequence[Ed25519PublicKey], reports: bool = False) -> Proof:
    """One commander's views, from step 0 without a gap. `reports` also words each report afresh."""
    views = [_archived(archive, name) for name in archive.view_names(archive.owner)]
    for number, view in enumerate(views):
        if (view.head.reader.name, view.step) != (archive.owner, number):
            raise Broken(number, str(view.path), f"is the view of {view.head.reader.name} at step {view.step}")
    proof = _tell_one_story(views, signers)
    for view in views if reports else ():
        if view.read(REPORT) != report_of(*read_view(view.data, str(view.path))):
            raise Broken(view.step, str(view.path.with_name(REPORT)), "is not what this pbem words from its view")
    return proof


def _tell_one_story(views: Sequence[Witness], signers: Sequence[Ed25519PublicKey]) -> Proof:
    """Who signed them, that they follow each other and agree, and the open dice."""
    first = views[0].head.seal
    proof = Proof(signer=first.signer)
    of_step: dict[int, Witness] = {}
    of_reader: dict[tuple[str, int], Witness] = {}
    for view in views:
        view.must_be_signed(signers)
        name, seal = view.head.reader.name, view.head.seal
        if _frozen(seal) != _frozen(first):
            raise view.broken(f"names another game, signing key or kind of dice than {views[0].path}")
        fellow, same = of_step.setdefault(view.step, view), of_reader.setdefault((name, view.step), view)
        differs = same is not view and same.data != view.data
        if differs or _shared(fellow.head.seal) != _shared(seal):
            raise view.broken(f"contradicts {(fellow if same is view else same).path}, a signed view of the same step")
        own, anyones = of_reader.get((name, view.step - 1)), of_step.get(view.step - 1)
        if own and seal.previous_view != digest(own.data):
            raise view.broken(f"does not follow from {own.path}")
        _must_keep_its_rules(view, anyones)
        _must_have_fair_dice(view, anyones.head.seal if anyones else None)
        _must_match_report(view)
        if same is view:
            proof.views += 1
            proof.view_files[name, view.step] = partial(view.read, view.path.name)
            proof.steps += 1 if own else 0
        if fellow is view:
            proof.add_step(seal)
    return proof
