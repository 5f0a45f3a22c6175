"""Whatever a unit's options offer, the check accepts."""

from random import Random

import pytest

from pbem.engine.check import check
from pbem.engine.unit_options import ANYWHERE, Kind
from pbem.judge.game import Game
from pbem.judge.simulation import SimulatedGame
from pbem.notation.blocks import statements

SET_UP = {"free-setup": True, "flank-attack": True, "wing-commands": True}
NEED_COMPANY = ("attack-size", "gr-wing")
"""The rules that one line for one unit cannot meet by itself."""


def views(scenario, options, steps):
    game = SimulatedGame.of(scenario, "options", options)
    while game.awaited and game.step <= max(steps):
        if game.step in steps:
            yield game.rules, game.view(game.awaited[0])
        drafts = {name: game.drafted(name, "purposeful") for name in game.awaited}
        game.play({name: text.replace("battle auto", "battle ask") for name, text in drafts.items()})


def walk(choices, random):
    """A chain of choices from the root of a tree. Groups are drawn evenly, so that rare ones get their turn."""
    chain = []
    while choices := [choice for choice in choices if choice.at != ANYWHERE and not choice.company]:
        group = random.choice(sorted({choice.group for choice in choices}))
        chain.append(choice := random.choice([choice for choice in choices if choice.group == group]))
        choices = list(choice.then()) if choice.then else []
    return chain


def lines_for(name, chain):
    lines = []
    for choice in chain:
        if choice.joint or not lines:
            lines.append(f"{name} {choice.words}")
        else:
            lines[-1] += choice.joiner + choice.words
    return lines


@pytest.mark.parametrize(
    ("scenario", "options", "steps", "groups"),
    [
        ("gemioncourt", {}, (0, 2, 3), {"Move", "Face", "Form line", "Unlimber", "Fire", "Assault", "Charge"}),
        ("saalfeld", {}, (0, 5), {"Width", "Drag", "Move in", "Fire"}),
        ("raevsky", {}, (0, 3, 4), {"Move", "Form square", "Fire", "Assault", "Charge", "Follow"}),
        ("great-redoubt", SET_UP, (1,), {"Place", "Flank march", "Form line"}),
        ("shevardino", {}, range(0, 6), {"Move", "Attack", "Advance", "Charge"}),
        ("jena-auerstedt", {}, (0, 5), {"Move", "Attack"}),
        ("waterloo-1815", {}, range(0, 16), {"Place", "Move", "Deploy", "Fight", "Retreat", "Reinforce"}),
    ],
)
def test_the_check_accepts_every_chain_of_choices(scenario, options, steps, groups):
    random, seen = Random(1), set()
    for rules, view in views(scenario, options, steps):
        field = rules.imagined_field(view)
        pieces = [p for p in rules.pieces_in(view.known, view.place) if p.id in view.reader.units and not p.absence]
        for number, piece in enumerate(random.sample(pieces, min(len(pieces), 30))):
            choices = rules.unit_options(field, piece.id).choices
            new = [[choice for choice in choices if choice.group == group] for group in sorted(groups - seen)]
            for chain in filter(None, (walk(some, random) for some in [*new, *([choices] * 3 if number < 5 else [])])):
                seen |= {choice.group for choice in chain}
                lines = lines_for(piece.name, chain)
                for entry in check(rules, view, list(statements("\n".join(lines)))).entries:
                    assert not entry.refusal or entry.refusal.cause.rule in NEED_COMPANY, (lines, entry.refusal.reason)
    assert groups <= seen


def test_a_move_leads_on_to_the_attacks_that_it_allows(game):
    opened = Game(game)
    field = opened.rules.imagined_field(opened.view("french"))
    beside = next(choice for choice in opened.rules.unit_options(field, "1/92").choices if choice.at == "0608")
    attacks = [choice.words for choice in beside.then() if choice.kind is Kind.ATTACK]
    assert beside.cost == "4" and attacks == []  # 0608 is two hexes from the enemy at 0507
    before = next(choice for choice in opened.rules.unit_options(field, "1/92").choices if choice.at == "0508")
    attacks = [choice.words for choice in before.then() if choice.kind is Kind.ATTACK]
    assert attacks == ["face 12 then fire 0507", "face 12 then assault 0507"]
