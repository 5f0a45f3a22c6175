"""People in a long game: the umpire's voice, protests, absences, drop-outs, kept orders and observers."""

import json
import re
import shlex
import sys
import zipfile

import pytest

from pbem import limits

from support import small_game
from support.club import UMPIRE
from support.club import start_club as start_club
from support.commands import pbem
from support.friends import attachment
from support.post import DAY, HOUR, MINUTE, PLAYERS, text, words
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays
from support.turns import flat

MOVE, PROTEST = "Foot fire Guard\nend", "protest The wood is misdrawn.\nend"


def command_in(message):
    """The command that the umpire is given, as his shell would split it."""
    return shlex.split(re.search(r"(?m)^ +pbem (.*)", text(message))[1])


def test_an_announcement_reaches_all_or_one_is_kept_and_changes_no_key(club, tmp_path):
    game = club(observers=["club@example.org"])
    before, subject = small_game.contents(game.root / "steps"), game.latest("french")["Subject"]
    game.command("announce", "We break for Easter.\n\x1b[31m<b>Really.</b>")
    game.command("announce", "Your form had a slip.", "--to", "ALLIED")
    for who in ("french", "club@example.org"):
        assert "| We break for Easter. | [31m<b>Really.</b>" in words(game.latest(who))
    assert "<b>" not in game.latest("french").get_body(("html",)).get_content()
    assert "to you alone: | Your form had a slip." in words(game.latest("allied"))
    assert game.latest("french")["Subject"].partition(":")[0] == subject.partition(":")[0]
    assert small_game.contents(game.root / "steps") == before
    assert ("Easter" in game.command("log"), "slip" in game.command("log", "--as", "french")) == (True, False)
    for who, has_both in (("french", False), ("allied", True)):
        pbem("archive", game.root, "--as", who, "-o", tmp_path / "share.zip")
        assert len(json.loads(zipfile.ZipFile(tmp_path / "share.zip").read("announcements.json"))) == 1 + has_both
        assert ("slip" in pbem("log", tmp_path / "share.zip")) == has_both
        pbem("verify", tmp_path / "share.zip")


@pytest.mark.parametrize(
    ("words_given", "why"),
    [([" \n"], "empty"), (["x" * 10_001], "over the limit"), (["Hi", "--to", "nobody"], "no commander")],
)
def test_a_faulty_announcement_changes_nothing(club, words_given, why):
    game = club()
    assert why in game.command("announce", *words_given, status=1)
    assert (len(game.sent), (game.root / "announcements.json").exists()) == (2, False)


def test_a_protest_is_seen_by_all_stops_the_clocks_and_is_answered(club):
    game = club()
    game.run(after=DAY)
    game.write("allied", PROTEST)
    assert "A protest holds the game until the umpire answers, or until Tue 13 Jan" in words(game.latest("french"))
    assert "misdrawn" not in words(game.latest("french"))
    game.write("french", "status")
    assert "A protest holds the game" in words(game.latest("french"))
    assert ("The deadline" in words(game.latest("french")), game.due) == (False, None)
    game.run(after=2 * DAY + HOUR)
    first, reminder = game.to(UMPIRE)
    assert "misdrawn" in words(first) and "misdrawn" in words(reminder)
    game.command("announce", "I am looking into it.", "--keep-hold")
    assert game.status["protests"] == ["allied"]
    name, _, *more = command_in(reminder)
    game.command(name, *more)
    assert "| YOUR RULING The protest holds the game no longer." in words(game.latest("allied"))
    assert "YOUR RULING" not in words(game.latest("french"))
    assert "holds the game no longer. Your deadline is Sat 10 Jan 2037, 10:00 UTC" in words(game.latest("french"))
    assert (game.status["protests"], game.due) == ([], 72 + 49)


@pytest.mark.parametrize(
    "act",
    [
        ["extend", "--by", "0", "--reason", "It is right."],
        ["adjudicate", "--force"],
        ["amend", "dice", "--reason", "x"],
    ],
)
def test_a_protester_hears_when_his_hold_is_lifted(club, act):
    game = club()
    game.write("allied", PROTEST)
    game.command(*act)
    assert re.search("has (seen the|had your) protest", words(game.latest("allied")))
    assert ("It is right." in words(game.latest("allied"))) == (act[0] == "extend")


def test_protests_hold_one_step_for_no_longer_than_the_setting(club):
    game = club(deadline={"protest_hold": "2 days"})
    game.write("allied", PROTEST)
    game.write("french", MOVE)
    game.run(after=2 * DAY - HOUR)
    game.write("allied", "protest And the stream too.\nend")
    assert game.status["step"] == 0
    game.run(after=2 * HOUR)
    assert game.status["step"] == 1
    assert "has not ruled in time" in words(game.to("allied")[-2])
    assert "not answered it in time" in words(game.latest(UMPIRE))


def test_a_protest_that_is_taken_back_lets_the_game_go_on(club):
    game = club()
    game.write("french", PROTEST)
    game.write("french", "cancel protest\nend")
    assert "The protest is taken back" in words(game.latest("allied"))
    assert game.due == 72


@pytest.mark.parametrize(
    ("line", "hours"),
    [("away 5 days", 120), ("Away for a week.", 168), ("away until 9 January", 111), ("away till Tue", 39)],
)
def test_an_absence_moves_his_deadline_and_all_are_told(club, line, hours):
    game = club()
    game.write("french", line)
    assert game.due == 72 + hours
    assert "Your clock stands until then" in words(game.latest("french"))
    assert "french is away until" in words(game.latest("allied")) + game.command("status")
    assert game.to(UMPIRE) == []


def test_an_absence_counts_in_later_turns_and_can_be_cut_short(club):
    game = club()
    game.write("allied", "away 10 days")
    game.write("french", MOVE)
    assert game.due == 240 + 72
    assert "Deadline: Sun 18 Jan 2037" in words(game.latest("allied"))
    game.run(after=2 * DAY)
    game.write("allied", "away 0 days")
    assert (game.due, "12 days is left" in words(game.latest("allied"))) == (48 + 72, True)
    assert "allied is back" in words(game.latest("french"))


def test_beyond_the_allowance_the_umpire_is_asked_and_his_command_grants_the_rest(club):
    game = club(deadline={"away": "4 days"})
    game.write("french", "away 6 days")
    assert (game.due, "the umpire is asked" in words(game.latest("french"))) == (72 + 96, True)
    name, _, *more = command_in(game.latest(UMPIRE))
    game.command(name, *more)
    assert game.due == 72 + 144


def test_a_reminder_comes_again_after_an_absence_and_nobody_is_overruled_during_it(club):
    game = club()
    game.run(after=2 * DAY + HOUR)
    game.write("french", "away 5 days")
    game.run(after=5 * DAY + HOUR)
    assert game.status["step"] == 0
    game.run(after=DAY)
    assert game.status["step"] == 1


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("away until 2/3", "could be 3 February 2037 or 2 March 2037"),
        ("away until 1 January", "is past"),
        ("away until 2039-01-01", "more than a year"),
        ("away next week", "not a length of time"),
        ("away 5", "not a length of time"),
    ],
)
def test_a_bad_absence_names_its_cause_and_changes_nothing(club, line, why):
    game = club()
    game.write("french", line)
    assert (why in words(game.latest("french")), game.due, len(game.to("allied"))) == (True, 72, 1)


def test_an_absence_needs_the_key(club):
    game = club()
    game.write("french", "away 5 days", quote=False, Subject="drill")
    assert (game.due, "no key that is in force" in words(game.latest("french"))) == (72, True)


def test_a_suspended_game_takes_orders_but_no_clock_runs_and_no_step_is_made(club):
    game = club()
    game.run(after=DAY)
    game.command("suspend", "--reason", "I am moving house.")
    assert "moving house" in words(game.latest("allied"))
    assert "suspended already" in game.command("suspend", status=1)
    game.run(after=40 * DAY)
    assert (game.status["suspended"], game.due, len(game.to("french"))) == (True, None, 2)
    game.command("resume")
    assert (game.due, "Your deadline is" in words(game.latest("french"))) == (72 + 40 * 24, True)
    assert "not suspended" in game.command("resume", status=1)
    game.command("suspend")
    game.write("french", MOVE)
    assert game.status["step"] == 0
    game.command("resume")
    assert game.status["step"] == 1


@pytest.mark.parametrize(
    ("settings", "hours"),
    [
        ({"hour": "20:00"}, 72 + 11),
        ({"hour": 8}, 72 + 23),
        ({"hour": "20:00", "zone": "Europe/Paris"}, 72 + 10),
        ({"hour": "8 am", "holidays": ["Friday"]}, 72 + 47),
    ],
)
def test_a_deadline_is_put_off_to_the_fixed_hour(club, settings, hours):
    game = club(deadline=settings)
    assert game.due == hours
    game.run(after=(hours - 25) * HOUR)
    assert len(game.to("french")) == 1
    game.run(after=2 * HOUR)
    assert "reminder" in game.latest("french")["Subject"]


@pytest.mark.parametrize(
    ("table", "change", "why"),
    [
        ("deadline", {"hour": "25:00"}, "deadline.hour"),
        ("deadline", {"hour": "20:00", "strict": True}, "cannot go with strict"),
        ("deadline", {"away": "a while"}, "deadline.away"),
        ("deadline", {"protest_hold": 7}, "deadline.protest_hold"),
        ("mail", {"observers": ["The club"]}, "mail.observers"),
        ("mail", {"observers": "club@example.org"}, "mail.observers"),
    ],
)
def test_a_bad_setting_is_named_and_changes_nothing(club, table, change, why):
    game = club()
    getattr(game, table).update(change)
    game.configure()
    before = small_game.contents(game.root)
    assert why in flat(pbem("mail", game.root, status=1))
    assert small_game.contents(game.root) == before


def test_a_players_own_words_reach_the_umpire_but_orders_and_signatures_do_not(club):
    game = club()
    game.write("french", "Why can Foot not see past the wood?\n\nSent from my telephone")
    assert "| Why can Foot not see past the wood?" in words(game.latest(UMPIRE))
    assert "passed on to the umpire" in words(game.latest("french"))
    for typed in ("Sent from my telephone", "Foot fire Guard", "Thanks!", "status\nWhat a long game this is"):
        game.write("french", typed)
    game.write("french", "Something new to say here", quote=False, Subject="drill")
    assert len(game.to(UMPIRE)) == 1


def test_they_do_not_reach_an_umpire_who_plays(club):
    game = club(umpire=PLAYERS["allied"])
    game.write("french", "I mean to go round his left, if that is legal.")
    assert (len(game.to("allied")), "the umpire plays too" in words(game.latest("french"))) == (1, True)


def test_a_drop_out_is_counted_and_replaced_by_the_command_that_the_umpire_is_mailed(club):
    game = club()
    game.write("french", MOVE)
    game.write("allied", "away 1 day")
    for _ in range(2):
        game.run(after=3 * DAY + HOUR)
    game.write("french", MOVE)
    assert game.status["missed"] == {"french": 0, "allied": 1}
    assert "allied has missed 1 deadline, the last for step 2" in game.command("status")
    name, _, *more = command_in(game.latest(UMPIRE))
    game.command(name, *(each.replace("NEW-ADDRESS", "new@example.org") for each in more))
    welcome = game.latest("new@example.org")
    assert attachment(welcome, "log.txt").decode() == pbem("log", game.root, "--as", "allied")
    assert attachment(welcome, "replay.html")
    assert game.status["missed"]["allied"] == 0


def test_a_replay_that_would_make_a_welcome_too_large_comes_when_it_is_asked_for(club, monkeypatch):
    game, replay = club(), bytes(700_000)
    monkeypatch.setattr("pbem.desk.outgoing.so_far.replay_html", lambda chronicle, commander: replay.decode())
    game.command("replace", "allied", "new@example.org", "--reason", "He has left.")
    welcome = game.latest("new@example.org")
    assert len(bytes(welcome)) < 700_000
    assert attachment(welcome, "log.txt") and 'reply "log" or "replay"' in words(welcome)
    game.write("new@example.org", "replay")
    assert attachment(game.latest("new@example.org"), "replay.html") == replay


def test_a_move_that_still_holds_is_kept_through_a_correction_with_a_new_hold(club):
    game = club(hold="30 minutes")
    game.write("french", "Foot fire Guard\nSpare move 0109\nend")
    game.time.passes(20 * MINUTE)
    assert "The move of french still holds" in game.command(
        "amend", "unit", "Guard", "facing=7", "--keep-orders", "--reason", "x"
    )
    assert "your move stands" in game.latest("french")["Subject"]
    assert "held for 30 minutes" in words(game.latest("french"))
    game.run(after=20 * MINUTE)
    assert (game.status["step"], game.status["waiting"]) == (1, [])
    game.write("french", "add\nSpare move 0210\ngo\nend")
    assert small_game.snapshot(game.root, 2)["orders"]["french"]["lines"] == ["Foot fire Guard", "Spare move 0210"]
    pbem("verify", game.root)


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (["amend", "unit", "Guard", "facing=7"], "With --keep-orders"),
        (["amend", "unit", "Guard", "at=0501", "--keep-orders"], "no longer holds"),
        (["replace", "french", "--keep-orders"], "Step 1 of drill is written"),
    ],
)
def test_otherwise_the_move_comes_back_on_the_form(club, command, said):
    game = club(hold="30 minutes")
    game.write("french", MOVE)
    assert said in game.command(*command, "--reason", "x")
    assert (game.status["waiting"], small_game.view(game.root, "french")["carried"]) == (
        ["french"],
        ["Foot fire Guard"],
    )


@pytest.mark.parametrize("command", [["upgrade"], ["replace", "allied"]])
def test_moves_are_kept_in_a_game_without_mail_even_if_the_judge_dies_after_the_step(tmp_path, monkeypatch, command):
    game = small_game.start(tmp_path, "--rules-version", "1")
    pbem("submit", game, "-", input=small_game.block(game, "french", "Foot fire Guard"))
    with monkeypatch.context() as patch:
        patch.setattr("pbem.judge.orders.kept.restore", lambda game: None)
        pbem(command[0], game, *command[1:], "--keep-orders", "--reason", "x")
    pbem("adjudicate", game)
    assert small_game.snapshot(game, 2)["orders"]["french"]["lines"] == ["Foot fire Guard"]


def test_an_observer_gets_what_is_public_after_each_step_and_no_key(club):
    game = club(observers=["club@example.org"])
    game.write("french", "Foot fire Guard\ndispatch french: Keep it dark\nstanding Foot square never\nend")
    start, after = game.to("club@example.org")
    assert "Foot" in words(after) and attachment(after, "map.png")
    assert not re.search("dark|never|key|view.json", after.as_string() + start.as_string())


def notifier(script):
    return f'"{sys.executable}" -c "{script}"'


def test_the_notify_command_is_given_each_step_and_each_late_player_once(club):
    game = club(notify_command=notifier("import sys; open('told', 'a').write(sys.stdin.read())"))
    game.write("french", MOVE)
    for _ in range(3):
        game.run(after=1.1 * DAY)
    game.run(after=DAY)
    told = [json.loads(line) for line in (game.root / "told").read_text(encoding="utf-8").splitlines()]
    assert [(each["event"], each["step"], each.get("late")) for each in told] == [
        ("step", 1, None),
        ("late", 1, "allied"),
        ("step", 2, None),
    ]
    assert (told[0]["game"], told[0]["awaited"], told[0]["over"]) == ("drill", ["allied"], False)


@pytest.mark.parametrize(
    ("script", "why"),
    [("import sys; sys.exit('No chat')", "status 1. No chat"), ("import time; time.sleep(3)", "was stopped")],
)
def test_a_failing_notify_command_is_reported_and_loses_no_step(club, monkeypatch, script, why):
    monkeypatch.setattr(limits, "NOTIFY_SECONDS", 0.2 if "sleep" in script else 60)
    game = club(notify_command=notifier(script))
    assert why in game.write("french", MOVE)
    assert (game.status["step"], why in game.command("status"), len(game.to("allied"))) == (1, True, 2)
