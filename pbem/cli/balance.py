"""The command that playtests a scenario: balance."""

from collections.abc import Sequence
from secrets import token_hex

import click
import msgspec

from pbem import limits
from pbem.cli.arguments import pairs, rules_version_option, switch_options, switches
from pbem.cli.output import progress, say
from pbem.engine.drafts import GENERAL, STYLES
from pbem.engine.prose import listing
from pbem.judge.balance.findings import Findings
from pbem.judge.balance.matches import Match
from pbem.judge.scenarios.scenario_file import ScenarioFile
from pbem.notation.text import fold, printable
from pbem.reports.layout import as_text


def _styles(given: Sequence[str], sides: Sequence[str]) -> dict[str, str]:
    """Each side's style, from SIDE=STYLE arguments."""
    styles, named = dict.fromkeys(sides, GENERAL), {fold(side): side for side in sides}
    for side, style in pairs(map(fold, given), "SIDE=STYLE").items():
        if side not in named:
            raise click.UsageError(f'--style: the scenario has no side "{side}". It has {listing(sides)}.')
        if style not in STYLES:
            raise click.UsageError(f'--style: there is no style "{style}". There are {listing(STYLES)}.')
        styles[named[side]] = style
    return styles


@click.command()
@click.argument("scenario")
@click.option(
    "--games", type=click.IntRange(1, limits.GAMES), default=20, metavar="N", help="How many to play; 20 by default."
)
@click.option(
    "--style",
    "styles",
    multiple=True,
    metavar="SIDE=STYLE",
    help=f"How a side plays: {listing(STYLES, 'or')}. By default, {GENERAL}.",
)
@click.option("--seed", metavar="TEXT", help="The same seed gives the same games. Without it, one is drawn and shown.")
@switch_options
@rules_version_option
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="Play so many games at once, not one a core.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures for a script.")
def balance(
    scenario: str,
    games: int,
    styles: tuple[str, ...],
    seed: str | None,
    on: tuple[str, ...],
    off: tuple[str, ...],
    rules_version: int | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Let the computer play a scenario many times, and say who wins.

    SCENARIO is a built-in name or a file. The games are played in memory, and nothing is written.
    """
    file = ScenarioFile.named(scenario, rules_version)
    opening = file.opening(switches=switches(on, off))
    players = _styles(styles, file.rules.sides_of(opening.position))
    match = Match.of(file.rules, opening, players, token_hex(4) if seed is None else seed)
    results = []
    with progress("Playing", games) as advance:
        for result in match.results(games, jobs):
            results.append(result)
            advance()
    findings = Findings.of(printable(scenario), match, results)
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(findings)).decode())
    else:
        say(as_text([findings.section()]))
