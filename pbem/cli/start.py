"""Commands for getting started: demo, scenarios, rules, new."""

from collections.abc import Iterator
from pathlib import Path

import click

from pbem import rules as rule_sets
from pbem.cli.arguments import (
    PATH,
    expanded,
    game_argument,
    length_of_time,
    pairs,
    rules_version_option,
    switch_options,
    switches,
)
from pbem.cli.output import progress, say
from pbem.cli.proof import prove_game
from pbem.cli.shared import announce, show_mail, summary
from pbem.desk.office import Office
from pbem.desk.session import announce_new_game
from pbem.engine.hosting import Source
from pbem.engine.prose import Passage, Section, listing
from pbem.judge import demo as example
from pbem.judge.hosted.terms import Hosting
from pbem.judge.new_game import new_game
from pbem.judge.scenarios.catalogue import built_in
from pbem.judge.scenarios.playtests import playtests
from pbem.reports import rulebook
from pbem.reports.hosting import terms_in_brief
from pbem.reports.layout import as_text
from pbem.reports.markdown import as_markdown
from pbem.system import quoted

_SHOWN_STEP = 3


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=PATH)
def demo(folder: Path | None) -> None:
    """Play a short example game, show a report and verify it.

    The game is kept in DIR, or in pbem-demo. A folder is reused only if it still holds just what the demo left.
    """
    game, files = example.start(folder), example.order_files()
    with progress("Playing", len(files)) as advance:
        for path in files:
            example.play(game, path)
            advance()
    example.finish(game)
    first = game.last.snapshot.commanders[0]
    say(game.report(game.view(first, _SHOWN_STEP)))
    say(f"\nThat was one report from a game of {len(files)} steps. {summary(game)}")
    prove_game(game.store)
    root = quoted(game.store.root)
    say(
        f"""
The commented orders that it played teach the order language:
  {files[0].parent}

Try next:
  pbem log {root}
  pbem report {root} --as {first} --step 0
  pbem new mygame --scenario {example.SCENARIO}
  pbem report mygame --as {first}"""
    )


@click.command()
def scenarios() -> None:
    """List the built-in scenarios, with their length and balance."""
    tested, parts = playtests(), list[Passage | str]()
    for name, document in built_in().items():
        about = [document["title"], document["description"].split("\n\n")[0]]
        parts.append(Passage(f"{name} ({document['rules']})", about + tested[name].lines(len(document["units"]))))
    parts += ["Start one with: pbem new GAME --scenario NAME", "Make one your own with: pbem scenario copy NAME"]
    say(as_text([Section("Scenarios", parts)]))


@click.command()
@click.argument("ruleset")
@click.argument("name", metavar="[ID]", required=False)
@click.option("--format", "form", type=click.Choice(["text", "markdown"]), default="text")
def rules(ruleset: str, name: str | None, form: str) -> None:
    """Show a rule set's clauses, options and tables.

    ID is a table's name, or a rule's id as reports and receipts print it in [brackets].
    """
    chosen = rule_sets.load(ruleset)
    say((as_text if form == "text" else as_markdown)(rulebook.one(chosen, name) if name else rulebook.whole(chosen)))


def _hosting(host: str | None, dice: str | None, delay: int | None, beacon: Path | None) -> Hosting | None:
    is_for_the_beacon = delay is not None or beacon is not None
    if host is None and (dice or is_for_the_beacon):
        raise click.UsageError("--dice, --delay and --beacon go with --host.")
    if dice == Source.REPLY and is_for_the_beacon:
        raise click.UsageError("--delay and --beacon are for the beacon, and not for --dice reply.")
    return None if host is None else Hosting(host, Source(dice or Source.BEACON), delay, beacon)


def _advice_for_a_host(office: Office) -> Iterator[str]:
    if not (terms := office.game.terms):
        return
    yield terms_in_brief(terms)
    if terms.chain:
        yield "Until game.toml names an smtp server, each pledge is sent by hand, and asks for a reply instead."
    if unreached := [name for name in terms.guests if not office.address(name)]:
        yield f"Give {listing(unreached)} a mail address in game.toml: no die is rolled until a pledge can be sent."
    if not office.game.last.snapshot.dice.open:
        yield (
            "Hidden units decide this game, and this folder holds all of them. pbem will not show you your opponent's, "
            "but he must take your word that you have not looked. A third person's machine would be better."
        )


@click.command()
@game_argument
@click.option("--scenario", required=True, metavar="NAME-OR-FILE", help='"pbem scenarios" lists the names.')
@click.option(
    "--commander",
    "commands",
    multiple=True,
    metavar="NAME=FORMATION,...",
    help="Give formations a commander of their own. The rest stay with one named as the side.",
)
@click.option(
    "--player", "players", multiple=True, metavar="COMMANDER=ADDRESS", help='Where his mail goes; or "computer".'
)
@click.option("--address", default="", metavar="ADDRESS", help="The judge's own, which players write to.")
@switch_options
@click.option("--seed", metavar="TEXT", help="Make a practice game, whose dice and keys follow from TEXT.")
@rules_version_option
@click.option("--host", metavar="COMMANDER", help="Your own seat, if you play too: then you cannot foresee the dice.")
@click.option(
    "--dice",
    type=click.Choice([each.value for each in Source]),
    help="With --host: draw them from the public drand beacon, as by default, or from your opponent's reply.",
)
@click.option(
    "--delay", metavar="TIME", callback=length_of_time, help="From a pledge to its beacon round; 10 minutes by default."
)
@click.option("--beacon", type=PATH, metavar="FILE", help="For a practice game: another chain's /info document.")
def new(
    folder: Path,
    scenario: str,
    commands: tuple[str, ...],
    players: tuple[str, ...],
    address: str,
    on: tuple[str, ...],
    off: tuple[str, ...],
    seed: str | None,
    rules_version: int | None,
    host: str | None,
    dice: str | None,
    delay: int | None,
    beacon: Path | None,
) -> None:
    """Start a game in a new folder, which gives it its name.

    The scenario, tables and version of the rules are frozen into step 0. Nothing is ever overwritten.
    """
    options = switches(on, off)
    formations = {
        name: given.replace(",", " ").split() for name, given in pairs(commands, "NAME=FORMATION,...").items()
    }
    addresses = pairs(players, "COMMANDER=ADDRESS")
    game = new_game(
        folder,
        expanded(scenario),
        commands=formations,
        players=addresses,
        options=options,
        seed=seed,
        address=address,
        rules_version=rules_version,
        hosting=_hosting(host, dice, delay, beacon),
    )
    announce(game)
    show_mail(office := announce_new_game(game))
    if office.written and not address:
        say("Their order-form links have no recipient until you give [mail] an address in game.toml.")
    for line in _advice_for_a_host(office):
        say(line)
