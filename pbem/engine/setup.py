"""From a scenario to the state of step 0."""

from collections.abc import Mapping, Sequence

from pbem.engine.ruleset import AnyRules, Document
from pbem.engine.seats import UMPIRE, seat_players
from pbem.engine.state import State
from pbem.engine.step import AnyState, copy_of
from pbem.errors import PbemError

CASE_KEYS = ("covers", "orders", "standing", "dice", "expect")
"""A case is a scenario with these keys added, so a game can start from one."""


def opening_state(
    rules: AnyRules,
    scenario: Document,
    commands: Mapping[str, Sequence[str]] | None = None,
    switches: Mapping[str, bool] | None = None,
) -> AnyState:
    """`commands` gives formations to named commanders, if not as the rules do; `switches` turns options on and off."""
    chosen = scenario.get("options", [option.name for option in rules.options if option.default])
    if not (isinstance(chosen, list) and all(isinstance(name, str) for name in chosen)):
        raise PbemError("options: should be a list of names")
    wanted = dict.fromkeys(chosen, True) | dict(switches or {})
    known = [option.name for option in rules.options]
    for name in wanted:
        if name not in known:
            offer = f"Its options: {', '.join(known)}." if known else "It has none."
            raise PbemError(f'{rules.name} has no option "{name}". {offer}')
    own = {key: value for key, value in scenario.items() if key not in ("rules", "options", *CASE_KEYS)}
    options = [name for name in known if wanted.get(name)]
    position, place = rules.start(own, options)
    pieces = rules.pieces(rules.know(position, UMPIRE), place)
    seats = seat_players(rules.sides_of(position), pieces, rules.commands(options) if commands is None else commands)
    return copy_of(rules, State(position=position, place=place, seats=seats, options=options))
