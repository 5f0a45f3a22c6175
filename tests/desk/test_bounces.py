"""A bounce reaches the umpire and stops the player's clock. Nothing else counts as one."""

import mailbox
import os
from pathlib import Path

import pytest

from pbem.mail.read.letter import read_letter

from support.commands import pbem
from support.mail_servers import PASSWORD, certify, smtp_server
from support.post import DAY, JUDGE, PLAYERS, begin, collect, configure, step, to, words
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays

UMPIRE = "umpire@example.org"
REPORT = """From: {sender}
Subject: Status
Content-Type: multipart/report; report-type=delivery-status; boundary=b

--b

About your message.
--b
Content-Type: message/delivery-status

Reporting-MTA: dns; mx.example.org

Final-Recipient: rfc822; {to}
Action: {action}
Diagnostic-Code: smtp; 552 Mailbox full

--b
Content-Type: text/rfc822-headers

From: {judge}
Message-ID: {id}
--b--
"""
PLAIN = "From: {sender}\n{header}Subject: {subject}\n\n{text}\n\nFrom: {judge}\nMessage-ID: {id}\n"


def status_report(action="failed", to=PLAYERS["french"], sender="mx@example.org", id="<lost@example.org>"):
    return REPORT.format(sender=sender, to=to, action=action, id=id, judge=JUDGE)


def notice(sender, text, header="", subject="Your message", id="<lost@example.org>"):
    return PLAIN.format(sender=sender, header=header, subject=subject, text=text, id=id, judge=JUDGE)


BOUNCES = {
    "a status report": lambda id: status_report(id=id),
    "one that names only the address": lambda id: status_report(),
    "one from a forwarding address": lambda id: status_report(to="elsewhere@example.net", id=id),
    "a daemon without an address": lambda id: notice("Mailer-Daemon <>", "No such user here.", id=id),
    "anyone with a null sender": lambda id: notice("robot@example.org", "554 Refused", "Return-Path: <>\n", id=id),
    "the postmaster": lambda id: notice("postmaster@example.org", f"<{PLAYERS['french']}> is unknown."),
    "a daemon that returns nothing": lambda id: f"From: mailer-daemon@example.org\n\n{PLAYERS['french']} is unknown.\n",
    "one that gave up after a delay": lambda id: notice(
        "mx@example.org", "The delay was too long.", f"X-Failed-Recipients: {PLAYERS['french']}\n"
    ),
}
OTHERS = {
    "a delay": lambda id: status_report("delayed", id=id),
    "a success": lambda id: status_report("delivered", id=id),
    "a delay in words": lambda id: notice("mailer-daemon@example.org", "We will keep trying.", id=id),
    "another's bounce": lambda id: status_report(to="aunt@example.net"),
    "another game's": lambda id: status_report(id="<pbem.0123456789ab.0.0123456789ab@example.org>"),
    "the postmaster's news": lambda id: f"From: postmaster@example.org\n\n{PLAYERS['french']} is a new account.\n",
    "a shop": lambda id: notice("noreply@shop.example", f"Your login is {PLAYERS['french']}."),
    "an absence": lambda id: f"From: {PLAYERS['french']}\nReturn-Path: <>\nIn-Reply-To: {id}\n\nI am away.\n",
}


@pytest.fixture
def maildir(tmp_path):
    return mailbox.Maildir(tmp_path / "Maildir")


@pytest.fixture
def report(game, maildir, tmp_path):
    return begin(game, deadline={"length": "2 days"}, umpire=UMPIRE, maildir=str(tmp_path / "Maildir"))["french"]


@pytest.mark.parametrize("kind", [*BOUNCES, *OTHERS])
def test_only_a_failure_of_this_games_mail_is_a_bounce_and_none_is_stored(game, maildir, report, kind):
    maildir.add((BOUNCES | OTHERS)[kind](report["Message-ID"]))
    assert ("has bounced" in pbem("mail", game)) == (kind in BOUNCES)
    assert [message["To"] for message in collect(game)] == ([UMPIRE] if kind in BOUNCES else [])
    assert not list(game.glob("private/mail/*/*.eml"))


def test_his_clock_starts_again_when_the_umpire_has_been_told(game, maildir, report, time):
    maildir.add(status_report(id=report["Message-ID"]))
    for _ in range(3):
        pbem("mail", game)
        time.passes(5 * DAY)
    assert "the umpire is not yet told" in pbem("status", game)
    (told,) = collect(game)
    assert "552 Mailbox full" in words(told)
    for wait, made in ((0, 0), (DAY + 60, 0), (0, 0), (DAY - 120, 0), (120, 1)):
        time.passes(wait)
        pbem("mail", game), collect(game)
        assert step(game) == made


def test_a_new_address_gets_the_report_and_a_clock_of_its_own(game, maildir, report, tmp_path):
    maildir.add(status_report(id=report["Message-ID"]))
    pbem("mail", game)
    configure(game, PLAYERS | {"french": "new@example.org"}, {"length": "2 days"})
    pbem("mail", game)
    assert to("new@example.org", collect(game))
    pbem("mail", game)
    assert "The deadline for french is" in pbem("status", game)


@pytest.mark.parametrize("refused", [{PLAYERS["french"]}, {PLAYERS["french"], UMPIRE}])
def test_a_final_refusal_is_not_tried_again_and_counts_as_a_bounce(game, tmp_path, monkeypatch, time, refused):
    monkeypatch.setenv("PBEM_MAIL_PASSWORD", PASSWORD)
    with smtp_server(certify(tmp_path)) as smtp:
        configure(
            game, deadline={"length": "1 day"}, umpire=UMPIRE, smtp=smtp.address, ca_file=str(tmp_path / "cert.pem")
        )
        smtp.refuses = dict.fromkeys(refused, "550 No such user")
        assert "refused for good: 550" in pbem("mail", game, status=1)
        assert pbem("mail", game) == ""
        assert "550 No such user" in pbem("status", game)
        assert bool(to(UMPIRE, smtp.taken)) == (UMPIRE not in refused)
        assert all(message["Reply-To"] == JUDGE for message in smtp.taken)
        smtp.refuses = {}
        for _ in range(3):
            time.passes(DAY)
            pbem("mail", game)
    assert (step(game) > 0) == (UMPIRE not in refused)
    assert (game / "outbox/refused/0000-french-report.eml").exists()


def test_the_samples_are_told_apart():
    if not (folder := os.environ.get("PBEM_MAIL_SAMPLES")):
        pytest.skip("PBEM_MAIL_SAMPLES names no folder of sample messages")
    for path in Path(folder).glob("sisimai/*.eml"):
        is_a_bounce = not path.name.startswith(("arf", "rfc3834"))  # complaints and automatic replies
        assert bool(read_letter(path.read_bytes()).failure) == is_a_bounce, path.name
