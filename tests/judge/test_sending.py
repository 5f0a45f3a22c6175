"""Keys, sending again, and what may be sent when."""

import os
import re

import pytest

from support.commands import pbem
from support.turns import block, contents, flat, key, move, report, send, status, unit, view


def places(game, *ids):
    return [unit(game, id)["at"] for id in ids]


def test_keys_are_new_for_each_commander_and_step(game):
    keys = [key(game, who) for who in ("french", "allied")]
    assert "key is wrong" in send(game, "pass", tail=f"key {keys[1]}", exits=1)
    move(game, "pass", tail=f"key {keys[0].lower().replace('-', '')}")
    keys += [key(game, who) for who in ("french", "allied")]
    assert len(set(keys)) == 4
    assert all(re.fullmatch(r"\w{4}-\w{4}", each) for each in keys)
    assert "key is wrong" in send(game, "pass", who="allied", tail=f"key {keys[1]}", exits=1)


def test_a_report_sent_back_untouched_is_no_submission(game):
    assert "blank" in pbem("submit", game, game / "steps/0000/french/report.txt", status=1)
    assert status(game)["waiting"] == ["french"]


def test_orders_typed_into_the_report_count(game):
    typed = pbem("report", game, "--as", "french").replace("\nend\n", "\n1/92 move 0511\nend\n")
    pbem("adjudicate", game, "-", input=typed)
    assert places(game, "1/92") == ["0511"]


def test_check_stores_nothing_and_works_from_a_view_alone(game):
    before = contents(game)
    on_game = send(game, "1/92 move to 0509", command="check")
    assert "0511 0510 0509" in on_game
    assert contents(game) == before
    on_view = pbem("check", game / "steps/0000/french/view.json", "-", input=block(game, "1/92 move to 0509"))
    assert flat(on_view) == on_game


def test_a_new_block_replaces_the_earlier(game):
    send(game, "1/92 move 0511", "2/92 move 0711")
    assert status(game)["waiting"] == []
    move(game, "1/92 move 0611")
    assert places(game, "1/92", "2/92") == ["0611", "0712"]


def test_a_faulty_block_never_replaces_a_sound_one(game):
    send(game, "1/92 move 0511")
    assert "What stands ----------- 1/92 move 0511" in send(game, "2/92 move 0711", "1/92 fly", exits=1)
    send(game, "2/92 move 0711", "1/92 fly", tail="add", exits=1)
    pbem("adjudicate", game)
    assert places(game, "1/92", "2/92") == ["0511", "0712"]


def test_add_merges_by_unit_and_the_receipt_shows_the_whole_set(game):
    send(game, "1/92 move 0511", "2/92, 1/Léger face 2", "8Cuir move 1313")
    receipt = send(game, "1/92 move 0611", "2/92 move 0711", tail="add")
    assert "earlier line 3: 1/Léger face 2" in receipt
    assert "earlier line 4: 8Cuir move 1313" in receipt
    pbem("adjudicate", game)
    assert places(game, "1/92", "2/92", "8Cuir") == ["0611", "0711", "1313"]
    assert (unit(game, "2/92")["facing"], unit(game, "1/Léger")["facing"]) == (12, 2)
    assert sorted(path.name for path in (game / "steps/0001/orders").iterdir()) == ["french-1.txt", "french-2.txt"]


def test_add_mends_a_faulty_block(game):
    send(game, "1/92 move to 0501", "2/92 move 0711", "8Cur halt", exits=1)
    move(game, "1/92 move 0511", tail="add")
    assert places(game, "1/92", "2/92") == ["0511", "0711"]


def test_sending_the_same_correction_twice_changes_nothing(game):
    send(game, "1/92 move 0511")
    for _ in range(2):
        send(game, "2/92 move 0711", "dispatch allied: Once.", tail="add")
    pbem("adjudicate", game)
    assert report(game, "allied").count("Once.") == 1


def test_cancel_takes_a_unit_out_of_its_formations_order(game):
    send(game, "Jamin march to 0609", "8Cuir move 1313", "pause before melee")
    assert "Jamin except 1/92 march to 0609" in send(game, "cancel 1/92, 8Cuir", "cancel pause", tail="add")
    pbem("adjudicate", game)
    assert places(game, "1/92", "2/92", "8Cuir") == ["0512", "0609", "1314"]
    assert status(game)["waiting"] == ["allied"]


@pytest.mark.parametrize("lines", [("cancel pause", "cancel 8Cuir"), ("cancel pause, 8Cuir",)])
def test_a_unit_is_cancelled_after_a_pause_too(game, lines):
    send(game, "1/92 move 0511", "8Cuir move 1313", "pause before melee")
    move(game, *lines)
    assert places(game, "1/92", "8Cuir") == ["0511", "1314"]
    assert status(game)["waiting"] == ["allied"]


def test_add_without_an_earlier_move_says_that_it_is_the_whole_move(game):
    warning = "no earlier move"
    send(game, "standing all square never")
    assert warning in flat(send(game, "1/92 move 0511", tail="add"))
    assert warning not in flat(send(game, "2/92 move 0711", tail="add"))


def test_cancelling_everything_leaves_no_move(game):
    send(game, "1/92 move 0511")
    send(game, "cancel 1/92", tail="add")
    assert status(game)["waiting"] == ["french"]
    assert "Did you mean" in send(game, "cancel 1/93", tail="add", exits=1)


def test_a_march_goes_on_until_it_is_cancelled(game):
    move(game, "1/92 march to 0524", "2/92 march to 0724")  # 2 MP to turn about, then five hexes
    assert places(game, "1/92", "2/92") == ["0517", "0717"]
    move(game, "pass", who="allied")
    assert "marching to 0524" in flat(pbem("form", game, "--as", "french"))
    move(game, "cancel 1/92")
    assert places(game, "1/92", "2/92") == ["0517", "0724"]
    assert unit(game, "1/92")["march"] is None


def test_standing_orders_alone_are_no_move_and_outlast_a_new_one(game):
    assert "still awaited" in send(game, "standing 1/92 square never", "dispatch allied: Hello.")
    assert status(game)["waiting"] == ["french"]
    send(game, "2/92 halt", "standing 2/92 hold fire")
    move(game, "pass")
    assert [(each["subject"], each["value"]) for each in view(game, "french")["standing"]] == [("1/92", "never")]
    assert "Hello." in report(game, "allied")


def test_default_withdraws_a_standing_order(game):
    move(game, "pass", "standing 1/92, 2/92 square never", "standing all hold fire", "standing 1/92 square default")
    assert len(view(game, "french")["standing"]) == 2
    send(game, "standing all square default")
    move(game, "pass", who="allied")
    assert [each["topic"] for each in view(game, "french")["standing"]] == ["fire"]


def test_who_is_not_awaited_may_use_any_key_since_he_last_was(game):
    first = key(game, "allied")
    move(game, "pause before melee")
    assert "not your move" in send(game, "1/42 halt", who="allied", exits=1)
    pbem("submit", game, "-", input=f"orders qb1 allied step 1 key {first}\nstanding all square never\nend")
    spent = key(game, "french")
    move(game, "pass")
    assert view(game, "allied")["standing"]
    pbem("submit", game, "-", input=f"orders qb1 french step 2 key {spent}\nstanding all hold fire\nend", status=1)
    pbem("submit", game, "-", input=f"orders qb1 allied step 1 key {first}\nstanding all hold fire\nend", status=1)


def test_a_pause_returns_the_unrun_parts_of_lines(game):
    move(game, "1/92 move to 0508 then fire 0507", "if 1107 enemy: Foy-Art fire 1/42", "pause before offensive fire")
    assert status(game)["waiting"] == ["french"]
    form = pbem("form", game, "--as", "french")
    assert form.splitlines()[-3:] == ["1/92 fire 0507", "if 1107 enemy: Foy-Art fire 1/42", "end"]
    assert "phase of this turn is over" in send(game, "2/92 move 0711", exits=1)
    assert "already stands" in send(game, "pause before movement", exits=1)
    pbem("adjudicate", game, "-", input=form)
    assert "Foy-Art fires on Allied 1/42" in report(game, "french")
    assert status(game)["waiting"] == ["allied"]


def test_an_alternative_is_left_out_whole(game):
    move(game, "if 0507 enemy: 1/92 move 0511", "1/92 move to 0508 then fire 0507")
    assert places(game, "1/92") == ["0511"]
    assert "an earlier line applies instead" in report(game, "french")
    assert "lapses" not in report(game, "french")


def test_the_inbox_is_read_oldest_first_and_nothing_is_lost(game):
    texts = {"b.txt": block(game, "1/92 move 0511"), "a.txt": block(game, "1/92 move 0611"), "c.txt": "Dear umpire"}
    for age, (name, text) in enumerate(texts.items()):
        (game / "inbox" / name).write_text(text, encoding="utf-8")
        os.utime(game / "inbox" / name, (1000 + age, 1000 + age))
    assert "c.txt is refused" in pbem("adjudicate", game, status=1)
    pbem("adjudicate", game)
    assert places(game, "1/92") == ["0611"]
    assert sorted(data.decode() for data in contents(game / "inbox").values()) == sorted(texts.values())


def test_resigning_ends_the_game_even_out_of_turn(game):
    assert "resign qb1" in send(game, "resign", who="allied", exits=1)
    move(game, "resign qb1", who="allied")
    assert (status(game)["over"], status(game)["winner"], status(game)["waiting"]) == (True, "french", [])
    assert "is over" in send(game, "pass", exits=1)
    pbem("verify", game)


def test_a_resignation_counts_beside_a_faulty_move_but_not_within_one(game):
    send(game, "1/92 fly", "resign qb1", exits=1)
    assert status(game)["waiting"] == ["french"]
    send(game, "resign qb1", exits=1)
    pbem("adjudicate", game)
    assert status(game)["winner"] == "allied"


def test_a_whole_new_move_takes_back_a_resignation(game):
    receipt = send(game, "resign qb1", "dispatch allied: Well played.")
    assert "You resign when the step runs" in receipt
    assert "still awaited" not in receipt
    assert '"resign qb1", is taken back' in flat(send(game, "1/92 move 0511"))
    pbem("adjudicate", game)
    assert (status(game)["over"], places(game, "1/92")) == (False, ["0511"])
    assert "Well played." in report(game, "allied")


@pytest.mark.parametrize("line", ["resign qb1", "offer draw", "dispatch french: Oops.", "protest Oops."])
def test_what_was_sent_out_of_turn_can_be_cancelled(game, line):
    send(game, line, "standing all square never", who="allied")
    receipt = flat(send(game, f"cancel {line.split()[0]}", who="allied"))
    assert f'"{line}", is taken back' in receipt
    assert "awaited" not in receipt
    move(game, "pass")
    assert view(game, "allied")["orders"] == {"allied": ["standing all square never"]}
    assert not status(game)["over"]


def test_an_offer_of_an_earlier_step_is_not_cancelled_in_silence(game):
    move(game, "pass", "offer draw")
    assert 'no "offer" to cancel' in flat(send(game, "cancel offer"))


def test_a_draw_needs_everyone_and_an_offer_lapses_with_the_next_move(game):
    move(game, "pass", "offer draw")
    assert "A draw is on offer from french" in report(game, "allied")
    move(game, "pass", who="allied")
    move(game, "pass")
    move(game, "pass", "offer draw", who="allied")
    assert not status(game)["over"]
    move(game, "offer draw")
    assert (status(game)["over"], status(game)["winner"]) == (True, None)


def test_a_protest_reaches_the_umpire_alone(game):
    send(game, "protest The wood is misdrawn.", who="allied")
    assert "protest" in pbem("status", game)
    move(game, "pass")
    assert "misdrawn" in report(game, "umpire")
    assert "misdrawn" not in report(game, "french") + pbem("log", game)
