"""`pbem mail` with real servers and a Maildir: a whole game, logins, many games, and crashes."""

import mailbox
import multiprocessing
import os
import re
from email.message import EmailMessage
from itertools import count

import pytest
from imapclient import IMAPClient
from imapclient.exceptions import LoginError

from pbem.desk.office import Office
from pbem.engine.drafts import draft
from pbem.judge.steps import read_view
from pbem.mail.transport.imap import ImapFolder
from pbem.reports.maps import map_png

from support import small_game
from support.commands import pbem
from support.mail_servers import HOST, PASSWORD, PATIENCE, certify, dovecot_server, failing_line, free_port, smtp_server
from support.mishaps import KILLED, full_at, killed_at
from support.post import (
    DAY,
    HOUR,
    JUDGE,
    MINUTE,
    PLAYERS,
    begin,
    collect,
    configure,
    reply,
    standing,
    step,
    text,
    to,
    words,
)
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays
from support.turns import contents, flat, status

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="this test forks the judge")
MOVE = "1/92 move 0511\nend"
STRIDE = int(os.environ.get("PBEM_CRASH_STRIDE", "7"))
"""A pass is broken off at one in so many of its calls to the disk. Set it to 1 to try them all."""


@pytest.fixture(autouse=True)
def password(monkeypatch):
    monkeypatch.setenv("PBEM_MAIL_PASSWORD", PASSWORD)


@pytest.fixture
def dovecot():
    with dovecot_server() as server:
        yield server


@pytest.fixture
def smtp(tmp_path):
    with smtp_server(certify(tmp_path)) as server:
        server.settings = {"smtp": server.address, "ca_file": str(tmp_path / "cert.pem")}
        yield server


@pytest.fixture
def maildir(tmp_path):
    return mailbox.Maildir(tmp_path / "Maildir")


def private_letter(subject="Lunch on Friday?", sender="friend@example.org", body="Shall we?"):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, JUDGE, subject
    message.set_content(body)
    return message


def orders_for(report):
    """A player who has nothing but what he was sent."""
    view = next(part.get_content() for part in report.iter_attachments() if part.get_filename() == "view.json")
    return draft(*read_view(view, "view.json"))


def killed_in(game, owner, method):
    """Make a pass in a child that dies, with no chance to tidy, as it enters a method."""

    def judge():
        setattr(owner, method, lambda *arguments: os._exit(KILLED))
        pbem("mail", game)

    child = multiprocessing.get_context("fork").Process(target=judge, daemon=True)
    child.start()
    child.join(PATIENCE)
    assert child.exitcode == KILLED


@needs_fork
def test_gemioncourt_is_played_to_the_end_by_replies_alone(tmp_path, dovecot, time, monkeypatch):
    monkeypatch.setattr("pbem.desk.outgoing.reports.map_png", map_png)
    game = tmp_path / "farm"
    pbem("new", game, "--scenario", "gemioncourt", "--seed", "by mail")
    with smtp_server(dovecot.context) as smtp:

        def connect(port=dovecot.port):
            deadline = {"length": "3 days", "reminder": "1 day", "grace": "6 hours", "zone": "Europe/Brussels"}
            configure(game, deadline=deadline, imap=f"{HOST}:{port}", smtp=smtp.address, ca_file=dovecot.ca_file)

        def after(length, status=0):
            """What a pass sends."""
            time.passes(length)
            before = len(smtp.taken)
            pbem("mail", game, status=status)
            return smtp.taken[before:]

        def awaited():
            return [message for message in smtp.taken if message["Subject"].endswith("your move")][-1]

        def move(*extra):
            return reply(awaited(), "\n".join([*orders_for(awaited()), *extra, "end"]))

        def used(number, who):
            return small_game.view(game, who, number)["orders"].get(who, [])

        connect()
        dovecot.deliver(private_letter())
        assert "can be sent" in pbem("mail", game, "--test")
        assert all("Welcome" in text(message) for message in after(0))

        # A correction within the hold, and an out-of-office reply that quotes a resignation.
        idle = to("allied", smtp.taken)[0]
        dovecot.deliver(
            reply(awaited(), "1/92 move 0712\nend"), reply(idle, "resign farm\nend", Auto_Submitted="auto-replied")
        )
        (receipt,) = after(MINUTE)
        assert after(20 * MINUTE) == []
        dovecot.deliver(reply(receipt, "1/92 move 0712 0711\nend"))
        assert (len(after(0)), len(after(29 * MINUTE)), len(after(2 * MINUTE))) == (1, 0, 2)
        assert used(1, "french") == ["1/92 move 0712 0711"]

        # A forged sender, and then a missed deadline.
        forged = "orders farm allied step 2 key 0000-0000\nresign farm\ngo\nend"
        dovecot.deliver(private_letter("Re: farm", PLAYERS["allied"], forged))
        (refusal,) = after(HOUR)
        assert (refusal["To"], "The key is wrong" in words(refusal)) == (PLAYERS["allied"], True)
        (reminder,) = after(5 * DAY)
        assert (reminder["To"], step(game)) == (PLAYERS["allied"], 1)
        assert after(5 * HOUR) == []
        assert "You missed the deadline" in words(to("allied", after(2 * HOUR))[0])
        assert used(2, "allied") == []

        # The IMAP server drops in the midst of orders that came in time, when the step is overdue.
        after(3 * DAY)
        long = move("go")
        long.add_attachment(b"x" * 100_000, "image", "jpeg", filename="battlefield.jpg")
        dovecot.deliver(long)
        with failing_line(dovecot.port, after=50_000) as port:
            connect(port)
            assert (after(DAY, status=1), step(game)) == ([], 2)
        connect()

        # The SMTP server drops after one message of three.
        smtp.hangs_up_after = len(smtp.taken) + 1
        assert (len(after(0, status=1)), status(game)["unsent"]) == (1, 2)
        smtp.hangs_up_after = None
        assert len(after(HOUR)) == 2
        assert used(3, "french")

        # The judge is killed between storing and marking, then before a receipt, and then before a step's reports.
        message = move("dispatch all: Once only.")
        dovecot.deliver(message, message)
        killed_in(game, ImapFolder, "mark_read")
        killed_in(game, Office, "post")
        assert len(after(0)) == 1
        time.passes(HOUR)
        killed_in(game, Office, "post")
        assert step(game) == 4
        assert [text(each).count("Once only.") for each in after(0)] == [1, 1]

        while not status(game)["over"]:
            before = step(game)
            dovecot.deliver(move("go"))
            assert (len(after(HOUR)), step(game)) == (3, before + 1)

    for who in PLAYERS:
        reports = [each for each in to(who, smtp.taken) if "view.json" in {part.get_filename() for part in each.walk()}]
        assert [int(re.search(r"after step (\d+)", text(each))[1]) for each in reports] == list(range(step(game) + 1))
        assert "replay.html" in {part.get_filename() for part in reports[-1].walk()}
    assert step(game) >= 8
    assert len({message["Message-ID"] for message in smtp.taken}) == len(smtp.taken)
    assert not any(message["X-Unsent"] for message in smtp.taken)
    assert dovecot.subjects("UNSEEN") == ["Lunch on Friday?", f"Re: {idle['Subject']}"]
    assert dovecot.subjects("DELETED") == []
    assert not any(PASSWORD.encode() in data for data in contents(game).values())
    pbem("verify", game, "--strict")


def test_test_tries_each_kind_of_login_and_explains_a_failure(game, dovecot, monkeypatch):
    def tried(status, **changes):
        usual = {"imap": f"{HOST}:{dovecot.port}", "smtp": smtp.address, "ca_file": dovecot.ca_file}
        configure(game, **usual | changes)
        return flat(pbem("mail", game, "--test", status=status))

    with smtp_server(dovecot.context, starttls=False) as smtp:
        assert "can be fetched" in tried(0, imap=f"starttls://{HOST}:{dovecot.starttls_port}")
        assert tried(1, ca_file="").count("certificate is not trusted") == 2
        assert "write starttls://" in tried(1, imap=f"{HOST}:{dovecot.starttls_port}")
        assert "Nothing listens there" in tried(1, smtp=f"{HOST}:{free_port()}")
        assert 'no folder "Games"' in tried(1, folder="Games")
        with dovecot.inbox() as imap:
            imap.create('"Arm&AOk-es &- jeux"')
        for folder in ("Armées & jeux", "Arme\u0301es & jeux", "Arm&AOk-es &- jeux"):
            assert "can be fetched" in tried(0, folder=folder)
        assert "NO_SUCH_VARIABLE is not set" in tried(1, password_env="NO_SUCH_VARIABLE")
        assert "failed with status 3" in tried(1, password_command="exit 3")
        monkeypatch.setenv("PBEM_MAIL_PASSWORD", "mistyped")
        tried(0, oauth=True, password_command=f"echo {PASSWORD}")
        said = tried(1)
        assert (said.count("refused the login"), "app password" in said, "mistyped" in said) == (2, True, False)
    assert (smtp.taken, contents(game / "outbox")) == ([], {})


def test_mail_that_cannot_be_sent_stays_queued_and_starts_no_clock(game, smtp, time):
    configure(game, deadline={"length": "1 day"}, **smtp.settings)
    smtp.refuses = {PLAYERS["french"]: "450 Try later"}
    for _ in range(3):
        assert "450 Try later" in pbem("mail", game, status=1)
        time.passes(9 * DAY)
    smtp.refuses = {}
    pbem("mail", game), pbem("mail", game)
    assert ([message["To"] for message in smtp.taken], step(game)) == ([PLAYERS["allied"], PLAYERS["french"]], 0)


def test_a_long_token_is_not_sent_on_the_auth_line(game, smtp, monkeypatch):
    """The server takes no command line over 512 octets."""
    monkeypatch.setattr("support.mail_servers.PASSWORD", "token" * 120)
    monkeypatch.setenv("PBEM_MAIL_PASSWORD", "token" * 120)
    configure(game, oauth=True, **smtp.settings)
    assert "can be sent" in pbem("mail", game, "--test")


def test_a_server_that_offers_plain_and_refuses_it_is_tried_with_login(game, dovecot, monkeypatch):
    def refuse(*_):
        raise LoginError("AUTHENTICATIONFAILED")

    monkeypatch.setattr(IMAPClient, "plain_login", refuse)
    configure(game, imap=f"{HOST}:{dovecot.port}", ca_file=dovecot.ca_file)
    assert "can be fetched" in pbem("mail", game, "--test")


def test_the_systems_authorities_are_trusted_without_a_ca_file(game, smtp, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", smtp.settings["ca_file"])  # which is how Linux is told of one
    configure(game, smtp=smtp.address)
    assert "can be sent" in pbem("mail", game, "--test")


def test_the_hold_runs_from_when_the_receipt_is_sent(game, smtp, time):
    configure(game, **smtp.settings)
    pbem("mail", game)
    pbem("submit", game, "-", input=bytes(reply(to("french", smtp.taken)[0], MOVE)))
    for wait, made in ((DAY, 0), (29 * MINUTE, 0), (2 * MINUTE, 1)):
        time.passes(wait)
        pbem("mail", game)
        assert step(game) == made


def test_one_mailbox_serves_many_games_and_a_broken_one_misses_nothing(tmp_path, field, maildir):
    (tmp_path / "account.toml").write_text('maildir = "Maildir"\nhold = "0"\n', encoding="utf-8")
    games = [tmp_path / name for name in ("one", "two", "three")]
    for game in games:
        pbem("new", game, "--scenario", field)
        maildir.add(reply(begin(game, account="../account.toml")["french"], MOVE))
    maildir.add(private_letter())
    state = games[0] / "steps/0000/state.json"
    sound = state.read_bytes()
    state.write_bytes(b"{}")
    assert "does not match its signature" in pbem("mail", tmp_path / "none", *games[:2], status=1)
    assert [step(game) for game in games] == [0, 1, 0]
    state.write_bytes(sound)
    pbem("mail", *games)
    assert [step(game) for game in games] == [1, 1, 1]
    assert [len(collect(game)) for game in games] == [3, 3, 3]
    assert sorted(message.get_flags() for message in maildir) == ["", "S", "S", "S"]
    assert pbem("mail", *games) == ""


def test_a_players_mail_that_names_no_game_is_answered_but_left_unread(game, maildir, tmp_path, time):
    begin(game, maildir=str(tmp_path / "Maildir"))
    maildir.add(private_letter("Hello", PLAYERS["allied"]))
    pbem("mail", game), pbem("mail", game)
    (answer,) = collect(game)
    assert "No orders were found" in words(answer)
    assert [message.get_flags() for message in maildir] == [""]
    maildir.add(private_letter("Long ago", PLAYERS["allied"]))
    time.passes(3 * DAY)
    pbem("mail", game)
    assert collect(game) == []


def test_watch_repeats_the_pass(game, maildir, tmp_path, monkeypatch):
    report = begin(game, maildir=str(tmp_path / "Maildir"))["french"]

    def sleep(seconds):
        if len(maildir):
            raise KeyboardInterrupt
        maildir.add(reply(report, f"go\n{MOVE}"))

    monkeypatch.setattr("pbem.cli.mail.time.sleep", sleep)
    assert "Step 1 is written" in pbem("mail", game, "--watch")


@needs_fork
@pytest.mark.parametrize("mishap", [killed_at, full_at])
def test_a_pass_that_is_broken_off_anywhere_acts_on_each_message_once(tmp_path, mishap, monkeypatch):
    monkeypatch.setattr("pbem.desk.outgoing.wording.draft", lambda rules, view: [])
    template = small_game.start(tmp_path / "template")
    box = mailbox.Maildir(template / "Maildir")
    report = begin(template, maildir="Maildir")["french"]
    typed = re.sub(r"(?m)^end$", "Spare move 0109\ndispatch allied: Once.\ngo\nend", text(report))
    box.add(reply(report, typed, quote=False))

    def outcome(game):
        pbem("mail", game)
        return small_game.contents(game / "steps"), [(each["Message-ID"], text(each)) for each in collect(game)]

    undisturbed = outcome(small_game.copy(template, tmp_path / "undisturbed"))
    assert (len(undisturbed[1]), standing(template)) == (3, [])
    for point in count(step=STRIDE):
        game = small_game.copy(template, tmp_path / str(point))
        if mishap(point, ["mail", game]) is None:
            break
        assert outcome(game) == undisturbed, point
    assert point > 30
