"""The general in The Great Redoubt: its odds are those of the rules, and it makes the moves that they reward."""

from itertools import product
from random import Random

import pytest

from pbem.engine.drafts import GENERAL, checked_draft
from pbem.engine.mending import mended
from pbem.judge.scenarios.scenario_file import ScenarioFile
from pbem.judge.simulation import SimulatedGame
from pbem.ledger.secrets import Secret
from pbem.rules.great_redoubt.combat.hits import fire_share, melee_share, total
from pbem.rules.great_redoubt.players.odds import Nerve, Odds, stance_of

from support.redoubt import COMMANDS, FIELD, RULES

PLAIN = """
rules = "great-redoubt"
turns = {turns}
map.size = [14, 9]
map.depots = {{ french = ["0105"], russian = ["1405"] }}
victory.objectives.Hill = {{ at = "0505", points = 20, holder = "{holder}" }}
[units]
{units}
"""


def game_of(text, commands=None, options=None):
    file = ScenarioFile.of(text.encode(), "mine.toml")
    return SimulatedGame("mine", file.rules, file.opening(commands, options), Secret.from_seed("general"))


def plain(*units, holder="french", turns=6):
    return game_of(PLAIN.format(turns=turns, holder=holder, units="\n".join(units)))


def move(game):
    """Have the general make the French move. Return its lines, and the units afterwards by name."""
    draft = checked_draft(RULES, game.view("french"), GENERAL)
    game.advance({"french": draft.checked.sheet()})
    return draft.lines, {unit.name: unit for unit in game.state.position.units}


def test_its_factors_are_those_of_the_rules():
    field = RULES.imagined_field(SimulatedGame.of("raevsky", "odds").view("umpire"))
    odds, units = Odds(field, 8), {unit.name: unit for unit in field.position.units}
    target = units["Paskevich-1"]  # in the redoubt, which shelters it on two sides
    around = field.grid.neighbours(target.hex).values()
    for name, at, formation in product(("Bonamy", "Lorge", "2FT"), around, ("line", "column", "square")):
        unit, target.formation = units[name], type(target.formation)(formation)
        field.put(unit, at)
        assert odds.assault(unit, at, target, stance_of(target)) == pytest.approx(
            float(total([melee_share(field, unit, target, True)]))
        )
        assert odds.fire(unit, stance_of(unit), stance_of(target)) == float(total([fire_share(field, unit, target)]))


def test_its_chance_of_winning_a_melee_is_that_of_the_dice():
    """9 factors give 1 hit on 1-3 and 2 on 4-6, and 4 give 1 on 3-6. So it wins on 4-6, or against a 1 or 2."""
    odds = Odds(RULES.imagined_field(game_of(FIELD).view("french")), 6)
    assert odds.clash(9, 4, Nerve(8, 8), Nerve(8, 8)).wins == pytest.approx(1 / 2 + 1 / 2 * 1 / 3)


def test_it_keeps_an_objective_that_cavalry_could_ride_into_and_forms_square():
    _, units = move(
        plain(
            'Foot = { at = "0505" }',
            'Bait = { side = "russian", at = "0307", morale = 1 }',
            'Horse = { side = "russian", arm = "cavalry", at = "0905" }',
        )
    )
    assert (units["Foot"].at, units["Foot"].formation) == ("0505", "square")


def test_it_walks_into_an_empty_objective():
    game = plain('Foot = { at = "0205" }', 'Far = { side = "russian", at = "1409" }', holder="russian")
    move(game)
    assert game.state.position.setting.victory.objectives["Hill"].holder == "french"


def test_its_cavalry_rides_round_a_line_to_strike_it_from_behind():
    """The line at 0505 faces 10, so its flanks and rear are 0604, 0605 and 0506."""
    game = plain(
        'Horse = { arm = "cavalry", at = "0205" }',
        'Line = { side = "russian", at = "0505", formation = "line", facing = 10 }',
        holder="russian",
    )
    lines, _ = move(game)
    assert "Horse assault 0505" in lines
    assert next(event.path[-1] for event in game.events if event.kind() == "move") in ("0604", "0605", "0506")


def test_its_guns_unlimber_and_fire_in_one_turn():
    lines, units = move(
        plain(
            'Guns = { arm = "artillery", at = "0505", formation = "limbered" }',
            'Far = { side = "russian", at = "1105" }',
        )
    )
    assert units["Guns"].formation == "unlimbered"
    assert "Guns fire 1105" in lines


@pytest.mark.parametrize("every_option", [False, True])
def test_no_line_of_any_commander_of_a_team_is_refused(every_option):
    options = {option.name: every_option for option in RULES.options}
    game = game_of(FIELD, COMMANDS, options)
    while not game.state.outcome:
        sheets = {}
        for view in map(game.view, game.awaited):
            lines = next(RULES.adviser(view).candidates(Random(game.step)))
            draft = mended(RULES, view, lines)
            assert [line for line in draft.lines if line != "pass"] == lines
            sheets[view.reader.name] = draft.checked.sheet()
        game.advance(sheets)


@pytest.mark.parametrize("phase", ["movement", "offensive-fire", "melee"])
def test_it_takes_up_a_turn_that_a_player_has_paused(phase):
    game = plain(
        'Foot = { at = "0405", facing = 2, melee = 12 }',
        'Line = { side = "russian", at = "0505", formation = "line", facing = 4, fire = 0 }',
        holder="russian",
    )
    game.play({"french": f"pause before {phase}"})
    lines, _ = move(game)
    assert "Foot assault 0505" in lines
