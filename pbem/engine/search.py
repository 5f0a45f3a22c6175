"""The general's search: each candidate move is played out on the real rules, and the one that fares best is made.

It starts from a view. What is hidden is sampled, the dice are its own, and its effort is a count and never a clock.
"""

from itertools import islice
from math import ceil, log2
from random import Random
from statistics import fmean
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from pbem.engine.adviser import Adviser
from pbem.engine.dice import KeyedDice
from pbem.engine.mending import Draft, mended
from pbem.engine.ruleset import AnyRules
from pbem.engine.seats import ALL, UMPIRE
from pbem.engine.standing import Standing
from pbem.engine.state import State
from pbem.engine.step import AnyState, awaited, run_step
from pbem.engine.views import AnyView, Seal
from pbem.engine.visibility import view_of

_MOST_PLAYOUTS = 48
_MOST_STEPS = 8
"""In one playout."""
_VICTORY = 1.0
"""What winning the game adds to a position's worth."""
_ANSWERING_STYLE = "purposeful"


class _Trial(Struct, frozen=True):
    """A candidate, and its worth in each playout so far."""

    draft: Draft
    worths: list[float]
    head_start: float

    @property
    def rating(self) -> float:
        return fmean(self.worths) + self.head_start


def best_draft(rules: AnyRules, view: AnyView, stream: Random) -> Draft:
    """The general's lines. In each round all the candidates left meet the same luck, and the worse half drop out."""
    adviser = rules.adviser(view)
    playouts = min(adviser.playouts(), _MOST_PLAYOUTS)
    wanted = max(playouts // adviser.playouts_a_candidate, 2) if playouts >= 2 else 1
    first, *others = dict.fromkeys(map(tuple, islice(adviser.candidates(stream), wanted)))
    trials = [_Trial(mended(rules, view, first), [], adviser.trust)]
    trials += [_Trial(mended(rules, view, lines), [], 0) for lines in others]
    rounds = ceil(log2(len(trials)))
    for _ in range(rounds):
        for _ in range(max(playouts // rounds // len(trials), 1)):
            luck = stream.getrandbits(64)
            for trial in trials:
                trial.worths.append(play_out(adviser, trial.draft, luck))
        trials.sort(key=lambda trial: -trial.rating)
        del trials[ceil(len(trials) / 2) :]
    return trials[0].draft


def play_out(adviser: Adviser[Any, Any, Any], draft: Draft, luck: int) -> float:
    """The worth of a move once the enemy has answered it. `luck` decides the hidden facts, the dice and the answer."""
    rules, stream = adviser.rules, Random(luck)
    state = supposed_state(adviser, stream)
    sheets = {adviser.view.reader.name: draft.checked.sheet()}
    for _ in range(_MOST_STEPS):
        dice, whims = KeyedDice(stream.randbytes(32)), Random(stream.getrandbits(64))
        unheard = set(awaited(rules, state)) - set(sheets)
        for seat in (seat for seat in state.seats if seat.name in unheard):
            his = view_of(rules, state, (), {}, seat, Seal())
            sheets[seat.name] = mended(rules, his, rules.draft(his, _ANSWERING_STYLE, whims)).checked.sheet()
        state, sheets = run_step(rules, state, sheets, dice)[0], {}
        if state.outcome or adviser.is_answered(state.place):
            break
    worth = adviser.worth(state.position, state.place)
    if state.outcome and state.outcome.winner:
        return worth + (_VICTORY if state.outcome.winner == adviser.side else -_VICTORY)
    return worth


def supposed_state(adviser: Adviser[Any, Any, Any], stream: Random) -> AnyState:
    """A state of which the adviser's view could be the view, but that the enemy has a single commander."""
    rules, view, position = adviser.rules, adviser.view, adviser.sample(stream)
    pieces = rules.pieces_in(rules.known_to(position, UMPIRE), view.place)
    enemy = next(seat for seat in view.seats if seat.side != adviser.side and not seat.resigned)
    seats = [seat for seat in view.seats if seat.side == adviser.side]
    seats.append(replace(enemy, units=tuple(piece.id for piece in pieces if piece.side == enemy.side)))
    others = [seat.name for seat in seats if seat.name != view.reader.name]
    habits = [Standing(name, ALL, topic, value) for name in others for topic, value in adviser.habits.items()]
    return State(
        position=position, place=view.place, seats=seats, options=view.options, standing=[*view.standing, *habits]
    )
