"""Hosted games in which nobody cheats: whole games, both sources, every rule set, and what each player is told."""

import hmac
import io
import json
import socket
import zipfile
from hashlib import sha256

import pytest

import outside_verifier
from support import beacon, small_game
from support.commands import pbem
from support.forgeries import canonical
from support.friends import attachment, code
from support.friends import local_servers as local_servers
from support.friends import start_friends as start_friends
from support.post import DAY, HOUR, MINUTE, reply, words
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays
from support.turns import flat

SOURCES = ("beacon", "reply")


@pytest.mark.parametrize("dice", SOURCES)
def test_a_whole_game_is_played_by_mail_and_the_guest_proves_it_without_a_network(friends, dice, tmp_path, monkeypatch):
    game = friends(dice=dice, scenario="gemioncourt")
    game.play_out()
    assert game.status["over"]
    monkeypatch.setattr(socket, "socket", None)
    archive = tmp_path / "archive.zip"
    archive.write_bytes(attachment(game.report(), "archive.zip"))
    assert "steps/0001/state.json" in zipfile.ZipFile(io.BytesIO(archive.read_bytes())).namelist()
    proof = flat(pbem("verify", archive, "--against", game.box(), "--strict", "--reports"))
    assert "a full replay" in proof
    assert "unproved" not in proof + game.verify("--strict") + game.verify_game("--strict")
    assert outside_verifier.verify(archive) == game.step + 1
    assert b"example.org" not in b"".join(small_game.contents(game.root / "steps").values())


@pytest.mark.parametrize("dice", SOURCES)
@pytest.mark.parametrize(
    ("scenario", "host", "options", "is_open"),
    [
        ("shevardino", "russian", [], True),
        ("jena-auerstedt", "prussian", [], False),
        ("raevsky", "french", ["--option", "umpired"], False),
        ("waterloo-1815", "french", [], False),
    ],
)
def test_every_rule_set_is_hosted_with_open_or_sealed_dice(friends, dice, scenario, host, options, is_open):
    game = friends(*options, dice=dice, scenario=scenario, host=host)
    game.play_out(steps=2)
    guest = game.guests[0]
    assert game.dice["open"] == is_open
    assert ("third person's machine" in game.told) != is_open
    shown = small_game.view(game.root, guest)["seal"]["dice"]
    assert shown["draw"] == game.dice["draw"]
    assert bool(shown["key"]) == is_open
    assert "unproved" not in game.verify("--strict", who=guest) + game.verify_game("--strict", who=guest)
    assert outside_verifier.verify(game.root) == 3


def test_real_rounds_of_quicknet_throw_the_dice_of_a_real_game(friends, time):
    time.moment = beacon.due(123) - HOUR
    game = friends(real=True)
    for round, who in zip(beacon.REAL_ROUNDS, ("french", "allied", "french"), strict=True):
        time.moment = beacon.due(round) - 10 * MINUTE - 5.5  # of which the player takes 4 to write
        game.play(who)
        draw = game.dice["draw"]
        assert (draw["pledge"]["round"], draw["signature"]) == (round, beacon.REAL_ROUNDS[round])
        assert draw["value"] == sha256(bytes.fromhex(beacon.REAL_ROUNDS[round])).hexdigest()
    assert "The draws of 3 pledges are checked" in game.verify("--strict")


def test_the_faces_follow_from_the_key_the_pledge_and_the_reply(friends):
    game = friends(dice="reply")
    notice = game.pledge()
    sent = game.write(notice, "Hello!\n\nROLL:  Vive   l'Empereur\n-- \nroll call at six")
    game.run()
    replies = [
        {"guest": "allied", "message": sha256(sent["Message-ID"].encode()).hexdigest(), "words": "vive l'empereur"}
    ]
    value, pledge = sha256(canonical(replies)).hexdigest(), sha256(attachment(notice, "pledge.json")).hexdigest()
    key = hmac.digest(bytes.fromhex(game.dice["key"]), f"{pledge}:{value}".encode(), "sha256")
    faces = game.dice["rolls"]["fire"]
    assert faces == [outside_verifier.face(key, "fire", n) for n in range(len(faces))]
    assert f"pledge {code(notice)}" in words(game.report())
    assert "vive l'empereur" in words(game.report())


def test_the_beacon_costs_the_guest_no_mail_and_is_not_asked_before_its_round(friends, time):
    game = friends("--delay", "20 minutes")
    notice = game.pledge()
    round = json.loads(attachment(notice, "pledge.json"))["round"]
    assert 20 * MINUTE - 1 < beacon.due(round) - time.now() <= 20 * MINUTE + beacon.PERIOD
    assert "proof only if it reached you before" in words(notice)
    time.passes(19 * MINUTE)
    assert game.run() == ""
    assert f"waits for round {round}" in game.command("adjudicate", status=1)
    assert game.relay.asked == []
    time.passes(2 * MINUTE)
    game.command("adjudicate")
    assert (game.step, game.status["pledged"]) == (1, False)


def test_with_teams_every_guest_replies_and_a_teammate_is_no_guest(friends):
    game = friends("--commander", "Picton=Reserve", dice="reply")
    assert game.guests == ["allied", "Picton"]
    game.write(game.pledge(), "roll")
    game.run()
    assert (game.step, game.status["replies_awaited"]) == (0, ["Picton"])
    game.draw()
    assert [each["guest"] for each in game.dice["draw"]["replies"]] == ["allied", "Picton"]
    assert "unproved" not in game.verify("--strict") + game.verify("--strict", who="Picton")


def test_a_teammate_of_the_host_gets_no_pledge_and_has_no_say(friends):
    game = friends("--commander", "Picton=Reserve", dice="reply", host="allied")
    game.pledge()
    assert game.guests == game.status["replies_awaited"] == ["french"]
    assert not any("pledge" in each["Subject"] for each in game.inboxes["Picton"])


def test_a_step_without_dice_needs_no_pledge(friends):
    game = friends("--commander", "Picton=Reserve", dice="reply")
    game.order("french", "resign drill")
    game.run()
    assert (game.step, game.dice["rolls"], "draw" in game.dice) == (1, {}, False)
    assert "unproved" not in game.verify_game("--strict")


def test_by_hand_a_beacon_game_asks_for_a_reply_and_adjudicate_runs_twice(friends):
    game = friends(by_hand=True)
    orders = small_game.block(game.root, "french", "Foot fire Guard")
    assert "waits for the reply of allied" in flat(pbem("adjudicate", game.root, "-", input=orders, status=1))
    (notice,) = [each for each in game.take_sent() if "pledge" in each["Subject"]]
    assert json.loads(attachment(notice, "pledge.json"))["source"] == "reply"
    assert "waits for the reply" in game.command("adjudicate", "--force", status=1)
    del notice["X-Pbem-Seat"], notice["Auto-Submitted"]  # as a mail program that sent it may have done
    assert "knows that pledge" in pbem("submit", game.root, "-", input=bytes(notice))
    assert game.status["replies_awaited"] == ["allied"]
    pbem("adjudicate", game.root, "-", input=bytes(reply(notice, "")))
    assert game.step == 1


@pytest.mark.parametrize("line", ["Guard fire Foot", "standing all square never", "protest The host is slow"])
def test_what_comes_after_the_pledge_is_answered_as_too_late(friends, line):
    game = friends()
    game.play("french")
    game.pledge("allied", "pass")
    game.order("allied", line)
    game.run()
    assert "too late" in words(game.latest())
    game.draw()
    assert small_game.snapshot(game.root)["orders"]["allied"]["lines"] == ["pass"]
    assert "unproved" not in game.verify("--strict")


def test_only_a_first_keyed_reply_of_a_person_throws_the_dice(friends):
    game = friends(dice="reply")
    notice = game.pledge()
    wrong_key = notice["Subject"].replace(notice["Subject"].split()[5], "AAAA-AAAA:")
    for headers in ({"Auto_Submitted": "auto-replied"}, {"Subject": wrong_key}, {"Precedence": "bulk"}):
        game.maildir.add(reply(notice, "I am away.", **headers))
    game.maildir.add(reply(notice, "", Message_ID=""))
    game.write(game.report(), "roll")
    game.run()
    assert game.step == 0
    answers = " ".join(map(words, game.inboxes["allied"]))
    assert "no Message-ID, so it needs words" in answers
    assert f"waits for your answer to pledge {code(notice)}" in answers
    game.write(notice, "roll one")
    game.write(notice, "roll two")
    game.run()
    assert game.dice["draw"]["replies"][0]["words"] == "one"
    assert "unproved" not in game.verify("--strict")


@pytest.mark.parametrize(("typed", "why"), [("roll \0", "NUL"), ("-----BEGIN PGP MESSAGE-----", "encrypted")])
def test_a_reply_that_his_own_check_could_not_read_throws_no_dice(friends, typed, why):
    game = friends(dice="reply")
    game.write(game.pledge(), typed)
    unreadable = max(game.box().iterdir())
    game.run()
    assert (game.step, why in words(game.latest())) == (0, True)
    game.draw()
    assert "leave it out" in game.verify(status=1)
    unreadable.unlink()
    game.verify_game("--strict")


def test_a_reminder_repeats_the_pledge_and_no_deadline_makes_the_step(friends, time):
    game = friends(dice="reply", deadline={"length": "3 days"})
    notice = game.pledge()
    time.passes(2 * DAY + HOUR)
    game.run()
    reminder = game.latest()
    assert "has not come" in words(reminder)
    assert attachment(reminder, "pledge.json") == attachment(notice, "pledge.json")
    time.passes(30 * DAY)
    game.run()
    game.command("adjudicate", "--force", status=1)
    assert game.step == 0
    game.write(reminder, "roll at last")
    game.run()
    assert "unproved" not in game.verify("--strict")


def test_a_guests_corrections_and_standing_orders_verify(friends, time):
    game = friends()
    game.configure(mail={"hold": "30 minutes"})
    game.order("allied", "standing Guard square never")
    game.order("french", "Foot fire Guard", "go")
    game.run()
    game.draw()
    game.order("allied", "Guard fire Fot")
    game.order("allied", "pass")
    game.order("allied", "Guard fire Foot", "check")
    game.order("allied", "Twin move 0903")
    game.order("allied", "add", "Guard fire Foot", "go")
    game.run()
    game.draw()
    assert len(small_game.snapshot(game.root)["orders"]["allied"]["lines"]) == 2
    assert "unproved" not in game.verify("--strict")


def test_the_first_report_says_whose_dice_they_are(friends, tmp_path):
    assert "french hosts, and the dice are drawn from the drand beacon 52db9ba7, 10 minutes" in words(
        friends(real=True).report()
    )
    umpired = small_game.start(tmp_path / "other", seed="")
    assert "whoever runs the judge can foresee them" in flat(small_game.report(umpired, "allied"))
    assert "The dice are an umpire's" in pbem("verify", umpired)


@pytest.mark.parametrize(
    ("options", "status", "why"),
    [
        (["--host", "prussian"], 1, 'no commander "prussian"'),
        (["--host", "french", "--delay", "119 seconds"], 1, "only a practice game"),
        (["--host", "french", "--beacon", "info.json"], 1, "only a practice game"),
        (["--host", "french", "--player", "allied=computer"], 1, "nobody to prove the dice to"),
        (["--host", "french", "--player", "french=computer"], 1, "the computer plays french"),
        (["--host", "french", "--dice", "reply", "--delay", "5m"], 2, "not for --dice reply"),
        (["--dice", "reply"], 2, "go with --host"),
    ],
)
def test_new_refuses_terms_that_would_prove_nothing(tmp_path, monkeypatch, options, status, why):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "info.json").write_text(json.dumps(beacon.INFO), encoding="utf-8")
    assert why in flat(pbem("new", "g", "--scenario", "gemioncourt", *options, status=status))
    assert not (tmp_path / "g").exists()


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"schemeID": "pedersen-bls-chained"}, "schemeID"),
        ({"public_key": "c0" + "00" * 95}, "public_key"),
        ({"public_key": "beef"}, "public_key"),
        ({"hash": "../../x"}, "hash"),
        ({"period": 0}, "period"),
    ],
)
def test_a_faulty_chain_is_refused_with_its_cause(tmp_path, change, why):
    (info := tmp_path / "info.json").write_text(json.dumps(beacon.INFO | change), encoding="utf-16")
    options = ["--host", "french", "--seed", "x", "--beacon", info]
    assert why in pbem("new", tmp_path / "g", "--scenario", "gemioncourt", *options, status=1)
