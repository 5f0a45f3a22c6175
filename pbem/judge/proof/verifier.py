"""Proving a stored game: signatures, links, dice, a replay of every step, and the views made from it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from msgspec import Raw, Struct

from pbem.engine.acts import End, Rewind, Start, Upgrade, perform, renews_dice, version_after
from pbem.engine.canonical import digest, encode
from pbem.engine.ruleset import AnyRules
from pbem.engine.seats import PUBLIC
from pbem.engine.step import AnyState
from pbem.engine.views import AnyView, Seal
from pbem.errors import PbemError
from pbem.judge.proof.hosts_conduct import conduct_fault
from pbem.judge.steps import Step, read_view
from pbem.ledger import sshsig
from pbem.ledger.dice import scheme_named
from pbem.ledger.litter import is_litter
from pbem.ledger.records import ORDERS, REPORT, SIGNATURE, STATE, VIEW, SignedView, ViewHead, decoded, record
from pbem.ledger.signers import read_signers
from pbem.ledger.store import SIGNERS, History, Store, step_folder

_FROZEN = ("game", "rules", "practice", "signer", "commanders")


class Broken(PbemError):
    def __init__(self, step: int, file: str, why: str) -> None:
        super().__init__(f"Verification failed at step {step}: {file} {why}.")


class Proof(Struct):
    """What has been shown so far."""

    steps: int = 0
    rolls: int = 0
    views: int = 0
    signer: str = ""
    seals: dict[int, Seal] = {}
    """By step."""
    view_files: dict[tuple[str, int], Callable[[], bytes]] = {}
    """By commander and step, the reading of each view that was proved."""

    def add_step(self, seal: Seal) -> None:
        self.seals[seal.step] = seal
        self.rolls += sum(map(len, seal.dice.rolls.values()))

    def view(self, commander: str, step: int) -> tuple[AnyRules, AnyView] | None:
        read = self.view_files.get((commander, step))
        return read_view(read(), f"The view of {commander} at step {step}") if read else None


def report_of(rules: AnyRules, view: AnyView) -> bytes:
    """A view's report, worded afresh. Only `--reports` asks for that, so only it pays for the import."""
    from pbem.reports.report import report_text

    return report_text(rules, view).encode()


def _seating_fault(step: Step) -> str:
    if step.snapshot.commanders != [seat.name for seat in step.state.seats]:
        return "lists other commanders than the game has"
    strangers = set(step.sheets) - set(step.snapshot.commanders)
    return f"holds orders of {min(strangers)}, who is no commander" if strangers else ""


class Verifier:
    def __init__(self, history: History, signers: Sequence[Ed25519PublicKey], reports: bool = False) -> None:
        """`reports` also words each report afresh, which is a fair test only under the release that wrote it."""
        self.history = history
        self.reports = reports
        self.signers = signers
        self.proof = Proof()
        self._views: dict[str, str] = {}

    def run(self) -> Iterator[int]:
        """Yields each step as it is proved; raises `Broken` at the first that is not."""
        steps = self.history.steps()
        before: Step | None = None
        for number in range(steps[-1] + 1 if steps else 1):
            if number not in steps:
                raise Broken(number, step_folder(number), "is missing")
            try:
                before = self._prove(number, before)
            except Broken:
                raise
            except PbemError as error:
                raise PbemError(f"Verification failed at step {number}: {error.message}", error.details) from None
            except OSError:
                raise
            except Exception as error:  # well-typed nonsense can fail anywhere in the rules
                why = f"holds what the rules cannot work with ({type(error).__name__}: {error})"
                raise Broken(number, f"{step_folder(number)}/{STATE}", why) from error
            self.proof.steps += 1
            yield number

    def _read(self, number: int, name: str) -> bytes:
        return self.history.read(f"{step_folder(number)}/{name}")

    def _signed(self, number: int, name: str) -> bytes:
        data, path = self._read(number, name), f"{step_folder(number)}/{name}"
        signer = sshsig.signer_of(self.signers, data, signature := self._read(number, name + SIGNATURE))
        if not signer or signer != (self.proof.signer or signer):
            hint = sshsig.line_ending_hint(signature)
            raise Broken(number, path, f"does not match {path}{SIGNATURE} under the umpire's key{hint}")
        self.proof.signer = signer
        return data

    def _prove(self, number: int, before: Step | None) -> Step:
        step = Step(number, self._signed(number, STATE))
        dice = step.snapshot.dice
        scheme = scheme_named(dice.scheme, step.source)
        if why := self._version_fault(step, before) or self._link_fault(step, before):
            raise Broken(number, step.source, why)
        if why := scheme.fault(step.seal, before.seal if before else None) or scheme.orders_fault(step.snapshot):
            raise Broken(number, step.source, why)
        self.proof.add_step(step.seal)
        self._prove_files(step)
        if why := _seating_fault(step) or (self._replay_fault(step, before) if before else ""):
            raise Broken(number, step.source, why)
        if dice.terms and (why := conduct_fault(step.view(PUBLIC), before.seal if before else None, step.act)):
            raise Broken(number, step.source, why)
        for commander in step.snapshot.commanders:
            self._prove_view(step, commander)
        return step

    def _version_fault(self, step: Step, before: Step | None) -> str:
        version = step.rules.version  # which fails if there never was such a version
        if before is None:
            return ""
        old, act = before.rules.version, step.act
        if isinstance(act, Upgrade) and not old == act.old < act.new:
            return f"is no upgrade from version {old} of the rules to a later one"
        if version != version_after(act, old):
            return f"changes the game's rules version from {old} to {version}, with no upgrade that says so"
        return ""

    def _link_fault(self, step: Step, before: Step | None) -> str:
        snapshot = step.snapshot
        if snapshot.step != step.number:
            return f"belongs to step {snapshot.step}"
        if snapshot.signer != self.proof.signer:
            return "names another signing key"
        if isinstance(step.act, Start) != (before is None):
            return "is not where a game starts"
        if snapshot.secret != (before.snapshot.secret if before and not renews_dice(step.act) else step.number):
            return f"names step {snapshot.secret} as the one that made its dice secret"
        if before is None:
            past = (snapshot.previous, snapshot.dice.key, snapshot.dice.rolls, snapshot.dice.draw, snapshot.order_files)
            return "has a history before step 0" if any((*past, step.sheets, step.events)) else ""
        if snapshot.previous != before.digest:
            return f"does not follow from {before.source}"
        changed = [name for name in _FROZEN if getattr(snapshot, name) != getattr(before.snapshot, name)]
        return f"changes the game's {changed[0]}" if changed else ""

    def _prove_files(self, step: Step) -> None:
        number, snapshot, folder = step.number, step.snapshot, step_folder(step.number)
        expected = {STATE, STATE + SIGNATURE, *(f"{ORDERS}/{name}" for name in snapshot.order_files)}
        expected |= {f"{name}/{file}" for name in snapshot.commanders for file in (VIEW, VIEW + SIGNATURE, REPORT)}
        found = {name for name in self.history.files(number) if not is_litter(name)}
        for names, why in ((expected - found, "is missing from"), (found - expected, "is no part of")):
            if names:
                raise Broken(number, f"{folder}/{min(names)}", f"{why} the step that {step.source} records")
        for name, promised in snapshot.order_files.items():
            if digest(self._read(number, f"{ORDERS}/{name}")) != promised:
                raise Broken(number, f"{folder}/{ORDERS}/{name}", f"is not the text that {step.source} records")

    def _replay_fault(self, step: Step, before: Step) -> str:
        act = step.act

        def recall(number: int) -> AnyState:
            return Step(number, self._read(number, STATE)).state

        if isinstance(act, Rewind) and not 0 <= act.to < step.number:
            return "rewinds to a step that does not come before it"
        if (recall(act.to) if isinstance(act, Rewind) else before.state).outcome:
            return "goes on after the game was over"
        if isinstance(act, End) and act.winner not in (None, *(seat.side for seat in before.state.seats)):
            return "names a winner that is not a side"
        dice = scheme_named(step.snapshot.dice.scheme, step.source).dice(step.snapshot.dice)
        try:
            state, events = perform(step.rules, before.state, act, step.sheets, dice, recall)
        except (PbemError, LookupError, ValueError, AssertionError):
            return "holds orders or a correction that cannot be carried out"
        kept = step.snapshot
        if (Raw(encode(state)), Raw(encode(events)), dice.rolls) == (kept.state, kept.events, kept.dice.rolls):
            return ""
        # An earlier release may have written the same values otherwise, as by lacking a field that has a default.
        for index, (stored, replayed) in enumerate(zip(step.events, events, strict=False), start=1):
            if encode(stored) != encode(replayed):
                return f"records event {index} ({stored.kind()}) otherwise than its orders and dice give it"
        if len(events) != len(step.events) or dice.rolls != step.snapshot.dice.rolls:
            return "records more or fewer events or rolls than its orders and dice give"
        return "" if encode(state) == encode(step.state) else "records another position than its orders and dice give"

    def _prove_view(self, step: Step, commander: str) -> None:
        number, path = step.number, f"{step_folder(step.number)}/{commander}/{VIEW}"
        data = self._signed(number, f"{commander}/{VIEW}")
        signed = record(data, SignedView, path)
        head = decoded(signed.body, ViewHead, path)
        if (head.reader.name, head.seal.step) != (commander, number):
            raise Broken(number, path, f"is the view of {head.reader.name} at step {head.seal.step}")
        if head.seal.snapshot != step.digest:
            raise Broken(number, path, f"was not made from {step.source}")
        if head.seal.previous_view != self._views.get(commander, ""):
            raise Broken(number, path, f"does not follow from {step_folder(max(number - 1, 0))}/{commander}/{VIEW}")
        dice = step.snapshot.dice
        if head.seal.dice.next != dice.next or (dice.open and head.seal.dice != dice):
            raise Broken(number, path, f"shows other dice than {step.source}")
        report, report_path = self._read(number, f"{commander}/{REPORT}"), path.removesuffix(VIEW) + REPORT
        if digest(report) != signed.report:
            raise Broken(number, report_path, f"is not the report that {path} records")
        seat = next(seat for seat in step.state.seats if seat.name == commander)
        body = encode(due := step.view(seat, head.seal.previous_view, head.seal.key))
        if Raw(body) != signed.body and body != encode(read_view(data, path)[1]):
            raise Broken(number, path, f"shows something else than {step.source} holds")
        if self.reports and report != report_of(step.rules, due):
            raise Broken(number, report_path, "is not what this pbem words from its view")
        self._views[commander] = digest(data)
        self.proof.views += 1
        self.proof.view_files[commander, number] = partial(self._read, number, f"{commander}/{VIEW}")


def verify_folder(store: Store) -> Proof:
    """Prove a game under its own key."""
    verifier = Verifier(store, read_signers(store.read(SIGNERS), SIGNERS))
    for _ in verifier.run():
        pass
    return verifier.proof
