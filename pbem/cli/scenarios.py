"""Commands for one's own scenarios: scenario copy, scenario check."""

from pathlib import Path

import click
from msgspec.structs import replace

from pbem.cli.arguments import PATH, expanded
from pbem.cli.output import say
from pbem.cli.pages import ending_of, show_map
from pbem.engine.prose import counted, listing
from pbem.engine.seats import UMPIRE
from pbem.engine.views import Seal
from pbem.engine.visibility import view_of
from pbem.reports.frames import Wish, frame
from pbem.system import quoted


@click.group()
def scenario() -> None:
    """Write a scenario of your own: copy one, and check it."""


@scenario.command()
@click.argument("name")
@click.option("-o", "--output", type=PATH, metavar="FILE.toml", help="By default, NAME.toml.")
@click.option("--csv", "with_list", is_flag=True, help="Put the units in FILE.csv beside it, for a spreadsheet.")
def copy(name: str, output: Path | None, with_list: bool) -> None:
    """Start a file from a built-in scenario. Nothing is ever overwritten."""
    from pbem.judge.scenarios.copies import copy_scenario

    if output:
        ending_of(output, ".toml")
    written = copy_scenario(name, output, with_list)
    say(f"Wrote {listing(map(str, written))}. After each change: pbem scenario check {quoted(written[0])}")


@scenario.command()
@click.argument("file")
@click.option("-o", "--output", type=PATH, metavar="FILE", help="A .png or .svg file; by default, the terminal.")
@click.option("--around", metavar="NAME", help="Crop the map to a hex, place, unit or formation.")
def check(file: str, output: Path | None, around: str | None) -> None:
    """List every fault of a scenario; if it has none, draw its map."""
    from pbem.judge.scenarios.scenario_file import ScenarioFile

    if output:
        ending_of(output, ".png", ".svg")
    scenario_file = ScenarioFile.named(expanded(file))
    rules, state = scenario_file.rules, scenario_file.opening()
    view = view_of(rules, state, (), {}, UMPIRE, Seal())
    scene = rules.scene(view)
    show_map(
        scene, replace(frame(rules, view, scene, Wish(around)), subtitle=f"{Path(file).name}, at the start"), output
    )
    pieces = rules.pieces_in(view.known, view.place)
    lines = [f"{file} has no faults.", f"  rules: {rules.name}; options on: {listing(state.options) or 'none'}"]
    for side in rules.sides_of(state.position):
        own = [piece for piece in pieces if piece.side == side]
        lines.append(f"  {side}: {counted(len(own), 'unit')}, {sum(bool(piece.at) for piece in own)} on the map")
    say("\n".join([*lines, f"Start a game with: pbem new GAME --scenario {quoted(file)}"]))
