"""From a scenario to the state of step 0."""

from collections.abc import Mapping, Sequence

from pbem.engine.documents.faults import Faults
from pbem.engine.prose import listing
from pbem.engine.ruleset import AnyRules, Document
from pbem.engine.seats import UMPIRE, seat_players
from pbem.engine.state import State
from pbem.engine.step import AnyState, copy_of
from pbem.errors import PbemError

CASE_KEYS = ("covers", "orders", "standing", "dice", "expect")
"""A case is a scenario with these keys added, so a game can start from one."""


def numbered(scenario: Document) -> Document:
    """The scenario with its `numbering` under `map`, where it belongs, though it may be written at the top."""
    board = scenario.get("map")
    if "numbering" not in scenario or not isinstance(board, dict):
        return scenario
    rest = {key: value for key, value in scenario.items() if key != "numbering"}
    return rest | {"map": board | {"numbering": scenario["numbering"]}}


def _options(rules: AnyRules, scenario: Document, switches: Mapping[str, bool], faults: Faults) -> list[str]:
    known = [option.name for option in rules.options]

    def unknown(name: str) -> str:
        offer = f"Its options: {', '.join(known)}." if known else "It has none."
        return f'{rules.name} has no option "{name}". {offer}'

    chosen = scenario.get("options", [option.name for option in rules.options if option.default])
    if not (isinstance(chosen, list) and all(isinstance(name, str) for name in chosen)):
        faults.add(["options: should be a list of names in quotes, in [ ]"])
        chosen = []
    faults.add(f"options[{index}]: {unknown(name)}" for index, name in enumerate(chosen) if name not in known)
    for name in switches:
        if name not in known:
            raise PbemError(unknown(name))
    return [name for name in known if switches.get(name, name in chosen)]


def opening_state(
    rules: AnyRules,
    scenario: Document,
    commands: Mapping[str, Sequence[str]] | None = None,
    switches: Mapping[str, bool] | None = None,
    *,
    faults: Faults | None = None,
    of_game: bool = False,
) -> AnyState:
    """The state in which a scenario begins; or a `PbemError` with all its faults.

    `commands` gives formations to named commanders, if not as the rules do, and `switches` turns options on and off.
    `faults` holds any that are known already. A case may break rules, such as stacking, that a game may not.
    """
    faults = Faults() if faults is None else faults
    options = _options(rules, scenario, switches or {}, faults)
    own = {
        key: value
        for key, value in numbered(scenario).items()
        if key not in ("rules", "version", "options", *CASE_KEYS)
    }
    position, place = rules.read_scenario(own, options, faults)
    faults.add(rules.position_faults(position) if of_game else ())
    if faults:
        raise PbemError("The scenario has faults:", faults.found)
    pieces = rules.pieces_in(rules.known_to(position, UMPIRE), place)
    if commands is None:
        commands, groups = rules.default_commands(options), {group for piece in pieces for group in piece.groups}
        if lacking := [name for names in commands.values() for name in names if name not in groups]:
            fault = f"options: with these, {listing(lacking)} would have a commander but no units. Add some"
            raise PbemError("The scenario has faults:", [fault])
    seats = seat_players(rules.sides_of(position), pieces, commands)
    return copy_of(rules, State(position=position, place=place, seats=seats, options=options))
