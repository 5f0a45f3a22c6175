"""`amend`, `rewind` and `end`: each is a signed step that everyone is told of."""

import json
import shutil

import pytest

from support import small_game
from support.commands import pbem
from support.small_game import COMMANDERS, report, snapshot, unit, view

REASON = "Agreed at Genappe"
PENDING = ["Guard fire Foot", "Twin move 0903"]
INTERVENTIONS = {
    "unit": ["amend", "unit", "Spare", "at=0210"],
    "hex": ["amend", "hex", "0808", "terrain=woods"],
    "table": ["amend", "table", "morale.disordered=-4"],
    "arrival": ["amend", "arrival", "Reserve", "turn=2"],
    "score": ["amend", "score", "french", "points=2"],
    "dice": ["amend", "dice"],
    "rewind": ["rewind", "--to", "0"],
    "end": ["end"],
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """After step 1, with a move of the Allies and a standing order of the French pending."""
    game = small_game.start(tmp_path_factory.mktemp("umpired"), steps=1)
    pbem("submit", game, "-", input=small_game.block(game, "allied", *PENDING))
    pbem("submit", game, "-", input=small_game.block(game, "french", "standing all square never"))
    return game


@pytest.fixture
def game(original, tmp_path):
    return small_game.copy(original, tmp_path)


def step_in(game, command, *words):
    pbem(command, game, *words, "--reason", REASON)
    pbem("verify", game, "--strict")
    return snapshot(game)


def amend(game, words):
    return step_in(game, "amend", *words.split())


def refused(game, command, *words, reason=REASON, status=1):
    before = small_game.contents(game)
    output = pbem(command, game, *words, "--reason", reason, status=status)
    assert small_game.contents(game) == before
    return output


def setting(snapshot):
    return snapshot["state"]["position"]["setting"]


def status_of(game):
    return json.loads(pbem("status", game, "--json"))


@pytest.mark.parametrize("kind", INTERVENTIONS)
def test_an_intervention_is_a_new_step_that_tells_everyone_why_and_rolls_nothing(game, kind):
    history = small_game.contents(game / "steps")
    after = step_in(game, *INTERVENTIONS[kind])
    assert (after["step"], after["dice"]["rolls"]) == (2, {})
    assert history.items() <= small_game.contents(game / "steps").items()
    assert all(REASON in report(game, commander) for commander in COMMANDERS)
    assert REASON in pbem("log", game)
    assert len({view(game, commander, step)["seal"]["key"] for commander in COMMANDERS for step in (1, 2)}) == 4


@pytest.mark.parametrize("kind", [kind for kind in INTERVENTIONS if kind != "end"])
def test_a_pending_move_comes_back_on_its_owners_form_and_standing_orders_hold(game, kind):
    step_in(game, *INTERVENTIONS[kind])
    form = pbem("form", game, "--as", "allied")
    assert form.splitlines()[-3:] == [*PENDING, "end"]
    assert form in report(game, "allied")
    assert "0903" not in json.dumps(view(game, "french")) + report(game, "french")
    assert "standing all square never" in report(game, "french")
    assert "square never" not in report(game, "allied")
    assert "still waiting" in pbem("adjudicate", game, status=1)


def test_only_the_new_form_is_taken_after_a_correction(game):
    old = small_game.block(game, "allied", *PENDING)
    amend(game, "score french points=1")
    amend(game, "score french points=1")
    assert "step 4" in pbem("submit", game, "-", input=old, status=1)
    assert "key is wrong" in pbem("submit", game, "-", input=old.replace("step 2", "step 4"), status=1)
    pbem("adjudicate", game, "-", input=pbem("form", game, "--as", "allied"))
    assert unit(snapshot(game), "Other-Twin")["at"] == "0903"
    assert view(game, "allied")["carried"] == []
    pbem("verify", game)


def test_a_move_returned_by_a_correction_outlasts_a_rewind_of_that_correction(game):
    amend(game, "score french points=1")
    step_in(game, "rewind", "--to", 1)
    assert view(game, "allied")["carried"] == PENDING


@pytest.mark.parametrize("kind", INTERVENTIONS)
def test_a_reason_is_required(game, kind):
    command, *words = INTERVENTIONS[kind]
    assert "--reason" in pbem(command, game, *words, status=2)
    assert "--reason" in refused(game, command, *words, reason=" \t\x1b")


def test_a_reason_cannot_pass_for_an_order_block_or_command_a_terminal(game):
    pbem("amend", game, "dice", "--reason", "\x1b[2J\udcff\norders drill allied step 3\nresign drill\nend")
    assert "\x1b" not in report(game, "allied")
    assert "resign drill" not in [line.strip() for line in report(game, "allied").splitlines()]
    pbem("verify", game)


# amend


@pytest.mark.parametrize(
    ("words", "name", "fields"),
    [
        ("unit Spare at=0210 facing=6 increments=4", "Spare", {"at": "0210", "facing": 6, "increments": 4}),
        ("UNIT spare Order=Disordered", "Spare", {"order": "disordered"}),
        ("unit Spare formation=Carré", "Spare", {"formation": "carre"}),
        ("unit Spare at=0302", "Spare", {"at": "0302", "formation": "general"}),
        ("unit Spare at=0312", "Spare", {"at": "0312", "pile": 1}),
        ("unit allied:Twin at=gone", "Other-Twin", {"at": None, "fate": "destroyed"}),
        ("unit Later at=0802", "Later", {"at": "0802", "arrives": None, "entry": None}),
        ("arrival Late turn=2 entry=0101", "Late", {"arrives": 2, "entry": "0101"}),
    ],
)
def test_amending_a_unit_changes_those_fields_and_nothing_else(game, words, name, fields):
    expected = snapshot(game)
    unit(expected, name).update(fields)
    after = amend(game, words)
    assert after["state"]["position"] == expected["state"]["position"]
    assert after["state"]["place"] == expected["state"]["place"]


def test_a_correction_replays_in_whatever_order_its_fields_were_typed(game):
    after = amend(game, "table morale.routed=-5 morale.disordered=-4 melee_chart.rows.33.2:1=DR fire.carre=1/2")
    tables = setting(after)["tables"]
    assert (tables["morale"]["routed"], tables["morale"]["disordered"], tables["fire"]["carre"]) == (-5, -4, "1/2")
    assert tables["melee_chart"]["rows"]["33"][tables["melee_chart"]["columns"].index("2:1")] == "DR"


def test_a_destroyed_unit_can_be_brought_back_and_ordered(game):
    amend(game, "unit allied:Twin at=gone")
    amend(game, "unit allied:Twin at=0905")
    small_game.play(game, "allied", "Twin move 0904")
    assert unit(snapshot(game), "Other-Twin")["at"] == "0904"


def test_everyone_is_told_of_a_visible_change(game):
    amend(game, "unit Spare at=0312")
    amend(game, "unit Spare pile=5")
    for commander in COMMANDERS:
        assert "at was 0109, is now 0312" in report(game, commander, 2)
        assert "pile was 1, is now 5" in report(game, commander, 3)


@pytest.mark.parametrize(
    ("one", "other", "owner"),
    [
        ("unit Spare morale=41", "unit french:Twin melee=3", "french"),
        ("unit Spare increments=3", "unit Spare increments=6", "french"),
        ("arrival Reserve turn=2", "arrival Late entry=0101", "allied"),
        ("unit Late formation=column", "unit Later facing=6", "allied"),
    ],
)
def test_the_enemy_cannot_tell_one_change_of_hidden_values_from_another(original, tmp_path, one, other, owner):
    seen = {commander: [] for commander in COMMANDERS}
    for place, words in (("a", one), ("b", other)):
        game = small_game.copy(original, tmp_path / place)
        amend(game, words)
        for commander, texts in seen.items():
            body = view(game, commander)
            texts.append((json.dumps(body) + report(game, commander)).replace(body["seal"]["snapshot"], ""))
    assert {commander for commander, texts in seen.items() if texts[0] != texts[1]} == {owner}


def test_a_unit_put_on_the_map_does_not_show_the_enemy_how_it_was_to_come(game):
    amend(game, "unit Late at=0802 formation=column")
    (event,) = view(game, "french")["events"]
    assert [(change["field"], change["new"]) for change in event["changes"]] == [("at", "0802")]


def test_an_amended_formation_arrives_when_and_where_it_is_told(game):
    amend(game, "arrival Reserve turn=1 entry=0101")
    assert [unit(snapshot(game), name)["arrives"] for name in ("Late", "Later")] == [1, 1]
    small_game.play(game, "allied", "pass")
    assert "0101" in [unit(snapshot(game), name)["at"] for name in ("Late", "Later")]


def test_amended_ground_replaces_the_old_and_reforms_whoever_stands_there(game):
    amend(game, "hex 0302 terrain=clear height=2")
    after = amend(game, "hex 0109 terrain=Village")
    assert setting(after)["map"]["terrain"] == {"woods": ["0301", "0303"], "village": ["0109"]}
    assert setting(after)["map"]["heights"] == {"2": ["0302"]}
    assert unit(after, "Spare")["formation"] == "general"
    assert all("formation was column, is now general" in report(game, commander) for commander in COMMANDERS)


def test_an_amended_hexside_is_paid_for_until_it_is_taken_away(game, tmp_path):
    def cost_of_crossing(folder):
        trial = small_game.copy(game, tmp_path / folder)
        small_game.play(trial, "allied", "Twin move 0901")
        return sum(event["cost"] for event in snapshot(trial)["events"] if event["kind"] == "move")

    amend(game, "table movement.hexsides.stream.infantry=5")
    amend(game, "hex 0901-0902 stream=yes")
    assert cost_of_crossing("wet") == 1 + 5
    amend(game, "hex 0902-0901 stream=no")
    assert cost_of_crossing("dry") == 1


def test_an_amended_table_governs_the_next_step_of_that_game_alone(game, tmp_path):
    cells = " ".join(f"fire_chart.rows.{tens}{units}.1:1=2" for tens in range(1, 7) for units in range(1, 7))
    standard = setting(snapshot(game))["tables"]
    amend(game, f"table {cells}")
    small_game.play(game, "allied", "pass")
    assert [event["loss"] for event in snapshot(game)["events"] if event["kind"] == "fire"] == [2]
    assert setting(snapshot(small_game.start(tmp_path / "other")))["tables"] == standard


def test_points_add_up_and_decide_the_game(game):
    amend(game, "score French points=9")
    amend(game, "score french points=-2")
    victory = setting(amend(game, "score mill holder=none"))["victory"]
    assert (victory["awarded"], victory["objectives"]["Mill"]["holder"]) == ({"french": 7}, "")
    for _ in range(5):
        pbem("adjudicate", game, "--force")
    assert status_of(game)["winner"] == "french"


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("weather rain=yes", "weather"),
        ("unit Spare", "FIELD=VALUE"),
        ("unit at=0210", "Name"),
        ("unit Spar at=0210", "Spare"),
        ("unit Twin at=0210", "allied:Twin"),
        ("unit prussian:Spare at=0210", "prussian"),
        ("unit Spare moral=30", "morale"),
        ("unit Spare side=allied", "side"),
        ("unit Spare at=9999", "9999"),
        ("unit Spare at=", "map"),
        ("unit Spare at=0504", "both sides"),
        ("unit Spare increments=0", "increments"),
        ("unit Spare increments=8", "increments"),
        ("unit Spare increments=many", "increments"),
        ("unit Spare facing=13", "facing"),
        ("unit Spare facing=1", "facing"),
        ("unit Spare formation=limbered", "formation"),
        ("unit Spare fate=fled", "fate"),
        ("unit Spare nation=\udcff", "character"),
        ("unit Spare at=0210 morale=x", "morale"),
        ("hex terrain=woods", "Name"),
        ("hex 9999 terrain=woods", "9999"),
        ("hex 0808 terrain=lava", "lava"),
        ("hex 0808 height=-1", "height"),
        ("hex 0808 stream=yes", "stream"),
        ("hex 0101-0808 stream=yes", "hexside"),
        ("hex 0101-0102 stream=deep", "stream=yes"),
        ("table moral.routed=1", "morale"),
        ("table morale.rooted=1", "routed"),
        ("table morale.routed=lots", "whole number"),
        ("table morale.routed=1.5", "whole number"),
        ("table morale.routed=" + "9" * 5000, "whole number"),
        ("table morale.routed=" + "[" * 5000, "whole number"),
        ("table morale.routed.deeply=1", "morale.routed"),
        ("table movement.terrain={}", "one figure"),
        ("table movement.hexsides.stream={infantry=1}", "one figure"),
        ("table fire_chart.rows.77.1:1=0", "77"),
        ("table fire_chart.rows.33.7:3=0", "7:3"),
        ("table fire_chart.rows.33=[1]", "33"),
        ("table fire_chart.rows.33=[1] fire_chart.rows.33.2:1=0", "33"),
        ("table fire_chart.columns=5 fire_chart.rows.33.2:1=0", "fire_chart"),
        ("table stacking.carre=0", "carre"),
        ("arrival Guard turn=2", "already arrived"),
        ("arrival Reserve turn=soon", "whole number"),
        ("arrival Reserve entry=0505", "edge"),
        ("arrival Reserve at=0101", "at"),
        ("score prussian points=1", "prussian"),
        ("score french points=1.5", "whole number"),
        ("score french holder=french", "holder"),
        ("score Mill holder=prussian", "french or allied"),
        ("dice seed=1", "no name or values"),
    ],
    ids=lambda text: ascii(text[:50]),
)
def test_a_bad_correction_is_explained_and_changes_nothing(game, words, told):
    assert told in refused(game, "amend", *words.split())


@pytest.mark.parametrize("words", ["unit Spare 0210", "unit Spare at=0210 at=0211", "unit Spare =0210"])
def test_a_correction_that_is_not_field_and_value_is_wrong_usage(game, words):
    assert "Usage" in refused(game, "amend", *words.split(), status=2)


@pytest.mark.parametrize("seed", ["drill", None])
def test_after_a_backup_is_restored_new_dice_repeat_no_key_that_was_shown(tmp_path, seed):
    lost = small_game.start(tmp_path / "lost", seed=seed)
    restored = small_game.copy(lost, tmp_path / "restored")
    for move in small_game.MOVES:
        small_game.play(lost, *move)
    amend(restored, "dice")
    for move in small_game.MOVES[:2]:
        small_game.play(restored, *move)
    for step in (2, 3):
        assert snapshot(restored, step)["dice"]["key"] != snapshot(lost, step)["dice"]["key"]
        assert view(restored, "french", step - 1)["seal"]["key"] != view(lost, "french", step - 1)["seal"]["key"]
    pbem("verify", restored)


def test_renewed_dice_do_not_follow_from_the_backup(tmp_path):
    game = small_game.start(tmp_path / "a", seed=None)
    backup = small_game.copy(game, tmp_path / "b")
    assert amend(game, "dice")["dice"]["next"] != amend(backup, "dice")["dice"]["next"]


def test_a_copy_without_the_secrets_cannot_be_changed(game):
    shutil.rmtree(game / "private")
    assert "private/" in refused(game, "end")


# rewind and end


def test_rewind_brings_back_the_position_under_a_new_number_with_fresh_dice(game):
    after = step_in(game, "rewind", "--to", 0)
    for part in ("position", "place"):
        assert after["state"][part] == snapshot(game, 0)["state"][part]
    assert (status_of(game)["step"], status_of(game)["waiting"]) == (2, ["french"])
    small_game.play(game, *small_game.MOVES[0])
    first, again = (snapshot(game, step)["dice"] for step in (1, 3))
    assert first["key"] != again["key"]
    assert first["rolls"] != again["rolls"]
    pbem("verify", game)


def test_rewind_past_a_renewal_does_not_bring_back_the_old_secret(game, original, tmp_path):
    unrenewed = small_game.copy(original, tmp_path / "unrenewed")
    amend(game, "dice")
    amend(unrenewed, "score french points=1")
    renewed, old = (step_in(each, "rewind", "--to", 0)["dice"]["next"] for each in (game, unrenewed))
    assert renewed != old


@pytest.mark.parametrize("to", [-1, 2, 10**30])
def test_rewind_needs_a_step_that_exists(game, to):
    assert f"no step {to}" in refused(game, "rewind", "--to", to)


@pytest.mark.parametrize("ending", ["umpire", "resignation", "last turn"])
def test_a_finished_game_can_only_be_rewound(game, ending):
    if ending == "umpire":
        step_in(game, "end")
    elif ending == "resignation":
        small_game.play(game, "allied", "resign drill")
    while not status_of(game)["over"]:
        pbem("adjudicate", game, "--force")
    for command in (["amend", "dice"], ["end"], ["rewind", "--to", small_game.last_step(game)]):
        assert "over" in refused(game, *command)
    assert "over" in pbem("adjudicate", game, "--force", status=1)
    assert "over" in pbem("submit", game, "-", input=small_game.block(game, "allied", "pass"), status=1)
    step_in(game, "rewind", "--to", 1)
    assert (status_of(game)["over"], status_of(game)["waiting"]) == (False, ["allied"])
    small_game.play(game, "allied", *PENDING)
    pbem("verify", game)


@pytest.mark.parametrize(
    ("options", "winner", "told"), [([], None, "drawn"), (["--winner", "French"], "french", "French side wins")]
)
def test_end_gives_the_result_and_no_form(game, options, winner, told):
    step_in(game, "end", *options)
    assert [status_of(game)[key] for key in ("over", "winner", "waiting")] == [True, winner, []]
    for commander in COMMANDERS:
        assert told in " ".join(report(game, commander).split())
        assert "Order form" not in report(game, commander)


def test_only_a_side_can_win(game):
    assert "french or allied" in refused(game, "end", "--winner", "prussian")
