"""Orders reach their game however they come, and nobody is overruled while his may lie unread."""

import json
import mailbox
import shutil
from email.message import EmailMessage

import pytest
from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientError

from pbem import limits
from pbem.engine import check
from pbem.engine.reader import Reader

from support.commands import pbem
from support.mail_servers import HOST, PASSWORD, dovecot_server
from support.post import DAY, HOUR, PLAYERS, begin, collect, configure, hand_in, reply, standing, step, text, to, words
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays
from support.turns import contents, flat

MOVE = "1/92 move 0511\nend"
DEADLINE = {"length": "2 days"}


@pytest.fixture
def maildir(tmp_path):
    return mailbox.Maildir(tmp_path / "Maildir")


@pytest.fixture
def box(maildir, tmp_path):
    return {"maildir": str(tmp_path / "Maildir")}


@pytest.fixture
def dovecot(monkeypatch):
    monkeypatch.setenv("PBEM_MAIL_PASSWORD", PASSWORD)
    with dovecot_server() as server:
        server.settings = {"imap": f"{HOST}:{server.port}", "ca_file": server.ca_file}
        yield server


def letter(sender, subject, body):
    message = EmailMessage()
    message["From"], message["Subject"] = sender, subject
    message.set_content(body)
    return message


def overdue(game, time):
    """Let the reminder go out, and its grace run."""
    time.passes(3 * DAY)
    pbem("mail", game), collect(game), pbem("mail", game)
    time.passes(DAY)


def stored_mail(game):
    return list((game / "private" / "mail").rglob("*.eml"))


def test_keyed_orders_in_junk_count_and_nothing_else_there_is_answered(game, dovecot):
    report = begin(game, **dovecot.settings)["french"]
    with dovecot.inbox() as imap:
        imap.create("Spam")
        for message in (letter(PLAYERS["allied"], "[qb1] allied step 1", "status"), reply(report, MOVE)):
            imap.append("Spam", None, None, bytes(message))
    pbem("mail", game)
    assert (standing(game), [each["To"] for each in collect(game)]) == (["1/92 move 0511"], [PLAYERS["french"]])


def test_a_maildirs_junk_is_read_too(game, maildir, box):
    report = begin(game, **box)["french"]
    maildir.add_folder("Junk").add(reply(report, MOVE))
    pbem("mail", game)
    assert standing(game) == ["1/92 move 0511"]


@pytest.mark.parametrize("refuses", [False, True])
def test_a_message_that_the_server_withholds_stops_no_other_and_is_asked_for_again(
    game, dovecot, time, monkeypatch, refuses
):
    reports = begin(game, deadline=DEADLINE, **dovecot.settings)
    overdue(game, time)
    dovecot.deliver(reply(reports["french"], f"go\n{MOVE}"), reply(reports["allied"], "standing all square never\nend"))
    fetch = IMAPClient.fetch

    def withholding(client, uids, data):
        if uids == [1] and refuses:
            raise IMAPClientError("fetch failed: Some messages could not be FETCHed")
        return {} if uids == [1] else fetch(client, uids, data)

    with monkeypatch.context() as patch:
        patch.setattr(IMAPClient, "fetch", withholding)
        for _ in range(3):
            assert "did not hand over message 1" in pbem("mail", game, status=1)
    assert (step(game), standing(game, "allied")) == (0, ["standing all square never"])
    assert "missed" not in pbem("mail", game)
    assert step(game) == 1


def test_orders_that_come_after_the_clock_is_set_back_are_read_and_count_as_later(game, maildir, box, time):
    report = begin(game, **box)["french"]
    time.passes(5 * HOUR)
    hand_in(game, reply(report, "1/92 halt\nend", Date=None))
    pbem("mail", game)
    time.passes(-6 * HOUR)
    maildir.add(reply(report, MOVE, Date=None))
    pbem("mail", game)
    assert standing(game) == ["1/92 move 0511"]


def test_a_maildir_bookmark_of_format_1_is_kept_to(game, maildir, box, tmp_path):
    report = begin(game, **box)["french"]
    old = tmp_path / "Maildir" / "new" / maildir.add(reply(report, "status"))
    bookmark = {"edition": box["maildir"], "position": old.stat().st_ctime_ns}
    (game / "private/mail/bookmark.json").write_text(json.dumps(bookmark), encoding="utf-8")
    pbem("mail", game)
    assert collect(game) == []


def test_one_message_serves_each_game_whose_key_it_has(tmp_path, field, maildir, box):
    games, forms = [tmp_path / name for name in ("north", "south")], []
    for game in games:
        pbem("new", game, "--scenario", field)
        report = begin(game, **box)["french"]
        forms.append(pbem("form", game, "--as", "french").splitlines()[0])
    maildir.add(reply(report, f"1/92 halt\nend\n\nAnd in the other game:\n{forms[0]}\n{MOVE}"))
    pbem("mail", *games)
    assert [standing(game) for game in games] == [["1/92 move 0511"], ["1/92 halt"]]
    assert all("These orders are accepted" in words(receipt) for game in games for receipt in collect(game))


@pytest.mark.parametrize("together", [False, True])
def test_a_finished_game_leaves_mail_to_a_live_one_of_its_name(tmp_path, field, maildir, box, together):
    old, live = tmp_path / "done" / "qb1", tmp_path / "live" / "qb1"
    for game in (old, live):
        pbem("new", game, "--scenario", field)
        report = begin(game, **box)["french"]
    pbem("end", old, "--reason", "r"), collect(old)
    maildir.add(reply(report, MOVE, In_Reply_To=None))
    for games in ([old, live],) if together else ([old], [live]):
        pbem("mail", *games)
    assert (collect(old), stored_mail(old), standing(live)) == ([], [], ["1/92 move 0511"])


def test_a_copy_gets_no_mail_and_sends_none_while_the_original_is_in_its_place(game, maildir, box, tmp_path):
    report = begin(game, hold="0", **box)["french"]
    backup = shutil.copytree(game, tmp_path / "backups" / "qb1")
    maildir.add(reply(report, MOVE))
    for folders in ([backup], [backup, game]):
        assert f"It is a copy of {game}" in pbem("mail", *folders, status=1)
    assert (step(game), step(backup), collect(backup)) == (1, 0, [])
    pbem("adjudicate", backup, "--force")
    pbem("mail", backup, status=1)


def test_a_game_that_is_moved_or_restored_plays_on(game, box, tmp_path):
    begin(game, **box)
    backup = shutil.copytree(game, tmp_path / "backup")
    moved = game.rename(tmp_path / "moved")
    pbem("mail", moved)
    assert f"It is a copy of {moved}" in pbem("mail", backup, moved, status=1)
    shutil.rmtree(moved)
    pbem("mail", backup)


def test_two_folders_of_one_game_that_have_both_moved_are_both_refused(game, box, tmp_path):
    begin(game, **box)
    twins = [shutil.copytree(game, tmp_path / "b"), game.rename(tmp_path / "a")]
    assert pbem("mail", *twins, status=1).count("It is a copy") == 2


@pytest.mark.parametrize("command", [["mail"], ["adjudicate", "--force"], ["status"]])
@pytest.mark.parametrize("emptied", [False, True])
def test_without_its_settings_a_game_keeps_its_outbox(game, command, emptied):
    configure(game)
    pbem("mail", game)
    queued = contents(game / "outbox")
    (game / "game.toml").write_bytes(b"") if emptied else (game / "game.toml").unlink()
    assert "game.toml" in pbem(command[0], game, *command[1:], status=1)
    assert (contents(game / "outbox"), step(game)) == (queued, 0)


def test_a_protest_is_in_no_replay_but_the_umpires_and_his_own(game, tmp_path):
    report = begin(game)["french"]
    hand_in(game, reply(report, "pass\nprotest He is slow.\ndispatch umpire: And rude.\nend"), "adjudicate")
    pbem("end", game, "--reason", "r")
    mailed = next(part for part in to("allied", collect(game))[-1].walk() if part.get_filename() == "replay.html")
    pbem("archive", game, "-o", tmp_path / "game.zip")
    pages = {"mailed": mailed.get_content().decode()}
    for source, reader in ((game, "allied"), (tmp_path / "game.zip", "allied"), (game, "french"), (game, "umpire")):
        pbem("replay", source, "--as", reader, "-o", tmp_path / "replay.html")
        pages[f"{reader} {source.name}"] = (tmp_path / "replay.html").read_text(encoding="utf-8")
    assert [name for name, page in pages.items() if "He is slow" in page or "And rude" in page] == [
        "french qb1",
        "umpire qb1",
    ]


# What mail may cost.


def test_no_order_is_read_in_a_message_without_a_key(game, maildir, box, monkeypatch):
    begin(game, **box)
    monkeypatch.setattr(Reader, "read", lambda *_: pytest.fail("a line was read"))
    for sender in ("stranger@example.net", PLAYERS["french"]):
        maildir.add(letter(sender, "[qb1] french step 1 key AAAA-AAAA", f"orders qb1 french step 1\nx1;x2\n{MOVE}"))
    assert "stranger@example.net is left alone" in pbem("mail", game)
    assert (len(stored_mail(game)), len(collect(game))) == (1, 1)


@pytest.mark.parametrize("has_key", [False, True])
def test_a_large_message_is_read_only_if_it_has_a_key_somewhere(game, maildir, box, has_key):
    begin(game, **box)
    first = pbem("form", game, "--as", "french").splitlines()[0] if has_key else "orders qb1 french step 1"
    message = letter(PLAYERS["french"], "My move", "")
    message.set_content(f"<b>{first.replace(' ', '&nbsp;')}</b><br>1/92 halt<br>end", subtype="html", cte="base64")
    message.add_attachment(bytes(limits.KEYLESS_BYTES), "image", "png")
    maildir.add(message)
    pbem("mail", game)
    assert ("These orders are accepted" if has_key else "has no key, and is over the limit") in words(collect(game)[0])


def test_without_the_key_only_one_costly_question_is_answered(game):
    report = begin(game)["french"]
    hand_in(game, reply(report, "moves 1/92\nmoves 2/92\nstatus", False, Subject="qb1"))
    said = words(collect(game)[0])
    assert ("1/92, at" in said, "2/92, at" in said, "waiting for french" in said) == (True, False, True)
    assert "not all its questions" in said


def test_a_flood_waits_for_later_passes_and_delays_nobody_else(game, maildir, box, monkeypatch):
    report = begin(game, hold="0", **box)["french"]
    monkeypatch.setattr(limits, "SECONDS_A_SENDER", 0)
    for number in range(3):
        maildir.add(letter("stranger@example.net", "qb1 french step 1", f"Hello {number}"))
    maildir.add(reply(report, MOVE))
    assert (pbem("mail", game).count("left alone"), step(game)) == (1, 1)
    assert [pbem("mail", game).count("left alone") for _ in range(3)] == [1, 1, 0]


def test_no_step_runs_before_a_players_own_flood_is_read(game, maildir, box, monkeypatch, time):
    report = begin(game, hold="0", **box)["french"]
    monkeypatch.setattr(limits, "SECONDS_A_SENDER", 0)
    for typed in ("1/92 halt\nend", MOVE):
        time.passes(5)
        maildir.add(reply(report, typed, written=time.now() - HOUR))
    pbem("mail", game)
    assert step(game) == 0
    pbem("mail", game)
    assert "1/92 move 0511" in flat(text(to("french", collect(game))[-2]))


def test_an_idle_pass_does_not_check_held_orders_again(game, monkeypatch):
    hand_in(game, reply(begin(game)["french"], f"offer draw\n{MOVE}"))
    collect(game)
    monkeypatch.setattr(check, "check", lambda *_: pytest.fail("the orders were checked"))
    assert (pbem("mail", game), step(game)) == ("", 0)
