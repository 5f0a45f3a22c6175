"""Deadlines, reminders, holds and protests, and the settings that govern them."""

import json
import re
import tomllib
from datetime import datetime

import pytest

from pbem import rules
from pbem.errors import PbemError
from pbem.judge.settings.reader import read_settings
from pbem.notation.durations import seconds

from support.commands import pbem
from support.paths import ROOT
from support.post import (
    DAY,
    HOUR,
    JUDGE,
    MINUTE,
    begin,
    collect,
    configure,
    hand_in,
    reply,
    standing,
    step,
    text,
    to,
    words,
)
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays
from support.turns import contents, flat, send, status, unit, view

DEADLINE = {"length": "3 days", "reminder": "1 day", "grace": "12 hours"}
MOVE = "1/92 move 0511\nend"


@pytest.fixture
def later(game, time):
    """Let time pass, make a pass, send what it wrote, and return the topics of that."""

    def passes(length):
        time.passes(length)
        pbem("mail", game)
        messages = collect(game)
        pbem("mail", game)
        return [message["Subject"].split(": ")[1] for message in messages]

    return passes


def deadline(game):
    return datetime.fromisoformat(status(game)["deadline"]).replace(second=0).isoformat()


def test_a_reminder_goes_once_and_then_the_step_runs_on_standing_orders(game, later, time):
    begin(game, deadline=DEADLINE)
    assert later(2 * DAY - MINUTE) == []
    assert later(2 * MINUTE) == ["reminder"]
    assert later(DAY - 2 * MINUTE) == []
    time.passes(2 * MINUTE)
    assert "french missed the deadline" in pbem("mail", game)
    assert step(game) == 1
    messages = collect(game)
    assert "You missed the deadline for step 1, so the step ran on standing orders" in words(to("french", messages)[0])
    assert "You missed" not in text(to("allied", messages)[0])


@pytest.mark.parametrize("lines", ["1/92 mvoe 0511", "1/92 mvoe 0511\n2/92 halt"])
def test_a_reminder_does_not_say_that_faulty_orders_have_not_come(game, time, lines):
    hand_in(game, reply(begin(game, deadline=DEADLINE)["french"], f"{lines}\nend"), status=1)
    collect(game)
    time.passes(2 * DAY + MINUTE)
    pbem("mail", game)
    assert "Your orders for step 1 have errors" in words(collect(game)[0])


@pytest.mark.parametrize("address", [[], ["--address", JUDGE]])
def test_the_umpire_is_told_if_the_links_have_no_recipient(tmp_path, field, address):
    said = pbem("new", tmp_path / "g", "--scenario", field, "--player", "french=french@example.org", *address)
    assert ("no recipient" in said) == (not address)


def test_the_clock_starts_when_the_report_is_sent(game, later, time):
    configure(game, deadline=DEADLINE)
    pbem("mail", game)
    time.passes(30 * DAY)
    assert "clock has not started" in pbem("status", game)
    assert sorted(later(0)) == ["report", "your move"]
    assert later(2 * DAY - MINUTE) == []


def test_after_a_long_sleep_the_reminder_must_go_out_and_its_grace_run(game, later, time):
    begin(game, deadline=DEADLINE)
    for _ in range(2):
        time.passes(30 * DAY)
        pbem("mail", game)
    assert later(0) == ["reminder"]
    assert later(12 * HOUR - MINUTE) == []
    assert step(game) == 0
    later(2 * MINUTE)
    assert step(game) == 1


def test_a_reminder_that_is_no_longer_needed_is_withdrawn(game, later, time):
    report = begin(game, deadline=DEADLINE)["french"]
    time.passes(2 * DAY + HOUR)
    pbem("mail", game)
    hand_in(game, reply(report, MOVE))
    assert later(0) == ["receipt"]


def test_the_computer_stands_in_but_leaves_his_standing_orders(game, later):
    report = begin(game, deadline=DEADLINE | {"missed": "computer"})["french"]
    hand_in(game, reply(report, "standing all square never\nend"))
    later(3 * DAY), later(DAY)
    french = view(game, "french")
    assert [each["value"] for each in french["standing"]] == ["never"]
    assert len(french["orders"]["french"]) > 1


def test_at_the_deadline_his_own_faulty_move_is_preferred_to_the_computers(game, later):
    report = begin(game, deadline=DEADLINE | {"missed": "computer"})["french"]
    hand_in(game, reply(report, f"2/92 fly\n{MOVE}"), status=1)
    later(3 * DAY), later(DAY)
    assert view(game, "french")["orders"]["french"] == ["1/92 move 0511"]


@pytest.mark.parametrize(
    ("holidays", "due"),
    [
        ([], "2037-03-30T13:00:00+02:00"),  # summer time begins on Sunday the 29th
        (["Saturday", "sundays"], "2037-04-01T12:00:00+02:00"),
        (["2037-03-27..2037-03-30", datetime(2037, 4, 1).date()], "2037-04-04T00:00:00+02:00"),
    ],
)
def test_the_clock_stops_for_holidays_in_the_games_zone(game, time, holidays, due):
    time.moment = datetime.fromisoformat("2037-03-27T12:00:00+01:00").timestamp()
    begin(game, deadline=DEADLINE | {"zone": "Europe/Paris", "holidays": holidays})
    assert deadline(game) == due


def test_extend_moves_the_deadline_and_tells_him(game, later):
    begin(game, deadline=DEADLINE)
    assert later(2 * DAY + HOUR) == ["reminder"]
    assert "The deadline for french is" in pbem("extend", game, "--by", "2d")
    assert later(0) == ["more time"]
    assert later(DAY) == []
    assert later(DAY) == ["reminder"]
    assert later(22 * HOUR) == []
    later(2 * HOUR)
    assert step(game) == 1


def test_extend_needs_a_deadline_and_a_length(game):
    assert "no deadline" in pbem("extend", game, "--by", "1 day", status=1)
    assert "not a length of time" in pbem("extend", game, "--by", "soon", status=2)


def test_mailed_orders_are_held_and_a_correction_renews_the_hold(game, later):
    report = begin(game)["french"]
    hand_in(game, reply(report, MOVE))
    later(29 * MINUTE)
    assert "held until" in pbem("status", game)
    hand_in(game, reply(report, "1/92 move 0611\nend"))
    later(29 * MINUTE)
    assert step(game) == 0
    later(2 * MINUTE)
    assert unit(game, "1/92")["at"] == "0611"


@pytest.mark.parametrize(
    ("mails", "runs"),
    [
        ([f"go\n{MOVE}"], True),
        ([f"{MOVE}\nGo!"], True),
        ([MOVE, "go"], True),
        ([f"wait\n{MOVE}", "go\nend"], True),
        ([MOVE, "1/92 fly\ngo\nend"], False),
        ([MOVE, "1/92 move 0611\ngo"], False),
    ],
)
def test_go_skips_the_hold_unless_something_is_amiss(game, later, mails, runs):
    report = begin(game)["french"]
    for number, typed in enumerate(mails):
        hand_in(game, reply(report, typed), status=int(number > 0 and not runs))
    later(0)
    assert step(game) == runs


def test_go_needs_the_key(game, later):
    report = begin(game)["french"]
    hand_in(game, reply(report, MOVE))
    hand_in(game, reply(report, "go", False, Subject="[qb1] french step 1"), status=1)
    later(0)
    assert step(game) == 0


def test_wait_holds_to_the_deadline_through_a_correction(game, later):
    report = begin(game, deadline=DEADLINE)["french"]
    hand_in(game, reply(report, f"wait\n{MOVE}"))
    hand_in(game, reply(report, "1/92 move 0611\nend"))
    assert later(3 * DAY - MINUTE) == ["receipt", "receipt"]
    later(2 * MINUTE)
    assert step(game) == 1


def test_a_resignation_after_a_faulty_move_is_held_and_then_ends_the_game(game, later):
    report = begin(game)["french"]
    for typed in ("1/92 fly\nend", "resign qb1\nend"):
        hand_in(game, reply(report, typed), status=1)
    later(29 * MINUTE)
    assert not status(game)["over"]
    later(2 * MINUTE)
    assert status(game)["winner"] == "allied"


def test_a_cancelled_resignation_holds_the_game_no_longer(game, later):
    reports = begin(game)
    hand_in(game, reply(reports["allied"], "resign qb1\nwait\nend"))
    hand_in(game, reply(reports["allied"], "cancel resign\nend"))
    hand_in(game, reply(reports["french"], f"go\n{MOVE}"))
    later(0)
    assert (step(game), status(game)["over"]) == (1, False)


def test_corrections_after_the_deadline_do_not_put_the_step_off(game, later, time):
    report = begin(game, deadline=DEADLINE)["french"]
    time.passes(3 * DAY - MINUTE)
    for _ in range(2):
        hand_in(game, reply(report, MOVE))
        later(20 * MINUTE)
    assert step(game) == 1


@pytest.mark.parametrize("act", [["extend", "--by", "0"], ["adjudicate"]])
def test_a_protest_holds_the_game_until_the_umpire_acts(game, later, time, act):
    reports = begin(game, deadline=DEADLINE)
    hand_in(game, reply(reports["allied"], "protest The wood is misdrawn.\nend"))
    hand_in(game, reply(reports["french"], f"go\n{MOVE}"))
    said = pbem("mail", game)
    assert "allied protests" in said
    assert "misdrawn" not in said
    assert "misdrawn" in text(to(JUDGE, collect(game))[0])
    assert later(7 * DAY - HOUR) == ["a protest still waits"]
    assert status(game)["protests"] == ["allied"]
    pbem(act[0], game, *act[1:])
    later(0)
    assert step(game) == 1


@pytest.fixture
def timed(tmp_path, field, monkeypatch):
    """Any rule set will do, once it limits a move as gr-timed does."""
    monkeypatch.setattr(type(rules.load("la-bataille")), "minutes_for_a_move", lambda self, options: 5)
    pbem("new", tmp_path / "timed", "--scenario", field)
    return tmp_path / "timed"


def test_gr_timed_refuses_late_orders_and_dispatches_and_runs_the_step_without_them(timed, time):
    assert tomllib.loads((timed / "game.toml").read_text("utf-8"))["deadline"] == {
        "length": "5 minutes",
        "strict": True,
    }
    time.passes(4 * MINUTE)
    send(timed, "dispatch french: In time.", who="allied")
    assert "still waiting" in pbem("adjudicate", timed, status=1)
    time.passes(2 * MINUTE)
    assert "time limit" in send(timed, "dispatch french: Too late.", who="allied", exits=1)
    assert "time limit" in send(timed, "1/92 move 0511", command="adjudicate")
    assert (step(timed), unit(timed, "1/92")["at"]) == (1, "0512")
    assert [event["text"] for event in view(timed)["events"] if event["kind"] == "dispatch"] == ["In time."]
    send(timed, "pass", who="allied")


@pytest.mark.parametrize(("options", "length"), [([], "5 minutes"), (["command-control"], "10 minutes")])
def test_gr_timed_is_written_into_the_settings(tmp_path, options, length):
    pbem("new", tmp_path / "g", "--scenario", "great-redoubt", *(f"--option={name}" for name in ("timed", *options)))
    settings = tomllib.loads((tmp_path / "g" / "game.toml").read_text("utf-8"))
    assert settings["deadline"] == {"length": length, "strict": True}


def test_gr_timed_has_no_hold_reminder_or_grace(game, later):
    report = begin(game, deadline={"length": "10 minutes", "strict": True})["french"]
    hand_in(game, reply(report, f"wait\n{MOVE}"))
    later(0)
    assert later(9 * MINUTE) == []
    assert step(game) == 1
    later(2 * MINUTE)
    assert step(game) == 2


def test_the_settings_in_the_manual_are_sound(game):
    shown = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/umpire/mail.md").read_text("utf-8"), re.S)
    (game / "game.toml").write_text("\n".join(shown), encoding="utf-8")
    settings = read_settings(game)
    assert (settings.deadline.reminder, settings.deadline.grace, settings.hold) == (DAY, 12 * HOUR, 30 * MINUTE)
    assert settings.account.user == JUDGE


def test_status_takes_many_games_and_goes_on_past_a_broken_one(game, timed, tmp_path):
    assert [each["game"] for each in json.loads(pbem("status", game, timed, "--json"))] == ["qb1", "timed"]
    said = pbem("status", tmp_path / "none", game, timed, status=1)
    assert all(each in said for each in ("does not exist", "qb1: ", "timed: ", "The deadline for french"))


@pytest.mark.parametrize(
    ("written", "length"),
    [("3 days", 3 * DAY), ("36h", 36 * HOUR), ("1 Day, 2 hrs", 26 * HOUR), ("1.5d", 36 * HOUR), ("1h30m", 90 * MINUTE)],
)
def test_lengths_of_time(written, length):
    assert seconds(written) == length


@pytest.mark.parametrize("written", ["", "3", "-1 day", "1 month", "1,5 days", "3 days or so", "99999 weeks"])
def test_what_is_no_length_of_time(written):
    with pytest.raises(PbemError):
        seconds(written)


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ("[deadline", "not valid TOML"),
        ("[deadlines]", "deadlines: unknown key. Did you mean deadline?"),
        ("deadline.length = 3", "deadline.length: should be text in quotes"),
        ('deadline.grace = "soon"', 'deadline.grace: "soon" is not a length'),
        ('deadline.zone = "Paris"', 'deadline.zone: "Paris" is not a known time zone'),
        ('deadline.holidays = ["25/12/2027"]', 'deadline.holidays: "25/12/2027" should be like'),
        ('deadline.missed = "lose"', "deadline.missed: should be standing or computer"),
        ('players.russian = "a@example.org"', "players.russian is no commander"),
        ('players.french = "a@example.org\\nBcc: b@example.org"', "is not a mail address"),
        ("players = 1", "players: should be a table"),
        ('mail.password = "secret"', "never kept in a game"),
        ('mail.smtp = "plain://smtp.example.org"', "for localhost only"),
        ('mail.imap = "imap.example.org"', "mail.address: is missing"),
        ('mail.account = "none.toml"', "none.toml cannot be read"),
    ],
)
def test_faulty_settings_are_named_and_lose_nothing(game, settings, complaint):
    send(game, "pass")
    (game / "game.toml").write_text(settings, encoding="utf-8")
    before = contents(game)
    for command in ("mail", "adjudicate", "status"):
        assert complaint in flat(pbem(command, game, status=1))
    assert contents(game) == before
    assert standing(game) == ["pass"]
