"""The acts that make a step. Each is stored in its snapshot, so a replay can perform it again."""

from collections.abc import Callable

from msgspec import Struct

from pbem.engine.dice import Dice
from pbem.engine.events import Amended, Change, Event, GameOver, Outcome, Replaced, Rewound, RulesChanged
from pbem.engine.ruleset import AnyRules
from pbem.engine.step import AnyState, OrderSheets, copy_of, cut_short, run_step, take_asides
from pbem.errors import PbemError

RENEW_DICE = "dice"


class _Act(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="kind"):
    pass


class Start(_Act, frozen=True, kw_only=True, tag="start"):
    pass


class Adjudicate(_Act, frozen=True, kw_only=True, tag="adjudicate"):
    pass


class Intervention(_Act, frozen=True, kw_only=True):
    reason: str
    returned: dict[str, list[str]] = {}
    """By commander, the pending lines that come back on his form."""


class Amend(Intervention, frozen=True, kw_only=True, tag="amend"):
    what: str
    name: str = ""
    values: dict[str, str] = {}


class Rewind(Intervention, frozen=True, kw_only=True, tag="rewind"):
    to: int


class End(Intervention, frozen=True, kw_only=True, tag="end"):
    winner: str | None = None


class Replace(Intervention, frozen=True, kw_only=True, tag="replace"):
    """A new player takes a seat. The keys of its earlier forms are void from this step on."""

    commander: str


class Upgrade(Intervention, frozen=True, kw_only=True, tag="upgrade"):
    """The game moves to a later version of its rules. Nothing else changes a game's version."""

    old: int
    new: int


AnyIntervention = Amend | Rewind | End | Replace | Upgrade
Act = Start | Adjudicate | AnyIntervention


def version_after(act: Act, version: int) -> int:
    """The version of the rules under which an act is performed, in a game that had `version` before it."""
    return act.new if isinstance(act, Upgrade) else version


def renews_dice(act: Act) -> bool:
    return isinstance(act, Amend) and act.what == RENEW_DICE


def perform(
    rules: AnyRules, before: AnyState, act: Act, sheets: OrderSheets, dice: Dice, recall: Callable[[int], AnyState]
) -> tuple[AnyState, list[Event]]:
    """The state after an act, and its events. `recall` gives the state after an earlier step."""
    if not isinstance(act, Intervention):
        return run_step(rules, before, sheets, dice)
    events: list[Event] = []
    state = copy_of(rules, recall(act.to) if isinstance(act, Rewind) else before)
    match act:
        case Rewind():
            events.append(Rewound(rule="umpire", to=act.to, reason=act.reason))
        case Replace():
            events.append(Replaced(rule="umpire", commander=act.commander, reason=act.reason))
        case Upgrade():
            events.append(RulesChanged(rule="umpire", old=act.old, new=act.new, reason=act.reason))
        case Amend():
            changes: list[Change] = []
            if act.what != RENEW_DICE:
                changes = rules.amend(state.position, act.what, act.name, act.values)
                if faults := rules.position_faults(state.position):
                    raise PbemError("That would break the rules:", faults)
            events.append(Amended(rule="umpire", what=act.what, reason=act.reason, changes=tuple(changes)))
    events += take_asides(rules, state, sheets)
    state.carried |= act.returned
    if isinstance(act, End):
        state.outcome = Outcome(act.winner, "umpire", act.reason)
        events += [*cut_short(rules, state), GameOver(rule="umpire", outcome=state.outcome)]
    return state, events
