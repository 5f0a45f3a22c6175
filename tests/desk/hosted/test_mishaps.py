"""A hosted game through failing relays and mail servers, a killed judge, and a restored backup."""

import json
import os
import shutil
from itertools import count

import pytest

from pbem import limits

from support import small_game
from support.commands import pbem
from support.friends import attachment, code
from support.friends import local_servers as local_servers
from support.friends import start_friends as start_friends
from support.mail_servers import free_port
from support.mishaps import killed_at
from support.post import HOUR, MINUTE, words
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays

STRIDE = int(os.environ.get("PBEM_CRASH_STRIDE", "13"))
FAULTS = {
    "broken": "status 500",
    "moved": "status 302",
    "slow": "no whole answer",
    "huge": "over the limit of 10 kB",
    "garbled": "not JSON",
    "stale": "the wrong round",
    "forged": "a signature that is not the beacon's",
}


def notices(game, who="allied"):
    return [each for each in game.inboxes[who] if "pledge" in each["Subject"]]


def test_each_failing_relay_is_named_and_passed_over_and_the_step_waits(friends, time, monkeypatch):
    monkeypatch.setattr(limits, "RELAY_SECONDS", 1)
    game = friends()
    failing = {f"{game.relay.url}/{fault}": why for fault, why in FAULTS.items()}
    failing[f"http://127.0.0.1:{free_port()}"] = "could not be reached"
    game.configure(dice={"relays": list(failing)})
    game.pledge()
    time.passes(11 * MINUTE)
    for told in (game.run(status=1), game.command("status")):
        assert "no relay has given round" in told
        for (url, why), line in zip(failing.items(), told.split("The relay ")[1:], strict=True):
            assert line.startswith(f"{url} is passed over")
            assert why in line
    assert (game.step, None in dict(game.relay.asked)) == (0, False)
    game.configure(dice={"relays": [f"{game.relay.url}/forged", game.relay.url]})
    assert "/forged is passed over" in game.run()
    assert (game.step, len(notices(game))) == (1, 1)


@pytest.mark.parametrize("relay", ["http://relay.example.org", "ftp://127.0.0.1", "https://a b", "https://u:p@host"])
def test_a_relay_is_named_by_https_unless_it_is_this_machine(friends, relay):
    game = friends()
    game.configure(dice={"relays": [relay]})
    assert "dice.relays" in game.command("status", status=1)


@pytest.mark.parametrize(("minutes", "is_afresh"), [(4, False), (6, True), (600, True)])
@pytest.mark.parametrize("refusal", ["450 Busy", "no server"])
def test_a_pledge_that_nobody_has_had_is_made_afresh_with_under_half_its_delay_left(
    friends, time, minutes, is_afresh, refusal
):
    game = friends()
    game.smtp.refuses["allied@example.org"] = refusal
    game.configure(mail={"smtp": game.smtp.address if refusal[0] == "4" else f"plain://127.0.0.1:{free_port()}"})
    game.order("french", "Foot fire Guard")
    first = game.run(status=1)
    time.passes(minutes * MINUTE)
    assert "has sent its notice to allied" in game.command("adjudicate", status=1)
    game.smtp.refuses.clear()
    game.configure(mail={"smtp": game.smtp.address})
    game.run()
    (notice,) = notices(game)
    assert (code(notice) not in first) == is_afresh
    game.draw()
    assert "unproved" not in game.verify("--strict")


def test_a_pledge_that_the_server_may_have_taken_is_never_made_afresh(friends, time):
    game = friends()
    game.smtp.hangs_up_after = 0
    game.order("french", "Foot fire Guard")
    first = game.run(status=1)
    time.passes(HOUR)
    game.smtp.hangs_up_after = None
    game.run()
    assert code(game.latest(topic="pledge")) in first
    game.run()
    assert "Step 1: its notice came on" in game.verify()


def test_a_pledge_that_one_guest_has_had_is_never_made_afresh_for_another(friends, time):
    game = friends("--commander", "Picton=Reserve")
    game.smtp.refuses["Picton@example.org"] = "450 Busy"
    game.order("french", "Foot fire Guard")
    game.run(status=1)
    time.passes(HOUR)
    game.run(status=1)
    assert game.step == 0
    game.smtp.refuses.clear()
    game.run()
    assert [code(each) for each in notices(game, "Picton")] == [code(each) for each in notices(game)]


def test_a_notice_that_is_refused_for_good_holds_the_step_until_the_address_is_mended(friends, time):
    game = friends()
    game.smtp.refuses["allied@example.org"] = "550 No such user"
    game.order("french", "Foot fire Guard")
    game.run(status=1)
    time.passes(HOUR)
    game.run()
    assert game.step == 0
    game.configure(players={"allied": "allied@example.net"})
    game.run(status=1)  # the old address is told, and refuses that too
    game.draw()
    assert game.step == 1
    assert "unproved" not in game.verify("--strict")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this test forks the judge")
@pytest.mark.parametrize("dice", ["beacon", "reply"])
@pytest.mark.parametrize("moment", ["pledging", "drawing"])
def test_a_judge_killed_anywhere_goes_on_with_the_same_pledge_and_rolls_once(friends, time, tmp_path, dice, moment):
    game = friends(dice=dice)
    game.order("french", "Foot fire Guard")
    if moment == "drawing":
        game.run()
        game.write(game.latest(topic="pledge"), "roll")
        time.passes(11 * MINUTE)
    start, inbox, rolled = time.moment, list(game.inboxes["allied"]), set()
    for name in ("drill", "Maildir", "kept"):
        shutil.copytree(tmp_path / name, tmp_path / "before" / name)
    for point in count(0, STRIDE):
        for name in ("drill", "Maildir", "kept"):
            shutil.rmtree(tmp_path / name)
            shutil.copytree(tmp_path / "before" / name, tmp_path / name)
        time.moment, game.inboxes["allied"], game.smtp.taken = start, list(inbox), []
        if killed_at(point, ["mail", game.root]) is None:
            break
        for message in game.take_sent():
            game.arrive(message)
        time.passes(MINUTE)
        game.run()
        if moment == "pledging":
            game.draw()
        assert (game.step, len({code(each) for each in notices(game)})) == (1, 1)
        assert "unproved" not in game.verify_game("--strict")
        rolled.add(json.dumps(game.dice))
    assert point > 20
    assert len(rolled) == 1 or moment == "pledging"


@pytest.mark.parametrize("dice", ["beacon", "reply"])
def test_a_restored_game_finishes_the_pledge_that_it_had_mailed(friends, time, tmp_path, dice):
    game = friends(dice=dice)
    shutil.copytree(game.root, tmp_path / "backup")
    notice = game.pledge()
    game.write(notice, "roll")
    shutil.rmtree(game.root)
    shutil.move(tmp_path / "backup", game.root)
    time.passes(HOUR)
    assert f"held to pledge {code(notice)}" in pbem("submit", game.root, "-", input=bytes(notice))
    assert "must be made first" in game.command("amend", "dice", "--reason", "Restored", status=1)
    other = small_game.block(game.root, "french", "Spare move 0109")
    assert "not those of pledge" in pbem("adjudicate", game.root, "-", input=other, status=1)
    (game.root / "pending" / "0001-french.json").unlink()
    game.run()
    game.run()
    assert game.step == 1
    assert game.dice["draw"]["pledge"] == json.loads(attachment(notice, "pledge.json"))
    assert "unproved" not in game.verify("--strict")


def test_a_reply_to_a_pledge_that_the_folder_lacks_tells_the_host_what_to_do(friends, tmp_path):
    game = friends(dice="reply")
    shutil.copytree(game.root, tmp_path / "backup")
    orders = small_game.block(game.root, "french", "Foot fire Guard")
    pbem("submit", game.root, "-", input=orders)
    game.run()
    game.write(game.latest(topic="pledge"), "roll")
    shutil.rmtree(game.root)
    shutil.move(tmp_path / "backup", game.root)
    assert 'hand the notice of that pledge to "pbem submit"' in game.run()
    assert "changes nothing" in words(game.latest())


def test_no_die_is_rolled_for_a_guest_who_has_no_address_or_is_called_the_computer(friends):
    game = friends(dice="reply")
    game.configure(players={"allied": "computer"})
    game.order("french", "Foot fire Guard")
    assert "no mail address for allied" in game.run(status=1)
    assert (game.step, game.status["pledged"]) == (0, False)
