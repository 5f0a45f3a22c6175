"""The verify command."""

from collections.abc import Sequence
from pathlib import Path

import click
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from pbem import limits
from pbem.cli.arguments import PATH
from pbem.cli.output import progress, say
from pbem.engine.prose import counted
from pbem.errors import PbemError
from pbem.judge.files import read_file
from pbem.judge.proof import sent_views, verifier
from pbem.ledger.archive import MANIFEST, Archive, is_archive
from pbem.ledger.records import STATE
from pbem.ledger.signers import read_signers
from pbem.ledger.store import SIGNERS, Store


def _keys(path: Path) -> list[Ed25519PublicKey]:
    return read_signers(read_file(path, limits.SETTINGS_BYTES), str(path))


def _say_agreed(against: Sequence[Path]) -> None:
    if against:
        say(f"It agrees with the {counted(len(against), 'view')} given.")


def prove_game(
    store: Store | Archive,
    signers: Path | None = None,
    against: Sequence[Path] = (),
    strict: bool = False,
    reports: bool = False,
) -> None:
    keys = _keys(signers) if signers else store.signers() if isinstance(store, Archive) else _keys(store.root / SIGNERS)
    if isinstance(store, Archive) and store.owner:
        _prove_share(store, keys, against, strict, reports)
        return
    check = verifier.Verifier(store, keys, reports)
    with progress("Verifying", len(store.steps())) as advance:
        for _ in check.run():
            advance()
    sent_views.compare(store, against, keys)
    if isinstance(store, Archive):
        store.must_match_manifest(keys)
    proof = check.proof
    say(
        f"Verified steps 0 to {proof.steps - 1}: signatures, links, {counted(proof.rolls, 'die', 'dice')}, "
        f"{counted(proof.views, 'view')} and a full replay.\nSigned by {proof.signer}."
    )
    _say_agreed(against)


def _prove_share(
    archive: Archive, keys: Sequence[Ed25519PublicKey], against: Sequence[Path], strict: bool, reports: bool
) -> None:
    proof = sent_views.verify_share(archive, keys, reports)
    sent_views.compare(archive, against, keys, archive.owner)
    archive.must_match_manifest(keys)
    unreplayed = "A share holds no snapshots, so no step is replayed."
    if strict:
        raise PbemError(f"{archive.source} is sound, but cannot pass --strict. {unreplayed}")
    say(
        f"Verified the share of {archive.owner}, steps 0 to {proof.views - 1}: signatures, links and "
        f"{counted(proof.rolls, 'die', 'dice')}.\n{unreplayed}\nSigned by {proof.signer}."
    )
    _say_agreed(against)


def _prove_views(paths: Sequence[Path], signers: Path | None) -> None:
    beside = (folder / SIGNERS for folder in list(paths[0].resolve().parents)[:4])
    signers = signers or next((path for path in beside if path.is_file()), None)
    if signers is None:
        raise PbemError(f"To check views, name the game's {SIGNERS} file with --signers.")
    proof = sent_views.verify_views(paths, _keys(signers))
    say(
        f"Verified {counted(proof.views, 'view')}: signatures, {counted(proof.steps, 'link')} with the dice key "
        f"promised across each, and {counted(proof.rolls, 'die', 'dice')}.\nSigned by {proof.signer}."
    )


@click.command()
@click.argument("targets", metavar="GAME-ARCHIVE-OR-VIEW...", nargs=-1, required=True, type=PATH)
@click.option("--signers", type=PATH, metavar="FILE", help="Your own copy of allowed_signers, rather than the game's.")
@click.option("--against", type=PATH, multiple=True, metavar="VIEW", help="A view.json that you were sent.")
@click.option("--strict", is_flag=True, help="Fail if anything is left unproved, as in one commander's share.")
@click.option("--reports", is_flag=True, help="Word each report afresh and compare. Needs the pbem that wrote them.")
def verify(
    targets: tuple[Path, ...], signers: Path | None, against: tuple[Path, ...], strict: bool, reports: bool
) -> None:
    """Prove that no die, result or position was altered.

    For a game folder or archive it checks every signature, link and die, replays every step, and names the first
    bad step and file. That shows a game to be consistent; --against shows that it is the game that you
    played.

    For a player's own view.json files, each with its .sig beside it, it checks the signatures, the links
    between them, every open roll, and any report.txt beside them. Commanders may pool their views.
    """
    games = [path for path in targets if is_archive(path) or not path.is_file()]
    views = [*(path for path in targets if path not in games), *against]  # a shell pattern leaves its rest in targets
    if not games:
        _prove_views(views, signers)
    for path in games:
        if (path / MANIFEST).is_file() and not any(path.glob(f"steps/*/{STATE}")):
            raise PbemError(f"{path} is a commander's share, unpacked. Zip the folder again, and verify the zip.")
        if not is_archive(path):
            prove_game(Store(path), signers, views, strict, reports)
            continue
        from pbem.judge.proof.archives import open_archive

        with open_archive(path) as archive:
            prove_game(archive, signers, views, strict, reports)
