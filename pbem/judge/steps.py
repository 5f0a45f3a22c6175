"""One stored step, decoded under its rule set."""

from functools import cached_property
from typing import Any

from msgspec import Raw, Struct

from pbem import rules as rule_sets
from pbem.engine.acts import Act
from pbem.engine.canonical import digest
from pbem.engine.events import Event
from pbem.engine.orders import OrderSheet
from pbem.engine.ruleset import AnyRules
from pbem.engine.seats import Seat
from pbem.engine.state import State
from pbem.engine.step import AnyState, OrderSheets
from pbem.engine.views import AnyView, Seal, View
from pbem.engine.visibility import view_of
from pbem.errors import PbemError
from pbem.ledger.records import STATE, SignedView, Snapshot, ViewHead, decoded, record
from pbem.ledger.store import step_folder

# The types of a rule set's parts are known only at run time.
_STATE: Any = State
_SHEET: Any = OrderSheet
_VIEW: Any = View
_LIST: Any = list
_DICT: Any = dict
_ACT: Any = Act


def rules_for(name: str, version: int, source: str) -> AnyRules:
    """The rules by which a stored step was judged."""
    try:
        rule_sets.load(name)
    except PbemError as error:
        raise PbemError(f"{source}: {error.message} A newer pbem may have it.") from None
    try:
        return rule_sets.load(name, version)
    except PbemError as error:
        raise PbemError(f"{source}: {error.message}") from None


def read_view(data: bytes, source: str) -> tuple[AnyRules, AnyView]:
    body = record(data, SignedView, source).body
    head = decoded(body, ViewHead, source)
    rules = rules_for(head.rules, head.seal.rules_version, source)
    return rules, decoded(body, _VIEW[rules.knowledge_type, rules.event_union], source)


def read_act(data: bytes | Raw, source: str) -> Act:
    act: Act = decoded(data, _ACT, source)
    return act


def read_sheets(rules: AnyRules, data: bytes | Raw, source: str) -> OrderSheets:
    return dict(decoded(data, _DICT[str, _SHEET[rules.order_union]], source))


class Step(Struct, frozen=True, dict=True):
    number: int
    data: bytes

    @property
    def source(self) -> str:
        return f"{step_folder(self.number)}/{STATE}"

    @cached_property
    def digest(self) -> str:
        return digest(self.data)

    @cached_property
    def snapshot(self) -> Snapshot:
        return record(self.data, Snapshot, self.source)

    @cached_property
    def rules(self) -> AnyRules:
        return rules_for(self.snapshot.rules, self.snapshot.rules_version, self.source)

    @cached_property
    def state(self) -> AnyState:
        state: AnyState = decoded(self.snapshot.state, _STATE[self.rules.position_type], self.source)
        return state

    @cached_property
    def events(self) -> list[Event]:
        return list(decoded(self.snapshot.events, _LIST[self.rules.event_union], self.source))

    @cached_property
    def sheets(self) -> OrderSheets:
        return read_sheets(self.rules, self.snapshot.orders, self.source)

    @cached_property
    def act(self) -> Act:
        return read_act(self.snapshot.act, self.source)

    @property
    def seal(self) -> Seal:
        return self.snapshot.seal(self.digest)

    def view(self, reader: Seat, previous_view: str = "", key: str = "") -> AnyView:
        seal = self.snapshot.seal(self.digest, previous_view, key)
        return view_of(self.rules, self.state, self.events, self.sheets, reader, seal)
