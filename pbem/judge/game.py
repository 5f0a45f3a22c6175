"""An open game: reading its steps and views, and adding a step."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import UNSET, Raw, Struct, UnsetType, field
from msgspec.structs import replace

from pbem.engine.acts import Act, perform, renews_dice, version_after
from pbem.engine.canonical import digest, encode
from pbem.engine.check import Checker
from pbem.engine.hosting import Conduct, Draw, Terms
from pbem.engine.ruleset import AnyRules
from pbem.engine.seats import PUBLIC, UMPIRE, Seat, seat_named
from pbem.engine.step import AnyState, OrderSheets
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.judge.hosted.memos import PEEKS
from pbem.judge.signed_files import signed_files
from pbem.judge.steps import Step, read_act, read_sheets, read_view, rules_for
from pbem.ledger import sshsig
from pbem.ledger.dice import scheme_named
from pbem.ledger.records import FORMAT, ORDERS, REPORT, SIGNATURE, STATE, VIEW, SignedView, record, view_head
from pbem.ledger.secrets import Secret
from pbem.ledger.signers import read_signers
from pbem.ledger.store import SIGNERS, Store, step_folder
from pbem.notation.text import fold
from pbem.reports.report import report_text


class HostedStep(Struct, frozen=True):
    """What a step of a hosted game records beside its act."""

    draw: Draw | UnsetType = UNSET
    conduct: Conduct = field(default_factory=Conduct)
    terms: Terms | None = None
    """Given only if they change."""


class Game:
    def __init__(self, root: Path) -> None:
        self.store = Store(root)
        self.number = self.store.last_step()
        """The last step written, as of opening or locking."""
        self._has_lock = False
        self.step = lru_cache(maxsize=4)(self._step)
        self._checkers: dict[str, Checker] = {}
        self._stored_view = lru_cache(maxsize=8)(self._read_view)

    @property
    def last(self) -> Step:
        return self.step(self.number)

    @property
    def rules(self) -> AnyRules:
        return self.last.rules

    @property
    def name(self) -> str:
        return self.last.snapshot.game

    @property
    def terms(self) -> Terms | None:
        """Of a hosted game."""
        return self.last.snapshot.dice.terms or None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """May be nested."""
        if self._has_lock:
            yield
            return
        with self.store.locked():
            self.number, self._has_lock = self.store.last_step(), True
            try:
                yield
            finally:
                self._has_lock = False

    @cached_property
    def _signers(self) -> list[Ed25519PublicKey]:
        return read_signers(self.store.read(SIGNERS), SIGNERS)

    def _signed(self, name: str) -> bytes:
        """Nothing is read, and so nothing is built on, that the judge did not sign."""
        data, signature = self.store.read(name), self.store.read(name + SIGNATURE)
        if not sshsig.signer_of(self._signers, data, signature):
            hint = sshsig.line_ending_hint(signature)
            raise PbemError(
                f'{name} does not match its signature{hint}. Run "pbem verify", and restore it from a backup.'
            )
        return data

    def _step(self, number: int) -> Step:
        if not 0 <= number <= self.number:
            raise PbemError(f"There is no step {number}. The last is step {self.number}.")
        step = Step(number, self._signed(f"{step_folder(number)}/{STATE}"))
        if step.snapshot.step != number:
            raise PbemError(f'{step.source} belongs to step {step.snapshot.step}. Run "pbem verify".')
        return step

    def seat(self, name: str) -> Seat:
        return seat_named(self.last.state.seats, name, self.name)

    def view(self, reader: str | None, number: int | None = None) -> AnyView:
        """A commander's view as it was signed for him; the umpire's; or with no reader, a spectator's."""
        step = self.step(self.number if number is None else number)
        if reader is None or fold(reader) == UMPIRE.name:
            return step.view(PUBLIC if reader is None else UMPIRE)
        return self._stored_view(self.seat(reader).name, step.number)

    def view_file(self, commander: str, number: int) -> bytes:
        source = f"{step_folder(number)}/{commander}/{VIEW}"
        head = view_head(data := self._signed(source), source)
        if (head.reader.name, head.seal.snapshot) != (commander, self.step(number).digest):
            raise PbemError(f'{source} belongs to another commander, step or game. Run "pbem verify".')
        return data

    def _read_view(self, commander: str, number: int) -> AnyView:
        return read_view(self.view_file(commander, number), f"{step_folder(number)}/{commander}/{VIEW}")[1]

    def checker(self, commander: str) -> Checker:
        """For his next orders."""
        view = self.view(commander)
        if commander not in self._checkers or self._checkers[commander].view is not view:
            self._checkers[commander] = Checker(self.rules, view)
        return self._checkers[commander]

    def recall(self, number: int) -> AnyState:
        """An earlier state, if the last step descends from it."""
        for earlier in range(self.number - 1, number - 1, -1):
            if self.step(earlier + 1).snapshot.previous != self.step(earlier).digest:
                raise PbemError(f'{self.step(earlier).source} is not of this game\'s history. Run "pbem verify".')
        return self.step(number).state

    def report(self, view: AnyView) -> str:
        """A commander gets the very text that was signed for him."""
        if view.reader.name == UMPIRE.name:
            return report_text(self.rules, view)
        name = f"{step_folder(view.seal.step)}/{view.reader.name}/{REPORT}"
        data = self.store.read(name)
        if digest(data) != record(self.view_file(view.reader.name, view.seal.step), SignedView, name).report:
            raise PbemError(f'{name} is not the report that was signed. Run "pbem verify".')
        return data.decode()

    def must_be_running(self) -> None:
        if self.last.state.outcome:
            raise PbemError(f'{self.name} is over. "pbem rewind" can take it back to an earlier step.')

    def add_step(
        self, act: Act, sheets: OrderSheets, blocks: Mapping[str, list[str]], hosted: HostedStep | None = None
    ) -> None:
        """Perform an act with the dice that the last step committed to, and store the result. Needs the lock."""
        last, number = self.last.snapshot, self.number + 1
        rules = rules_for(last.rules, version_after(act, last.rules_version), self.last.source)
        scheme = scheme_named(last.dice.scheme, self.last.source)
        previous_views = {name: digest(self.view_file(name, self.number)) for name in last.commanders}
        key, secret = self.signing_key(), self.store.secret(last.secret)
        hosted = hosted or HostedStep()
        drawn = scheme.draw(last.dice, secret, number, hosted.draw)
        drawn = replace(drawn, terms=hosted.terms or drawn.terms)
        dice = scheme.dice(drawn)
        # Storing sorts every table. A replay has only the stored form, so that is what is performed.
        act, sheets = read_act(encode(act), "The act"), read_sheets(rules, encode(sheets), "The orders")
        state, events = perform(rules, self.last.state, act, sheets, dice, self.recall)
        if renews_dice(act):
            secret = Secret(secret.derive(f"renew:{number}")) if last.practice else Secret.fresh()
            self.store.keep_secret(number, secret)
        texts = {
            f"{commander}-{count}.txt": text.encode()
            for commander, given in blocks.items()
            for count, text in enumerate(given, start=1)
        }
        snapshot = replace(
            last,
            format=FORMAT,
            step=number,
            rules_version=rules.version,
            previous=self.last.digest,
            nonce=secret.nonce(number),
            secret=number if renews_dice(act) else last.secret,
            dice=scheme.commit(drawn, dice, secret, number),
            order_files={name: digest(data) for name, data in texts.items()},
            act=Raw(encode(act)),
            orders=Raw(encode(sheets)),
            state=Raw(encode(state)),
            events=Raw(encode(events)),
            conduct=self._conduct(hosted.conduct),
        )
        files = signed_files(snapshot, key, secret, previous_views)
        self.store.add_step(number, files | {f"{ORDERS}/{name}": data for name, data in texts.items()})
        self.number = number

    def _conduct(self, conduct: Conduct) -> Conduct | UnsetType:
        """Whatever makes the next step, it tells of the host's peeks."""
        conduct = replace(conduct, peeks=PEEKS.read(self.store, self.number + 1) or [])
        return UNSET if conduct == Conduct() else conduct

    def signing_key(self) -> Ed25519PrivateKey:
        key = self.store.signing_key()
        if sshsig.fingerprint(key.public_key()) != self.last.snapshot.signer:
            raise PbemError(f"{self.store.root / 'private'} holds the keys of another game.")
        return key
