"""One step: `(state, orders, dice) -> (state, events)`, from the awaited orders until someone must be asked."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any

import msgspec
from msgspec.structs import replace

from pbem.engine import couriers, standing
from pbem.engine.canonical import encode
from pbem.engine.contingency import Contingencies
from pbem.engine.dice import Dice
from pbem.engine.events import (
    Audience,
    DrawOffered,
    Dropped,
    Event,
    GameOver,
    NoOrders,
    Outcome,
    Paused,
    PhaseBegan,
    Protested,
    Resigned,
    Skipped,
    only,
)
from pbem.engine.orders import Dispatch, OfferDraw, Order, OrderSheet, Pause, Protest, Resign, SetStanding, UnitOrder
from pbem.engine.phases import Phase
from pbem.engine.place import Place
from pbem.engine.play import Play
from pbem.engine.ruleset import AnyRules
from pbem.engine.seats import Piece, Seat
from pbem.engine.state import State

AnyState = State[Any]
OrderSheets = Mapping[str, OrderSheet[Order]]


@cache
def state_decoder(rules: AnyRules) -> msgspec.json.Decoder[AnyState]:
    generic: Any = State
    return msgspec.json.Decoder(generic[rules.position_type])


def copy_of(rules: AnyRules, state: AnyState) -> AnyState:
    """A copy of a state by way of its stored form, so that play cannot depend on anything that storing would lose."""
    return state_decoder(rules).decode(encode(state))


def awaited(rules: AnyRules, state: AnyState) -> list[str]:
    """The names of the commanders who must give orders for the next step."""
    if state.outcome:
        return []
    asked = Audience(sides=(state.place.side,)) if state.place.paused else rules.awaited(state.position, state.place)
    return [seat.name for seat in state.seats if asked and asked.includes(seat) and not seat.resigned]


def run_step(rules: AnyRules, before: AnyState, sheets: OrderSheets, dice: Dice) -> tuple[AnyState, list[Event]]:
    """The state after one step, and its events. `before` is left as it is."""
    state = copy_of(rules, before)
    movers = awaited(rules, state)
    for name in (*movers, *sheets):
        state.carried.pop(name, None)
    events = take_asides(rules, state, sheets)
    if not state.outcome:
        silent = [name for name in awaited(rules, state) if not sheets.get(name, OrderSheet()).is_move]
        events += [NoOrders(rule="order-turn", commander=name) for name in silent]
        events += _Turn(rules, state, sheets, dice).run()
    else:
        events += [*cut_short(rules, state), GameOver(rule="concession", outcome=state.outcome)]
    return state, events


def cut_short(rules: AnyRules, state: AnyState) -> Sequence[Event]:
    """Reveal the secrets of a game that ends otherwise than by its rules, and return its last dispatches."""
    rules.reveal_secrets(state.position)
    return couriers.deliver(state)


def take_asides(rules: AnyRules, state: AnyState, sheets: OrderSheets) -> list[Event]:
    """Apply all that is not a move. It comes first, so that a new standing order governs this very step."""
    events: list[Event] = []
    for name in [seat.name for seat in state.seats if seat.name in sheets]:
        sheet = sheets[name]
        if sheet.is_move and name in state.draw_offers:
            state.draw_offers.remove(name)
        events += [Dropped(rule=d.rule, audience=only(name), text=d.text, reason=d.reason) for d in sheet.dropped]
        for order in sheet.orders:
            events += _take_aside(rules, state, name, order)
    playing = [seat.name for seat in state.seats if not seat.resigned]
    if not state.outcome and set(playing) <= set(state.draw_offers):
        state.outcome = Outcome(None, "agreement")
    return events


def _take_aside(rules: AnyRules, state: AnyState, name: str, order: Order) -> Iterator[Event]:
    match order:
        case SetStanding():
            state.standing = standing.with_order(state.standing, name, order)
        case Dispatch():
            yield couriers.send(rules, state, name, order)
        case Protest():
            yield Protested(rule="umpire", audience=only(name), commander=name, text=order.message)
        case OfferDraw() if name not in state.draw_offers:
            state.draw_offers.append(name)
            yield DrawOffered(rule="concession", commander=name)
        case Resign():
            yield from _resign(state, name)


def _resign(state: AnyState, name: str) -> Iterator[Event]:
    seats = {seat.name: seat for seat in state.seats}
    leaver = seats[name]
    if leaver.resigned:
        return
    staying = [seat for seat in state.seats if not seat.resigned and seat.name != name]
    heir = next((seat for seat in staying if seat.side == leaver.side), None)
    seats[name] = replace(leaver, resigned=True, units=() if heir else leaver.units)
    if heir:
        seats[heir.name] = replace(heir, units=heir.units + leaver.units)
    elif len({seat.side for seat in staying}) <= 1:
        state.outcome = Outcome(staying[0].side if staying else None, "resignation")
    state.seats = list(seats.values())
    yield Resigned(rule="concession", commander=name, heir=heir.name if heir else "")


class _Turn:
    """The phases of one step, run until someone must be asked."""

    def __init__(self, rules: AnyRules, state: AnyState, sheets: OrderSheets, dice: Dice) -> None:
        self.rules = rules
        self.state = state
        self.play = Play(
            rules.version, replace(state.place, paused=False), state.seats, state.standing, state.options, dice
        )
        self.unrun: list[tuple[Seat, UnitOrder | Pause]] = [
            (seat, order)
            for seat in state.seats
            for order in sheets.get(seat.name, OrderSheet()).orders
            if isinstance(order, UnitOrder | Pause) and not seat.resigned
        ]
        ordered = ((seat, order) for seat, order in self.unrun if isinstance(order, Pause))
        self.pauses = state.pauses + [Place(state.place.turn, seat.side, order.phase) for seat, order in ordered]
        self.lines = {seat: Contingencies(seat.side) for seat in state.seats}

    def run(self) -> list[Event]:
        rules, state, play = self.rules, self.state, self.play
        field = rules.field_of(state.position, play)
        rules.preview_orders(field, [order for _, order in self.unrun if isinstance(order, UnitOrder)])
        while True:
            place = play.place
            play.emit(PhaseBegan(rule="order-turn", turn=place.turn, side=place.side, phase=place.phase))
            self._run_phase(rules.phases[rules.phase_index(place.phase)], field)
            play.place = rules.next_place(field)
            if play.outcome or rules.awaited(state.position, play.place) or self._pause():
                break
        state.place, state.outcome = play.place, play.outcome
        ahead = (pause for pause in self.pauses if pause.turn == play.place.turn and pause != play.place)
        state.pauses = [] if play.place.paused else list(dict.fromkeys(ahead))
        play.events += couriers.deliver(state)
        if play.outcome:
            play.emit(GameOver(rule="victory", outcome=play.outcome))
        return play.events

    def _run_phase(self, phase: Phase[Any], field: Any) -> None:
        together = []
        for order in self._due(phase.name):
            if obey := self.rules.kind_of(order).obey:
                with self.play.lapsing(order.text, order.units):
                    obey(field, order)
            else:
                together.append(order)
        if phase.run:
            phase.run(field, together)

    def _due(self, phase: str) -> list[UnitOrder]:
        """The phase's orders that apply, as their commanders see things now."""
        due: list[UnitOrder] = []
        for seat, lines in self.lines.items():
            own = [o for s, o in self.unrun if s == seat and o.phase == phase and isinstance(o, UnitOrder)]
            for order in lines.judge(own, partial(self._seen_by, seat)):
                if not lines.applies[order.entry]:
                    skipped = Skipped(
                        rule="order-condition",
                        audience=only(seat.name),
                        text=order.full_text,
                        superseded=order.entry in lines.superseded,
                    )
                    self.play.emit(skipped)
            due += [order for order in own if lines.applies[order.entry]]
        self.unrun = [(s, order) for s, order in self.unrun if order.phase != phase or isinstance(order, Pause)]
        return due

    def _seen_by(self, seat: Seat) -> list[Piece]:
        return self.rules.pieces_in(self.rules.known_to(self.state.position, seat), self.play.place)

    def _pause(self) -> bool:
        """Pause here if that was ordered, carry the unrun lines over to the next form, and say whether it was."""
        place = self.play.place
        if place not in self.pauses:
            return False
        self.play.place = replace(place, paused=True)
        self.play.emit(Paused(rule="order-pause", side=place.side, phase=place.phase))
        for seat, order in self.unrun:
            met = self.lines[seat].applies.get(order.entry)
            if met is False or (isinstance(order, Pause) and order.phase == place.phase):
                continue
            text = order.full_text if isinstance(order, UnitOrder) and not met else order.text
            self.state.carried.setdefault(seat.name, []).append(text)
        return True
