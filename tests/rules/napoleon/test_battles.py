"""Napoleon by mail: who is asked and when, what he is shown, and the umpire's commands."""

import re

import pytest

from pbem.judge.cases.runner import run_case_file

from support.commands import pbem
from support.paths import TESTS
from support.turns import contents, flat, move, report, send, status, view

SCENARIO = """
rules = "napoleon"

[map]
roads = [
  ["Charleroi", "Ligny", "major"], ["Charleroi", "Nivelles", "major"], ["Charleroi", "Fosses"], ["Fosses", "Ligny"],
  ["Ligny", "Namur"], ["Nivelles", "Hal"], ["Hal", "Braine-le-Comte"], ["Hal", "Brussels"], ["Thuin", "Charleroi"],
  ["Nivelles", "Ligny"],
]

[units]
"""
ARMIES = (
    ("french", "f", "Charleroi", "iiiiiiccggi"),
    ("french", "r", "Fosses", "ic"),
    ("french", "t", "Thuin", "i"),
    ("prussian", "p", "Ligny", "iigc"),
    ("prussian", "n", "Namur", "iiii"),
    ("anglo-dutch", "a", "Nivelles", "iii"),
    ("anglo-dutch", "h", "Hal", "iiii"),
)
ARMS = {"i": "infantry", "c": "cavalry", "g": "artillery"}
UNITS = "".join(
    f'{letter}{number} = {{ army = "{army}", arm = "{ARMS[arm]}", strength = 4, at = "{town}" }}\n'
    for army, letter, town, arms in ARMIES
    for number, arm in enumerate(arms, start=1)
)
ASK, AUTO = "standing all battle ask", "standing all battle auto"
ATTACK = "f1, f2, f3, f7, f9 move Ligny"
SECOND_ATTACK = "f4, f5, f6, f10 move Nivelles"
DEFENCE = ("p1 deploy left", "p2, p3 deploy centre", "p4 deploy right")
ASSAULT = ("f1 deploy left", "f2, f9 deploy centre", "f3 deploy right")


def start(folder, *options):
    (folder / "field.toml").write_text(SCENARIO + UNITS, encoding="utf-8")
    pbem("new", folder / "g", "--scenario", folder / "field.toml", "--seed", "tests", *options)
    return folder / "g"


@pytest.fixture
def game(tmp_path):
    return start(tmp_path)


@pytest.fixture
def three(tmp_path):
    return start(tmp_path, "--option", "three-players")


@pytest.fixture
def battle(game):
    """Both sides have deployed at Ligny, and the French are asked for their first battle turn."""
    send(game, ASK, who="allied")
    move(game, ASK, ATTACK)
    move(game, *DEFENCE, who="allied")
    move(game, *ASSAULT)
    return game


def where(game):
    return view(game)["place"]["phase"], *status(game)["waiting"]


def block(game, name):
    return next(each for each in view(game)["known"]["blocks"] if each["id"] == name)


def events(game, kind):
    return [event for event in view(game)["events"] if event["kind"] == kind]


def battles(game):
    return [each["town"] for each in view(game)["known"]["battles"]]


def fight_out(game):
    """Everyone who is asked gives the computer's orders. Returns who was."""
    asked = set()
    while battles(game):
        asked.update(status(game)["waiting"])
        pbem("autoplay", game, "--steps", 1)
    pbem("verify", game)
    return asked


def test_a_commander_who_asks_makes_every_decision(battle):
    assert (block(battle, "p4")["post"], block(battle, "f7")["post"]) == ("right", "reserve")
    move(battle, "f7 engage left")
    assert [event["units"] for event in events(battle, "manoeuvre")] == [["f7"], ["f7"]]
    assert events(battle, "fire") == events(battle, "reinforce") == []
    assert where(battle) == ("retreat", "allied")
    move(battle, "p1 form square", who="allied")
    assert block(battle, "p1")["square"] and events(battle, "fire") == []
    move(battle, "f9 fire", "r2 reinforce", "f7 retreat")
    assert [event["units"] for event in events(battle, "fire")] == [["f9"]]
    assert [block(battle, name)["at"] for name in ("r1", "r2", "f7")] == ["Fosses", "Ligny", "Charleroi"]
    assert fight_out(battle) == {"french", "allied"}


def test_the_report_draws_the_board_from_the_readers_side(battle):
    move(battle, "f1 engage")
    board = """
  French reserve: 1 block, hidden.

  +----------------------+----------------------+----------------------+
  |                      | inf 4                | inf 4                |
  |                      | guns 4               |                      |
  +-------- left --------+------- centre -------+------- right --------+
  | v inf 4              | p2 inf 4             | p4 cav 4             |
  | p1 inf 4             | p3 guns 4            |                      |
  +----------------------+----------------------+----------------------+
  Allied reserve: none.
"""
    assert board in pbem("report", battle, "--as", "allied")
    assert "| ^ f1 inf 4 | guns 4 |" in report(battle, "french")


def test_the_attacker_deploys_against_numbers_only(game):
    send(game, "standing Ligny deploy p3, p4 right", who="allied")
    move(game, ASK, ATTACK)
    assert where(game) == ("deployment", "french")
    assert "| 1 block, hidden | 1 block, hidden | 2 blocks, hidden |" in report(game, "french")
    assert view(game, "french")["known"]["shown"] == []


def test_the_form_and_moves_list_what_each_block_can_do(battle):
    move(battle, "f7 engage left")
    form = flat(pbem("form", battle, "--as", "allied"))
    assert "p1 inf 4, left, engaged: fire, form square, withdraw" in form and "reinforce" not in form
    move(battle, "p1 fire", who="allied")
    assert "From Fosses one may reinforce: r1, r2" in flat(pbem("form", battle, "--as", "french"))
    assert "centre: fire, withdraw" in pbem("moves", battle, "--as", "french", "f9")
    assert "It may reinforce Ligny" in pbem("moves", battle, "--as", "french", "r1")


@pytest.mark.parametrize(
    ("french", "allied", "asked"), [(AUTO, AUTO, set()), (ASK, AUTO, {"french"}), (AUTO, ASK, {"allied"})]
)
def test_only_those_who_ask_are_asked_in_two_battles_at_once(game, french, allied, asked):
    send(game, allied, who="allied")
    move(game, french, ATTACK, SECOND_ATTACK)
    assert [event["town"] for event in events(game, "attack")] == ["Ligny", "Nivelles"]
    assert fight_out(game) == asked
    assert where(game) == ("movement", "allied")
    assert flat(pbem("log", game)).count("side holds") == 2


def test_one_mail_serves_all_his_battles_and_the_plan_takes_those_left_out(game):
    send(game, ASK, who="allied")
    move(game, ASK, ATTACK, SECOND_ATTACK)
    assert "By your plan at Nivelles" in send(game, *DEFENCE, who="allied", command="check")
    move(game, *DEFENCE, who="allied")
    assert [event["town"] for event in events(game, "plan")] == ["Nivelles"]
    move(game, *ASSAULT, "f4, f10 deploy left", "f5 deploy centre", "f6 deploy right")
    assert report(game, "french").count("The battle of") == 2
    move(game, "f9, f10 fire")
    assert [event["town"] for event in events(game, "fire")] == ["Ligny", "Nivelles"]
    assert where(game) == ("retreat", "allied")


def test_ask_above_begins_to_ask_when_reinforcements_pass_the_number(game):
    move(game, "standing all battle ask above 5", ATTACK)
    assert events(game, "columns") and events(game, "reinforce")
    assert where(game) == ("retreat", "french")


@pytest.mark.parametrize(
    ("lines", "rule", "reason"),
    [
        (["all in Charleroi move Ligny"], "nap-roads", "11 blocks would use the major road from Charleroi to Ligny"),
        (["f1 move Fosses", "r1 move Charleroi", "t1 move Charleroi"], "groups", "moves 2 groups a turn"),
        (["f1, f2 move Ligny"], "attack-size", "needs 3, and has 2"),
        ([ATTACK, "f1 deploy left"], "nap-deploy", "f1 is not in a battle yet"),
    ],
)
def test_an_illegal_move_gets_its_rule_and_reason_and_changes_nothing(game, lines, rule, reason):
    refuses(game, lines, "french", rule, reason)


def refuses(game, lines, who, rule, reason):
    before = contents(game / "steps")
    receipt = move(game, *lines, who=who, exits=1)
    assert f"[{rule}]" in receipt and reason in receipt
    assert contents(game / "steps") == before and status(game)["waiting"] == [who]


def test_an_attack_at_night_is_refused(game):
    move(game, "pass")
    move(game, "pass", who="allied")
    refuses(game, [ATTACK], "french", "night", "It is night, and nobody may attack Ligny")


def test_a_retreat_to_the_attackers_town_is_refused(game):
    send(game, ASK, who="allied")
    move(game, AUTO, "standing all reinforce none", "r1, r2 move Ligny", ATTACK)
    move(game, *DEFENCE, who="allied")
    refuses(game, ["p3 retreat Fosses"], "allied", "nap-retreat-2", "the attacker came from there")


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("f7 move to the left then charge", "f7 deploy left then engage"),
        ("f7 attack on the right", "f7 deploy right then engage"),
        ("f1 advance", "f1 engage"),
        ("f9 withdraw to the reserve", "f9 deploy reserve"),
        ("r1 reinforce at ligny", "r1 reinforce Ligny"),
        ("standing Ligny retreat Charleroi below 4 blocks", "standing Ligny retreat to Charleroi below 4"),
        ("standing Ligny reinforce Fosses and Braine le Comte", "standing Ligny reinforce from Fosses Braine-le-Comte"),
        ("standing all deploy f1 and f2 in the center", "standing all deploy centre f1 f2"),
    ],
)
def test_natural_phrasings(battle, typed, read):
    assert f"line 2: {read}" in send(battle, typed, command="check")


@pytest.mark.parametrize("phase", ["deployment", "retreat", "combat", "reinforcement", "supply"])
def test_a_pause_stops_a_turn_that_the_plans_would_finish(game, phase):
    move(game, AUTO, ATTACK, f"pause before {phase}")
    assert where(game) == (phase, "french")
    send(game, AUTO, who="allied")
    move(game, "pass")
    assert where(game) == ("movement", "allied")
    assert_every_step_makes_a_case(game)


def test_a_pause_is_kept_while_the_enemy_is_asked(game):
    send(game, ASK, who="allied")
    move(game, AUTO, ATTACK, "pause before combat")
    move(game, *DEFENCE, who="allied")
    assert where(game) == ("combat", "french")


def test_a_pause_in_a_battle_turn_hands_back_the_unrun_lines(battle):
    move(battle, "f9 fire", "r1 reinforce Ligny", "pause before reinforcement")
    assert events(battle, "fire") and block(battle, "r1")["at"] == "Fosses"
    assert "\nr1 reinforce Ligny\n" in pbem("form", battle, "--as", "french")
    send(battle, "f1 engage", command="check", exits=1)
    move(battle, "r2 reinforce")
    assert [event["units"] for event in events(battle, "reinforce")] == [["r2"]]


@pytest.mark.parametrize("phase", ["set-up", "movement"])
def test_a_pause_before_the_move_itself_is_refused(game, phase):
    assert "[order-pause]" in send(game, f"pause before {phase}", command="check", exits=1)


def assert_every_step_makes_a_case(game):
    steps = status(game)["step"]
    (game.parent / "cases").mkdir()
    for number in range(1, steps + 1):
        pbem("case", "--from", game, "--step", number, game.parent / "cases" / f"{number}.toml")
    assert pbem("case", game.parent / "cases").count("PASS") == steps


def test_every_step_of_a_battle_makes_a_case(battle):
    fight_out(battle)
    assert_every_step_makes_a_case(battle)


def test_set_up_forced_marches_and_supply_make_cases(tmp_path):
    game = tmp_path / "g"
    pbem("new", game, "--scenario", "waterloo-1815", "--seed", "cases")
    move(game, "pass", who="allied")
    move(game, "Pajol place Conde")
    move(game, "Pajol force Leuze Renaix Oudenarde")
    move(game, "pass", who="allied")
    move(game, "Pajol move Ghent")
    move(game, "pass", who="allied")
    assert events(game, "supply")
    assert_every_step_makes_a_case(game)


def amend(game, *words, status=0):
    return flat(pbem("amend", game, *words, "--reason", "A slip.", status=status))


def test_the_umpire_corrects_a_block_unseen_by_the_enemy(battle):
    amend(battle, "unit", "f7", "strength=1")
    assert "f7: strength was 4, is now 1" in report(battle, "french") and not re.search(
        r"\bf7\b", report(battle, "allied")
    )
    amend(battle, "unit", "r1", "at=ligny")
    assert block(battle, "r1")["post"] == "reserve"
    assert "needs a block for each column" in amend(battle, "unit", "f1", "at=gone", status=1)
    assert "not on the map" in amend(battle, "unit", "t1", "at=Paris", status=1)
    assert fight_out(battle) == {"french", "allied"}


def test_a_block_has_no_post_until_its_side_deploys(game):
    move(game, ASK, ATTACK)
    assert "not deployed for any battle at Ligny" in amend(game, "unit", "f1", "post=left", status=1)


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ('x = { at = "Thuin", trail = ["Fosses", "Thuin"] }', "nothing has moved yet"),
        ('x = { at = "Thuin", post = "left" }', "not deployed for any battle"),
        ('x = { at = "Ligny" }', "holds both sides, but no battle"),
        ('x = { side = "french", army = "prussian", at = "Hal" }', "is on the allied side"),
        ('x = { at = "Thuinn" }', "is it misspelt?"),
        ("[battles.Hal]", "the french side needs a block for each column"),
    ],
)
def test_a_faulty_scenario_is_refused(tmp_path, row, fault):
    (tmp_path / "bad.toml").write_text(SCENARIO + UNITS + row, encoding="utf-8")
    assert fault in flat(pbem("new", tmp_path / "g", "--scenario", tmp_path / "bad.toml", status=1))


def test_the_umpire_corrects_roads_and_tables(game):
    amend(game, "table", "movement.major=11")
    send(game, "all in Charleroi move Ligny", command="check")
    amend(game, "road", "Charleroi,Ligny", "kind=minor", "river=Sambre")
    assert "the limit is 3, halved" in send(game, ATTACK, command="check", exits=1)
    pbem("verify", game)


def test_allies_attack_together_and_each_orders_only_his_own(three):
    move(three, "t1 move Charleroi", "f1, f2, f3 move Fosses")
    assert status(three)["waiting"] == ["anglo-dutch", "prussian"]
    send(three, "a1 move Charleroi", who="prussian", command="check", exits=1)
    assert "Unless your ally joins in" in send(three, ASK, "a1, a2 move Charleroi", who="anglo-dutch", command="check")
    send(three, AUTO)
    send(three, ASK, "a1, a2 move Charleroi", who="anglo-dutch")
    move(three, ASK, "p1, p2, p3 move Charleroi", who="prussian")
    assert events(three, "attack")[0]["approaches"] == ["Ligny", "Nivelles"]
    assert where(three) == ("deployment", "anglo-dutch", "prussian")
    send(three, "a1, a2 deploy left", who="anglo-dutch")
    move(three, "p1, p2, p3 deploy centre", who="prussian")
    assert {block(three, name)["post"] for name in ("a1", "a2", "p1", "p2", "p3")} == {"left", "centre", "right"}
    assert fight_out(three) == {"anglo-dutch", "prussian"}


def test_an_attack_that_the_ally_does_not_join_stops_short(three):
    move(three, "pass")
    send(three, "a1, a2 move Charleroi", who="anglo-dutch")
    move(three, "pass", who="prussian")
    assert block(three, "a1")["at"] == "Nivelles" and "Too few blocks have come up to" in report(three, "anglo-dutch")


def test_in_a_mixed_battle_one_ally_is_asked_and_the_others_plan_fights(three):
    move(three, "pass")
    send(three, AUTO, "a1, a2 move Ligny", who="anglo-dutch")
    move(three, ASK, "pass", who="prussian")
    move(three, "pass")
    send(three, "pass", who="anglo-dutch")
    move(three, "pass", who="prussian")
    move(three, AUTO, ATTACK)
    assert where(three) == ("deployment", "prussian")
    move(three, "p1, p2 deploy left", who="prussian")
    assert [block(three, name)["post"] for name in ("a1", "a2", "p3")] == ["centre", "right", "reserve"]
    assert fight_out(three) == {"prussian"}


def test_an_ally_who_asks_chooses_his_own_reinforcements(three):
    send(three, ASK, who="anglo-dutch")
    move(three, AUTO, "standing all reinforce none", "f1, f2, f3, f4 move Ligny")
    assert where(three) == ("retreat", "anglo-dutch")
    assert view(three)["known"]["battles"][0]["round"] == 2
    move(three, "a3 reinforce", who="anglo-dutch")
    assert ["a3"] in [event["units"] for event in events(three, "reinforce")]


def test_the_commander_of_a_beaten_army_is_awaited_no_more(three):
    for name in ("n1", "n2", "n3", "n4"):
        amend(three, "unit", name, "at=gone")
    move(three, "pass")
    assert where(three) == ("movement", "anglo-dutch") and not status(three)["over"]
    assert "The Prussian army has lost 4 of 8 blocks, and is beaten" in report(three, "prussian")
    move(three, "pass", who="anglo-dutch")
    assert where(three) == ("movement", "french")


def test_a_report_calls_neither_a_set_up_nor_a_battle_a_move(game, tmp_path):
    assert "Allied set-up." in pbem("new", tmp_path / "waterloo", "--scenario", "waterloo-1815")
    assert ": the French side's move." in report(game, "french")
    send(game, ASK, who="allied")
    move(game, AUTO, ATTACK)
    assert ": Allied deployment." in report(game, "allied")
    move(game, *DEFENCE, who="allied")
    assert ": Allied battle turn." in report(game, "allied")


def test_an_ally_who_resigns_in_battle_leaves_his_army_to_the_other(three):
    send(three, ASK, who="prussian")
    send(three, ASK, who="anglo-dutch")
    move(three, AUTO, ATTACK)
    assert where(three) == ("deployment", "prussian")
    move(three, "resign g", who="prussian")
    assert status(three)["waiting"] == ["anglo-dutch"]
    assert "p1" in pbem("form", three, "--as", "anglo-dutch")
    assert fight_out(three) == {"anglo-dutch"}
    move(three, "resign g", who="anglo-dutch")
    assert status(three)["winner"] == "french"


def test_a_commander_is_asked_only_while_a_column_is_breaking_and_is_told_which(game):
    send(game, f"{ASK} when breaking", "standing all retreat below 0", who="allied")
    move(game, AUTO, "f1, f2, f3, f4, f5, f6, f7, f8, f9, f10 move Ligny")
    assert battles(game) == ["Ligny"] and events(game, "fire")
    while battles(game):
        assert where(game) == ("retreat", "allied")
        assert "column is breaking" in report(game, "allied")
        move(game, "pass", who="allied")


def test_the_receipt_gives_the_chance_that_a_column_is_emptied(battle):
    """Four dice that hit on a 6 take a last step 1 - (5/6)^4 of the time."""
    pbem("amend", battle, "unit", "p1", "strength=1", "--reason", "a test")
    move(battle, "f1 engage")
    assert "the left column is breaking: 52%" in send(battle, "p3 fire", who="allied", command="check")


@pytest.mark.parametrize(
    "words", ["to Namur below 3 when breaking", "when breaking to Namur below 3", "Namur if breaking below 3"]
)
def test_when_breaking_may_stand_anywhere_in_an_order_to_retreat(game, words):
    assert "standing all retreat to Namur below 3 when breaking" in send(game, f"standing all retreat {words}")


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("lost-approach-left-empty", "Fosses: the attacker came from there"),
        ("lost-approach-is-open", "a2 loses 1 step in the rout"),
        ("alarm-retreats", "since it cannot keep a column from breaking"),
        ("alarm-retreats", "a1 loses 1 step by retreating while engaged"),
        ("victor-reinforces-only-if-won", "The battle of Ligny is not won, so f7 cannot leave it"),
        ("square-breaks-in-its-own-turn", "leaves square in the left: its battle turn begins with no enemy engaged"),
    ],
)
def test_the_report_gives_the_cause(case, words):
    assert words in flat(run_case_file(TESTS / "cases" / "napoleon" / f"{case}.toml").report)


def test_an_order_to_fight_on_after_retreats_that_rout_is_refused_for_that_cause(battle):
    refusal = send(battle, "f1 retreat", "all fire", command="check", exits=1)
    assert "your retreats empty the left column at Ligny" in refusal
