"""Writing a step of a game out as a case, to settle an argument or report a bug."""

import tomli_w

from pbem.engine.acts import Adjudicate
from pbem.engine.reader import keyword
from pbem.engine.ruleset import Document
from pbem.engine.seats import ALL, UMPIRE
from pbem.engine.step import awaited
from pbem.errors import PbemError
from pbem.judge.cases.runner import fields_of, run_case
from pbem.judge.game import Game

_NOT_OF_THE_RULES = ("dispatch", "protest", "offer", "resign")


def _scalars(fields: Document) -> Document:
    return {key: value for key, value in fields.items() if isinstance(value, str | int)}


def _lines(game: Game, number: int, side: str) -> str:
    """A side's standing orders and lines. A case has one commander a side, so a teammate's `all` is spelled out."""
    before, step = game.step(number - 1), game.step(number)
    names = {piece.id: piece.name for piece in game.rules.pieces_in(before.view(UMPIRE).known, before.state.place)}
    seats = [seat for seat in before.state.seats if seat.side == side]
    lines = []
    for seat in seats:
        given = [entry.text for entry in before.state.standing if entry.commander == seat.name]
        given += step.sheets[seat.name].lines if seat.name in step.sheets else ()
        for words in (line.split() for line in given if keyword(line) not in _NOT_OF_THE_RULES):
            if len(seats) > 1 and ALL in words:
                words[words.index(ALL)] = ", ".join(names[unit] for unit in seat.units)
            lines.append(" ".join(words))
    return "\n".join(lines)


def export_case(game: Game, number: int) -> tuple[str, list[str]]:
    """The case, and any way in which running it fails to repeat the step."""
    step = game.step(number)
    if not isinstance(step.act, Adjudicate):
        raise PbemError(f"Step {number} ran no orders, so it makes no case.")
    rules, before = step.rules, game.step(number - 1).state
    side = next(seat.side for seat in before.seats if seat.name in awaited(rules, before))
    own_events = [event for event in step.events if isinstance(event, rules.own_events)]
    involved = dict.fromkeys(unit for event in own_events for unit in event.involves())
    document = {
        "rules": rules.name,
        "version": rules.version,
        "options": before.options,
        **rules.write_scenario(before.position, before.place),
        "title": f"{game.name}, step {number}",
        "orders": _lines(game, number, side),
        "standing": _lines(game, number, next(other for other in rules.sides_of(before.position) if other != side)),
        "dice": step.snapshot.dice.rolls,
        "expect": {
            "events": [_scalars(fields_of(event)) for event in own_events],
            "units": {unit: _scalars(rules.unit_facts(step.state.position, unit)) for unit in involved},
        },
    }
    comment = "# This case holds the secrets of every commander.\n"
    return comment + tomli_w.dumps(document, multiline_strings=True), run_case(document).failures
