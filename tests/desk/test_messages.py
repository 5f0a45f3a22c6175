"""What the judge writes, whom it answers, and what a player may ask."""

import re
import tomllib
from urllib.parse import parse_qs, urlsplit

import pytest

from pbem.engine.drafts import draft
from pbem.judge.settings.reader import read_settings
from pbem.reports.figures import Figure, receipt_figures, report_figures
from pbem.reports.maps import map_png

from support.commands import pbem
from support.post import (
    DAY,
    HOUR,
    JUDGE,
    PLAYERS,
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
from support.turns import contents, flat, key, move, send, status

MOVE = "1/92 move 0511\nend"
SEATS = [f"--player={name}={address}" for name, address in PLAYERS.items()]


@pytest.fixture
def report(game):
    return begin(game)["french"]


def files(message):
    return {part.get_filename(): part.get_content() for part in message.walk() if part.get_filename()}


def test_the_first_report_is_ready_to_send(tmp_path, field, monkeypatch):
    monkeypatch.setattr("pbem.desk.outgoing.reports.map_png", map_png)
    monkeypatch.setattr("pbem.desk.outgoing.reports.report_figures", report_figures)
    game = tmp_path / "qb1"
    pbem("new", game, "--scenario", field, "--address", JUDGE, *SEATS)
    first, second = collect(game)
    (message,), (other,) = to("french", [first, second]), to("allied", [first, second])
    header = f"qb1 french step 1 key {key(game, 'french')}"
    assert header in message["Subject"].replace("]", "")
    assert (message["From"], message["X-Unsent"], message["Auto-Submitted"]) == (JUDGE, "1", "auto-generated")
    assert "How to write orders" in text(message)
    assert (game / "steps/0000/french/report.txt").read_text("utf-8") in text(message)
    for name in ("view.json", "view.json.sig"):
        assert files(message)[name] == (game / "steps/0000/french" / name).read_bytes()
    assert files(message)["allowed_signers"] == (game / "allowed_signers").read_bytes()
    page = message.get_body(("html",)).get_content()
    picture = next(part for part in message.walk() if part.get_content_type() == "image/png")
    assert f'src="cid:{picture["Content-ID"][1:-1]}"' in page
    assert picture.get_content().startswith(b"\x89PNG")
    assert "map.png" in [part.get_filename() for part in message.iter_attachments()]
    for link in (
        re.search(r'href="(mailto:[^"]+)', page)[1].replace("&amp;", "&"),
        re.search(r"mailto:\S+", text(message))[0],
    ):
        assert urlsplit(link).path == JUDGE
        assert parse_qs(urlsplit(link).query)["body"][0].startswith(f"orders {header}\r\n")
    assert key(game, "french") not in str(other["Subject"]) + text(other) + other.get_body(("html",)).get_content()


@pytest.mark.parametrize(
    "command",
    [
        ["adjudicate", "--force"],
        ["autoplay", "--steps", "1"],
        ["amend", "dice", "--reason", "r"],
        ["rewind", "--to", "0", "--reason", "r"],
        ["replace", "allied", "--reason", "r"],
        ["end", "--reason", "r"],
    ],
    ids=lambda command: command[0],
)
def test_every_step_gives_each_commander_one_report_in_his_thread(game, report, command):
    pbem(command[0], game, *command[1:])
    messages = collect(game)
    assert sorted(message["To"] for message in messages) == sorted(PLAYERS.values())
    (his,) = to("french", messages)
    assert his["In-Reply-To"] == report["Message-ID"]
    assert "after step 1" in text(his)
    assert "Welcome" not in text(his)
    assert ("replay.html" in files(his)) == (command[0] == "end")


def test_stepping_in_prints_what_changed_but_no_secret(game):
    said = flat(pbem("amend", game, "unit", "2/92", "at=0711", "morale=55", "--reason", "Misread."))
    assert "was 0712, is now 0711" in said
    assert "morale" not in said
    assert "back to step 0" in pbem("rewind", game, "--to", 0, "--reason", "r")
    assert "drawn" in pbem("end", game, "--reason", "r")


def test_a_game_without_addresses_has_no_mail(game):
    move(game, "pass")
    assert not (game / "private" / "mail").exists()
    assert contents(game / "outbox") == {}


def test_a_queued_report_follows_the_settings(game):
    configure(game, address="")
    pbem("mail", game)
    configure(game, deadline={"length": "3 days"})
    pbem("mail", game)
    (message,) = to("french", collect(game))
    assert message["From"] == JUDGE
    assert "You have 3 days" in words(message)
    assert "Welcome" in text(message)


def test_a_receipt_answers_the_message_but_goes_to_the_registered_address(game, report):
    message = reply(report, MOVE, From="work@example.org", Reply_To="other@example.org", Cc="third@example.org")
    hand_in(game, message)
    (receipt,) = collect(game)
    assert (receipt["To"], receipt["Cc"], receipt["Auto-Submitted"]) == (PLAYERS["french"], None, "auto-replied")
    assert receipt["In-Reply-To"] == message["Message-ID"]
    assert receipt["References"].split() == [report["Message-ID"], message["Message-ID"]]
    assert "line 1: 1/92 move 0511" in text(receipt)


@pytest.mark.parametrize("tail", ["", " key AAAA-AAAA"])
@pytest.mark.parametrize("sender", ["french", "allied", "stranger"])
def test_orders_count_only_with_the_key(game, report, sender, tail):
    header = f"qb1 french step 1{tail}"
    hand_in(
        game, reply(report, f"orders {header}\n{MOVE}", False, From=f"{sender}@example.org", Subject=header), status=1
    )
    assert standing(game) == []
    answers = collect(game)
    assert [each["To"] for each in answers] == ([PLAYERS[sender]] if sender in PLAYERS else [])
    assert sender == "french" or all(key(game, "french") not in str(each) for each in answers)


def test_an_old_message_cannot_be_played_again(game, report):
    move(game, "pass")
    move(game, "pass", who="allied")
    collect(game)
    hand_in(game, reply(report, MOVE), status=1)
    (answer,) = collect(game)
    assert "for step 1, but the next is 3" in words(answer)
    assert f"orders qb1 french step 3 key {key(game, 'french')}" in text(answer)
    assert standing(game) == []


@pytest.mark.parametrize(
    "headers",
    [
        {"Auto_Submitted": "auto-replied"},
        {"Return_Path": "<>"},
        {"Precedence": "auto_reply"},
        {"X_Autoreply": "yes"},
        {"From": "MAILER-DAEMON@example.org"},
    ],
    ids=lambda headers: next(iter(headers)),
)
def test_a_machine_is_neither_obeyed_nor_answered(game, report, headers):
    hand_in(game, reply(report, MOVE, **headers), status=1)
    assert (standing(game), collect(game)) == ([], [])


def test_a_bounce_is_shown_to_the_umpire(game):
    report = begin(game, umpire="umpire@example.org")["allied"]
    bounce = reply(report, "No such user.", False, From="postmaster@example.org", Subject="Undeliverable")
    bounce.add_attachment(report)
    assert "Mail to allied at allied@example.org has bounced" in hand_in(game, bounce, status=1)
    assert "allied@example.org has bounced" in pbem("status", game)
    assert [message["To"] for message in collect(game)] == ["umpire@example.org"]


def test_mail_without_orders_is_answered_but_not_for_ever(game, report, time):
    for _ in range(12):
        hand_in(game, reply(report, "I am away."), status=1)
    answers = to("french", collect(game))
    assert len(answers) == 10
    assert "No orders were found" in words(answers[0])
    hand_in(game, reply(report, MOVE))
    time.passes(DAY)
    hand_in(game, reply(report, "I am back."), status=1)
    assert len(to("french", collect(game))) == 2


def test_a_players_text_reaches_no_header(game, report):
    evil = "=?utf-8?q?x=0D=0ABcc=3A_spy=40example=2Eorg?="
    head = (
        f"From: {evil} <{PLAYERS['french']}>\nSubject: {report['Subject']} {evil}\nMessage-ID: <{evil}@example.org>\n"
    )
    body = "pass\ndispatch allied: Bcc: spy@example.org\nmap around x%0ABcc:spy\nend\n"
    hand_in(game, f"{head}References: <a@b>\n Bcc: spy@example.org\n\n{body}".encode(), "adjudicate")
    messages = collect(game)
    assert len(messages) == 3
    assert not any("spy" in f"{part.items()}" for message in messages for part in message.walk())


def test_a_duplicate_changes_nothing(game, report):
    first = reply(report, MOVE)
    hand_in(game, first)
    hand_in(game, reply(report, "1/92 move 0611\nend"))
    collect(game)
    assert "already" in hand_in(game, b"Received: by another.example.org\n" + bytes(first))
    assert (standing(game), collect(game)) == (["1/92 move 0611"], [])


def test_the_version_written_later_counts_whichever_comes_first(game, report, time):
    hand_in(game, reply(report, "1/92 move 0611\nend", written=time.now() - HOUR))
    hand_in(game, reply(report, MOVE, written=time.now() - 2 * HOUR))
    assert standing(game) == ["1/92 move 0611"]
    assert "overtaken" in text(collect(game)[-1])


def test_an_addition_that_overtakes_its_orders_is_still_added_to_them(game, report, time):
    hand_in(game, reply(report, "add\n2/92 move 0711\nend", written=time.now() - HOUR))
    hand_in(game, reply(report, f"2/92 halt\n{MOVE}", written=time.now() - 2 * HOUR))
    assert standing(game) == ["1/92 move 0511", "2/92 move 0711"]


def test_a_date_in_the_future_counts_as_the_arrival(game, report, time):
    hand_in(game, reply(report, MOVE, written=time.now() + 300 * DAY))
    time.passes(HOUR)
    hand_in(game, reply(report, "1/92 move 0611\nend"))
    assert standing(game) == ["1/92 move 0611"]


@pytest.mark.parametrize("typed", [f"check\n{MOVE}", f"{MOVE}\nCheck.", "1/92 move 0511; check; end"])
def test_check_sends_the_receipt_and_submits_nothing(game, report, typed):
    hand_in(game, reply(report, typed))
    assert standing(game) == []
    assert "Nothing has been stored" in words(collect(game)[0])


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Status", "Step 1 is waiting for french."),
        ("help", "How to write orders"),
        ("moves 8Cuir", "8Cuir, at 1314"),
        ("moves 8Cur", "Did you mean 8Cuir?"),
        ("rules order-block", "order-block ("),
        ("rules [order-block]", "order-block ("),
        ("status\nrules order-block", "Rules order-block"),
        ("rules nothing", "has no rule or table"),
        ("report\nend", "report to french after step 0"),
    ],
)
def test_a_question_is_answered(game, report, question, answer):
    hand_in(game, reply(report, question))
    assert answer in " ".join(map(words, to("french", collect(game))))
    assert standing(game) == []


def test_status_does_not_pass_faulty_orders_for_sound(game, report):
    hand_in(game, reply(report, "1/92 fly\nend"), status=1)
    collect(game)
    hand_in(game, reply(report, "status"))
    assert "have errors: 1/92 fly" in words(collect(game)[0])


def test_a_map_comes_as_a_picture_and_an_enemys_moves_do_not_come(game, report):
    hand_in(game, reply(report, "map around 0512\nmoves 1/42"))
    (answer,) = collect(game)
    assert files(answer)["map-1.png"].startswith(b"\x89PNG")
    assert "1/42, at" not in text(answer)


def test_a_question_under_anothers_name_is_answered_from_the_askers_view(game, report):
    hand_in(game, reply(report, "report", False, From=PLAYERS["allied"], Subject="[qb1] french step 1"))
    answers = collect(game)
    assert answers == to("allied", answers)
    assert "report to allied" in text(answers[-1])


def test_replace_voids_every_old_key_and_sends_the_old_address_only_the_reason(game):
    pbem("replace", game, "allied", PLAYERS["allied"], "--reason", "A player is found.")
    assert "# The umpire's own settings" in (game / "game.toml").read_text("utf-8")
    (old,) = collect(game)
    hand_in(game, reply(old, "offer draw\nend"))
    pbem("replace", game, "allied", "new@example.org", "--reason", "He has left.")
    farewell, welcome = sorted(collect(game), key=lambda message: message["To"])
    assert (farewell["To"], welcome["To"]) == (PLAYERS["allied"], "new@example.org")
    assert "The umpire has replaced you, in step 2. His reason: | He has left." in words(farewell)
    assert key(game, "allied").encode() not in bytes(farewell)
    assert "Welcome" in text(welcome)
    assert "\noffer draw\nend" in text(welcome)
    hand_in(game, reply(old, "resign qb1\nend"), status=1)
    old_key = re.search(r"key (\S+):", old["Subject"])[1]
    assert "key is wrong" in send(game, "resign qb1", who="allied", tail=f"key {old_key}", exits=1)
    assert (standing(game, "allied"), collect(game)) == ([], [])
    hand_in(game, reply(welcome, "standing all square never\nend"))
    pbem("verify", game)


@pytest.mark.parametrize("words", [["nobody", "a@example.org"], ["allied", "no address"]])
def test_a_faulty_replacement_changes_nothing(game, words):
    pbem("replace", game, *words, "--reason", "r", status=1)
    assert step(game) == 0
    assert tomllib.loads((game / "game.toml").read_text("utf-8"))["players"] == {"french": "", "allied": ""}


def test_solitaire_by_mail(game):
    reports = begin(game, players={"french": PLAYERS["french"], "allied": "computer"})
    hand_in(game, reply(reports["french"], f"go\n{MOVE}"))
    pbem("mail", game)
    assert (step(game), status(game)["waiting"]) == (2, ["french"])
    assert [message["Subject"].split(": ")[1] for message in collect(game)] == ["receipt", "report", "your move"]


def test_a_receipt_has_pictures_of_the_move_after_its_errors(game, report, monkeypatch):
    monkeypatch.setattr("pbem.desk.outgoing.receipts.receipt_figures", receipt_figures)
    hand_in(game, reply(report, f"8Cuir fire 1107\n{MOVE}"), status=1)
    (receipt,) = collect(game)
    page = receipt.get_body(("html",)).get_content()
    assert page.index("1 error") < page.index('src="cid:move-1.png') < page.index("as read")
    assert files(receipt)["move-1.png"][:4] == files(receipt)["move.png"][:4] == b"\x89PNG"


def test_a_player_who_is_first_written_to_in_mid_game_is_briefed(game):
    move(game, "1/92 move 0511")
    assert "Terrain costs" in text(begin(game)["allied"])


@pytest.mark.parametrize(("kilobytes", "kept"), [(100, 3), (200, 2), (300, 1), (600, 3)])
def test_the_last_close_ups_are_left_out_if_that_keeps_a_report_under_700_kb(game, monkeypatch, kilobytes, kept):
    """Mail adds a third to each, and the rest of this message has between 30 and 150 kB."""
    figures = [Figure(f"close-up-{n}.png", "A caption", bytes(1000 * kilobytes), 446) for n in (1, 2, 3)]
    monkeypatch.setattr("pbem.desk.outgoing.reports.report_figures", lambda rules, view: figures)
    message = begin(game)["allied"]
    assert [name for name in files(message) if name.startswith("close-up")] == [each.name for each in figures[:kept]]
    assert message.get_body(("html",)).get_content().count("<img") == kept


@pytest.mark.parametrize(("setting", "style"), [("", "purposeful"), ('[computer]\nstyle = "General"\n', "general")])
@pytest.mark.usefixtures("hasty_general")
def test_the_computers_seat_is_played_in_the_style_of_the_settings(game, setting, style):
    move(game, MOVE)
    settings = f'[players]\nallied = "computer"\n{setting}'
    (game / "game.toml").write_text(settings, encoding="utf-8")
    styles = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pbem.judge.autoplay.draft", lambda *given: styles.append(given[-1]) or draft(*given))
        pbem("mail", game)
    assert (step(game), styles) == (2, [style])


def test_in_a_new_game_the_computer_is_a_general(game):
    assert read_settings(game).style == "general"
