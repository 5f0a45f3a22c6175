"""The hidden-facts test for The Great Redoubt.

For each secret, two games differ in that alone. Whoever may not know it gets the very same from both.
"""

import json
import re
from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.engine.check import check
from pbem.engine.dice import KeyedDice
from pbem.engine.drafts import QUICK_STYLES
from pbem.engine.setup import opening_state
from pbem.engine.standing import Standing
from pbem.engine.state import Courier
from pbem.engine.step import awaited, copy_of, run_step
from pbem.engine.visibility import view_of
from pbem.judge.scenarios.catalogue import find
from pbem.notation.blocks import statements
from pbem.reports.dice import dice
from pbem.reports.frames import Wish, frame
from pbem.reports.html import report_html
from pbem.reports.layout import as_text

from support.commands import pbem
from support.redoubt import FIELD, FRENCH, RULES, SIX, Table, new_game
from support.secrecy import SEAL, all_he_gets, generals_move
from support.turns import flat, move, report, send, view

PROBES = [
    *("all fire", "all assault", "all enter", "Friant fire Vorontsov", "Guard move to 1509", "Lorge charge Korff"),
    *("Gen-Bagration move 1407", "Battery limber", "Vorontsov assault Friant", "if Vorontsov routed: all halt"),
]


def everything(state, events, sheets, seat):
    """What `all_he_gets` gives, with the HTML, the map and the list of dice."""
    his = view_of(RULES, state, events, sheets, seat, SEAL)
    scene = RULES.scene(his)
    return all_he_gets(RULES, state, events, sheets, seat, PROBES) | {
        "html": report_html(RULES, his, []),
        "map": (scene, frame(RULES, his, scene, Wish())),
        "dice": as_text(dice(RULES, [his])),
    }


def can_tell(tables):
    """The commanders who get anything different from the two games. The umpire must: else they do not differ."""
    first, second = tables
    assert first.view("umpire") != second.view("umpire") or first.state.couriers != second.state.couriers
    assert first.view("") == second.view("") or "umpired" not in first.state.options
    got = [{who: everything(t.state, t.events, t.sheets, t.seat(who)) for who in SIX} for t in tables]
    return {who for who in SIX if got[0][who] != got[1][who]}


def then(tables, **orders):
    return [table.step(**orders) for table in tables]


def shot(die, **options):
    """Fire 7 scores one hit on a 1, and two on a 6. The first two dice are for defensive fire."""
    return Table(**options).step({"fire": [1, 1, die]}, Davout="Friant fire Vorontsov")


def wounded(die, **options):
    return Table(**options).step({"leader": [6, 6, die]}, Davout="Friant fire Vorontsov")


def captured(die, **options):
    return Table(**options).step({"captured": [die]}, Murat="Lorge assault Battery")


def flanking(*faces, **options):
    return Table("flank-attack", **options).step({"entry": faces}, Davout="I-Corps flank shallow")


def test_gr_secret_hits_of_fire_and_gr_subordinate():
    """gr-secret-hits, gr-subordinate. Bagration's superior cannot tell then, nor when he has to write orders."""
    tables = [shot(1), shot(6)]
    assert "Vorontsov takes 1 hit under the fire of French Friant; its morale is 8" in tables[0].report("Bagration")
    assert "Vorontsov takes 2 hits under the fire of French Friant; its morale is 7" in tables[1].report("Bagration")
    assert can_tell(tables) == {"Bagration"}
    assert can_tell(then(tables, russian="E move 1524")) == {"Bagration"}


def test_gr_secret_hits_hides_even_whether_there_was_one():
    weak = FIELD.replace("fire = 7", "fire = 4")
    tables = [shot(1, scenario=weak), shot(6, scenario=weak)]
    assert [table.unit("Vorontsov").morale for table in tables] == [9, 8]
    assert can_tell(tables) == {"Bagration"}


def test_gr_secret_hits_of_a_melee_go_each_to_him_who_suffers_them():
    """Melee 13 scores two hits on a 1 and three on a 6; melee 4 scores none on a 1 and one on a 6."""
    low, hard, costly = (Table().step({"melee": d}, Davout="Friant assault 1406") for d in ([1, 1], [6, 1], [1, 6]))
    assert can_tell([low, hard]) == {"Bagration"}
    assert can_tell([low, costly]) == {"Davout"}


def test_gr_secret_points_until_the_game_ends():
    """gr-secret-points. Only the battery's commander knows what it is worth, and nobody what has been awarded."""
    tables = [captured(1, scenario=FIELD.replace("[0, 0, 0]", f"[0, 0, 0], morale = {m}")) for m in (6, 9)]
    assert all(table.until(2, "french").unit("Battery").fate == "lost" for table in tables)
    assert can_tell(tables) == {"Bagration"}
    awarded = [Table(scenario=FIELD.replace("margin = 5", f"margin = 5, awarded.french = {n}")) for n in (0, 4)]
    assert can_tell(awarded) == set()
    for table, points in zip(tables, (6, 9), strict=True):
        table.until(6, "russian").step()
        assert all(f"French: {points} ({points} for units destroyed) Russian: 10" in table.report(who) for who in SIX)


@pytest.mark.parametrize("ending", ["umpire", "agreement"])
def test_gr_secret_points_are_told_when_a_game_is_cut_short(tmp_path, ending):
    game = new_game(tmp_path)
    pbem("amend", game, "score", "french", "points=3", "--reason", "A wager.")
    assert "awarded" not in report(game, "french")
    if ending == "umpire":
        pbem("end", game, "--reason", "Enough.")
    else:
        for who in SIX:
            send(game, "offer draw", who=who)
        pbem("adjudicate", game, "--force")
    assert "French: 3 (3 awarded) Russian: 10 (10 for objectives)" in report(game, "Barclay")
    pbem("verify", game, "--strict")


def test_gr_wounded_is_hidden_even_from_his_own_player_until_he_appears():
    """He falls in turn 1. A 2 brings him back in the Russian rally phase of turn 3, and a 5 never does."""
    tables = [wounded(2), wounded(5)]
    assert "Gen-Bagration falls" in tables[0].report("Murat")
    assert can_tell(tables) == set()
    assert can_tell([table.until(3, "russian") for table in tables]) == set()
    assert ["Gen-Bagration is back" in table.report("Bagration") for table in then(tables)] == [True, False]


def test_gr_captured_is_hidden_from_both_sides_until_the_guns_go():
    tables = [captured(2), captured(5)]
    assert "Battery is captured" in tables[0].report("Murat")
    assert can_tell(tables) == set()
    assert can_tell([table.until(2, "russian") for table in tables]) == set()
    assert ["retaken in time, and is carried off" in table.report("Murat") for table in then(tables)] == [True, False]


def test_gr_secret_reaction_shows_only_in_the_charge():
    """gr-secret-reaction"""
    tables = [Table().step(Barclay=f"standing Korff reaction {setting}") for setting in ("on", "off")]
    assert can_tell(then(tables)) == {"Barclay"}
    near = then(tables, Murat="Lorge move 1206 1207")
    assert ["Korff makes a reaction charge" in table.report("Murat") for table in near] == [True, False]


def test_gr_secret_entry_is_told_to_the_french_only_when_the_force_can_be_placed():
    """gr-secret-entry"""
    tables = [flanking(1, 2), flanking(3, 2)]
    assert "The French announce a shallow flank attack." in tables[0].report("russian")
    assert can_tell(tables) == set()
    assert can_tell([table.until(2, "russian") for table in tables]) == set()
    assert can_tell(then(tables)) == set(FRENCH)
    assert "has come up, and may enter at 1007, 1008 or 1009" in tables[0].report("Davout")


def test_a_dispatch_on_the_road_is_known_only_to_its_writer():
    tables = [Table("command-control").step(russian=line) for line in ("dispatch Bagration: Fall back.", "")]
    assert can_tell(tables) == {"russian"}
    for table in tables:
        table.until(2, "russian").step()
    assert can_tell(tables) == set()
    assert can_tell(then(tables)) == {"Bagration"}


@pytest.mark.parametrize(
    ("play", "shown"),
    [
        (lambda: shot(6, umpired=False), ["7 factors, roll 6: 2 hits", "Vorontsov takes 2 hits"]),
        (lambda: wounded(2, umpired=False), ["Gen-Bagration returns: turn 3", "Gen-Bagration (fallen until turn 3)"]),
        (lambda: captured(5, umpired=False), ["Battery is eliminated: turn 6", "captured until turn 6"]),
        (lambda: captured(1, umpired=False).until(2, "french"), ["French: 7 (7 for units destroyed)"]),
        (lambda: Table(umpired=False).step(Barclay="standing Korff reaction on"), ["set for reaction"]),
        (lambda: flanking(3, 2, umpired=False), ["It may enter from turn 5."]),
    ],
    ids=["hits", "wounded", "captured", "points", "reaction", "entry"],
)
def test_without_the_option_it_is_all_shown_to_everyone(play, shown):
    table = play()
    assert [(who, words) for who in (*SIX, "") for words in shown if words not in table.report(who)] == []


@pytest.mark.parametrize("umpired", [True, False])
def test_a_dice_key_is_published_with_its_step_only_if_the_game_is_not_umpired(tmp_path, umpired):
    game = new_game(tmp_path, "--option" if umpired else "--no-option", "umpired")
    send(game, "Friant fire Vorontsov", who="Davout")
    pbem("adjudicate", game, "--force")
    key = json.loads((game / "steps/0001/state.json").read_bytes())["dice"]["key"]
    assert len(key) == 64
    for who in SIX:
        files = b"".join(path.read_bytes() for path in game.glob(f"steps/*/{who}/*")).decode()
        assert (key in files) == bool(view(game, who)["seal"]["dice"]["rolls"]) == (not umpired)
    assert ("dice are sealed" in flat(pbem("dice", game))) == umpired


def test_commands_print_the_same_whatever_a_teammates_or_an_enemys_secrets(tmp_path):
    """The same seed gives the same dice. Vorontsov is too steady to give way in either game."""
    printed = []
    for name, morale, aside in (("a", 20, "dispatch umpire: Nothing."), ("b", 30, "standing Korff reaction on")):
        scenario = FIELD.replace("morale = 9", f"morale = {morale}")
        game = new_game(tmp_path / name, "--option", "command-control", scenario=scenario)
        send(game, aside, f"dispatch russian: Plan {name}.", who="Barclay")
        send(game, "Friant fire Vorontsov", who="Davout")
        pbem("adjudicate", game, "--force")
        pbem("amend", game, "unit", "Vorontsov", f"melee={morale}", "--reason", "A misprint.")
        outputs = [pbem("log", game), pbem("dice", game), pbem("status", game).replace(str(game), "")]
        outputs += [move(game, "all fire", who="russian", exits=1).replace(str(game), "")]
        for who, unit in (("russian", "E"), ("Davout", "Friant")):
            commands = (["report", "--step", 1], ["report"], ["form"], ["log"], ["dice"], ["map"], ["moves", unit])
            outputs += [pbem(command, game, "--as", who, *rest) for command, *rest in commands]
            pbem("map", game, "--as", who, "--step", 1, "-o", tmp_path / "map.svg")
            outputs.append((tmp_path / "map.svg").read_text(encoding="utf-8"))
        printed.append([re.sub(r"\b[0-9a-f]{64}\b", "", output) for output in outputs])
    assert printed[0] == printed[1]


@cache
def battle():
    """Each step of a six-player `raevsky` with every option, as the purposeful player fights it."""
    commands = {name: [name] for name in ("Morand", "Caulaincourt", "Paskevich", "Korff")}
    options = {option.name: True for option in RULES.options}
    state, steps = opening_state(RULES, find("raevsky") | {"turns": 12}, commands, options), []
    while state.place.turn < 6:
        sheets = {}
        for seat in (seat for seat in state.seats if seat.name in awaited(RULES, state)):
            his = view_of(RULES, state, (), {}, seat, SEAL)
            lines = RULES.draft(his, QUICK_STYLES[0], Random(len(steps)))
            sheets[seat.name] = check(RULES, his, list(statements("\n".join(lines)))).sheet()
        state, events = run_step(RULES, state, sheets, KeyedDice(bytes([len(steps)])))
        steps.append((state, events, sheets))
    assert state.position.flank
    return steps


def scramble(state, reader, random):
    position = state.position
    for unit in position.units:
        unit.due = unit.due and unit.due + random.randint(1, 3)
        if unit.id not in reader.units:
            unit.morale, unit.full, unit.bonus = random.randint(1, 5), random.randint(5, 12), random.randint(0, 3)
            unit.melee, unit.move, unit.returns = random.randint(1, 9), random.randint(3, 9), random.random() < 0.5
            unit.fire = tuple(random.choices(range(9), k=3)) if unit.is_guns else random.randint(0, 9)
            unit.march = unit.follows = None
    position.setting.victory.awarded = {"french": random.randint(1, 50)}
    if position.flank and not (position.flank.ready and reader.side == "french"):
        position.flank.turn, position.flank.ready = random.randint(9, 15), False
    for other in (seat for seat in state.seats if seat != reader):
        state.standing.append(Standing(other.name, "all", "reaction", random.choice(["on", "off"])))
        state.couriers.append(Courier(other.name, reader.name, reader.name, "Wait.", 1, 9))


@settings(max_examples=15)
@given(st.integers(0, 11), st.integers(0, 5), st.integers())
def test_in_a_real_battle_every_secret_can_change_at_once_unseen(number, reader, seed):
    state, events, sheets = battle()[number]
    seat, changed = state.seats[reader], copy_of(RULES, state)
    scramble(changed, seat, Random(seed))
    assert changed.position.setting != state.position.setting
    assert everything(changed, events, sheets, seat) == everything(state, events, sheets, seat)


@pytest.mark.usefixtures("hasty_general")
def test_the_generals_move_owes_nothing_to_secrets():
    state = battle()[4][0]
    seat = next(seat for seat in state.seats if seat.name in awaited(RULES, state))
    changed = copy_of(RULES, state)
    scramble(changed, seat, Random(0))
    assert generals_move(RULES, changed, seat) == generals_move(RULES, state, seat) != ["pass"]
