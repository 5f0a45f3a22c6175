"""The verify command."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from pbem import limits
from pbem.cli.arguments import PATH, matching
from pbem.cli.output import progress, say
from pbem.engine.hosting import Source
from pbem.engine.prose import counted
from pbem.errors import PbemError
from pbem.judge.files import is_archive, is_mail_name, read_file
from pbem.judge.proof import sent_views, verifier
from pbem.judge.proof.verifier import Proof
from pbem.ledger.records import MANIFEST, STATE
from pbem.ledger.signers import read_signers
from pbem.ledger.store import SIGNERS, Store

if TYPE_CHECKING:
    from pbem.ledger.archive import Archive
    from pbem.mail.evidence.saved import Saved

Keys = Sequence[Ed25519PublicKey]


def _keys(path: Path) -> Keys:
    return read_signers(read_file(path, limits.SETTINGS_BYTES), str(path))


class Papers:
    """What a player has kept: view files, and saved mail with the views that are attached to it."""

    def __init__(self, paths: Sequence[Path] = ()) -> None:
        self.view_paths = [path for path in paths if not (path.is_dir() or is_mail_name(path.name))]
        self.mail: list[Saved] = []
        self.remarks: list[str] = []
        self._has_a_folder = any(path.is_dir() for path in paths)
        if others := [path for path in paths if path not in self.view_paths]:
            from pbem.mail.evidence.saved import read_saved

            self.mail = read_saved(others)

    def keep_to(self, game: str) -> list[sent_views.Witness]:
        """Leave out the mail of other games. Returns all the views."""
        views = [sent_views.on_disk(path) for path in self.view_paths]
        if self.mail:
            from pbem.mail.evidence import audit

            given, self.mail = len(self.mail), audit.about(game, self.mail)
            if others := given - len(self.mail):
                self.remarks.append(f"Passed over, as about other games than {game}: {counted(others, 'message')}.")
            views += audit.views_in(self.mail)
        return views

    def unproved(self, proof: Proof, keys: Keys) -> list[str]:
        if not self.mail:
            return []
        from pbem.mail.evidence import audit

        found = audit.findings(proof, self.mail, keys, is_all=self._has_a_folder)
        self.remarks += found.remarks
        return found.unproved


def _conclude(verified: str, proof: Proof, papers: Papers, views: int, keys: Keys, strict: bool) -> None:
    """Hold the proof against the mail, and say what has been shown. `views` is how many it was compared with."""
    unproved = papers.unproved(proof, keys)
    if unproved and strict:
        raise PbemError(
            "The game is consistent, but cannot pass --strict. Your mail leaves this unproved:",
            [*unproved, *papers.remarks],
        )
    say(f"{verified}\nSigned by {proof.signer}.")
    given = [counted(views, "view")] if views else []
    if papers.mail:
        given.append(counted(len(papers.mail), "message"))
    if given:
        say(f"It agrees with the {' and the '.join(given)} given.")
    for remark in papers.remarks:
        say(remark)
    if not (terms := proof.seals[max(proof.seals)].dice.terms):
        say("The dice are an umpire's: whoever holds the game's folder could foresee them.")
        return
    sources = Counter(seal.dice.draw.pledge.source for seal in proof.seals.values() if seal.dice.draw)
    draws = f"{sources[Source.BEACON]} from the beacon and {sources[Source.REPLY]} from replies"
    say(f"{terms.host} hosts. The draws of {counted(sources.total(), 'pledge')} are checked: {draws}.")
    if not papers.mail:
        say("Only a guest's saved mail can prove that those were the pledges and replies: name it with --against.")
    if unproved:
        say("\n  ".join(["Your mail leaves this unproved:", *unproved]))


def prove_game(
    store: "Store | Archive",
    signers: Path | None = None,
    against: Sequence[Path] = (),
    strict: bool = False,
    reports: bool = False,
) -> None:
    keys = _keys(signers) if signers else _keys(store.root / SIGNERS) if isinstance(store, Store) else store.signers()
    archive = None if isinstance(store, Store) else store
    papers, owner = Papers(against), archive.owner if archive else ""
    if archive and owner:
        proof = sent_views.verify_share(archive, keys, reports)
    else:
        check = verifier.Verifier(store, keys, reports)
        with progress("Verifying", len(store.steps())) as advance:
            for _ in check.run():
                advance()
        proof = check.proof
    sent_views.compare(store, views := papers.keep_to(proof.seals[0].game), keys, owner)
    if archive:
        archive.must_match_manifest(keys)
    dice, last = counted(proof.rolls, "die", "dice"), max(proof.seals)
    verified = (
        f"Verified steps 0 to {last}: signatures, links, {dice}, {counted(proof.views, 'view')} and a full replay."
    )
    if archive and owner:
        unreplayed = "A share holds no snapshots, so no step is replayed."
        if strict:
            raise PbemError(f"{archive.source} is sound, but cannot pass --strict. {unreplayed}")
        verified = f"Verified the share of {owner}, steps 0 to {last}: signatures, links and {dice}.\n{unreplayed}"
    _conclude(verified, proof, papers, len(views), keys, strict)


def _own_keys(papers: Papers) -> Keys:
    """Those that came with his first report, or that lie near his views."""
    if saved := next((each for each in papers.mail if SIGNERS in each.files), None):
        return read_signers(saved.files[SIGNERS], f"{SIGNERS} in {saved.path}")
    beside = (folder / SIGNERS for path in papers.view_paths[:1] for folder in list(path.resolve().parents)[:4])
    if (signers := next((path for path in beside if path.is_file()), None)) is None:
        raise PbemError(f"To check views, name the game's {SIGNERS} file with --signers.")
    return _keys(signers)


def _prove_papers(papers: Papers, signers: Path | None, strict: bool) -> None:
    games = sorted({each.tag.game for each in papers.mail})
    if papers.view_paths:
        games = [sent_views.on_disk(papers.view_paths[0]).head.seal.game]
    if len(games) > 1:
        raise PbemError(f"The mail is of several games: {', '.join(games)}. Name a view of one too, or its archive.")
    if not (views := papers.keep_to(games[0]) if games else []):
        raise PbemError("None of the messages is a report with its view.json, so there is nothing to verify.")
    keys = _keys(signers) if signers else _own_keys(papers)
    proof = sent_views.verify_views(views, keys)
    verified = (
        f"Verified {counted(proof.views, 'view')}: signatures, {counted(proof.steps, 'link')} with the dice key "
        f"promised across each, and {counted(proof.rolls, 'die', 'dice')}."
    )
    _conclude(verified, proof, papers, 0, keys, strict)
    if proof.seals[max(proof.seals)].dice.terms:
        say("That the host's orders were those pledged can be proved only from the archive, once the game is over.")


def _is_a_game(path: Path) -> bool:
    """Rather than a view, a message, or a folder of messages."""
    if is_archive(path) or not path.exists():
        return not is_mail_name(path.name)
    return path.is_dir() and ((path / "steps").is_dir() or not any(map(is_mail_name, map(str, path.rglob("*")))))


@click.command()
@click.argument("targets", metavar="GAME-ARCHIVE-OR-VIEW...", nargs=-1, required=True, type=PATH, callback=matching)
@click.option("--signers", type=PATH, metavar="FILE", help="Your own copy of allowed_signers, rather than the game's.")
@click.option(
    "--against",
    type=PATH,
    multiple=True,
    callback=matching,
    metavar="FILE",
    help="A view.json that you were sent, a saved message (.eml), or a folder of messages.",
)
@click.option("--strict", is_flag=True, help="Fail if anything is left unproved, as in one commander's share.")
@click.option("--reports", is_flag=True, help="Word each report afresh and compare. Needs the pbem that wrote them.")
def verify(
    targets: tuple[Path, ...], signers: Path | None, against: tuple[Path, ...], strict: bool, reports: bool
) -> None:
    """Prove that no die, result or position was altered.

    For a game folder or archive it checks every signature, link and die, replays every step, and names the first
    bad step and file. That shows a game to be consistent; --against shows that it is the game that you
    played.

    For a player's own view.json files, each with its .sig beside it, or his saved mail, it checks the signatures,
    the links between the views, every open roll, and any report.txt beside them. Commanders may pool their views.

    In a hosted game, a guest's saved mail, in and out, also proves each pledge, and his own replies, consents and
    orders. No network is used.
    """
    games = list(filter(_is_a_game, targets))
    kept = [*(path for path in targets if path not in games), *against]  # a shell pattern leaves its rest in targets
    if not games:
        _prove_papers(Papers(kept), signers, strict)
    for path in games:
        if (path / MANIFEST).is_file() and not any(path.glob(f"steps/*/{STATE}")):
            raise PbemError(f"{path} is a commander's share, unpacked. Zip the folder again, and verify the zip.")
        if not is_archive(path):
            prove_game(Store(path), signers, kept, strict, reports)
            continue
        from pbem.judge.proof.archives import open_archive

        with open_archive(path) as archive:
            prove_game(archive, signers, kept, strict, reports)
