"""What a pad holds, and the mail and the command that give it."""

import re

import pytest

from pbem import limits
from pbem.judge.game import Game
from pbem.reports.pad.html import pad_html

from support.commands import pbem
from support.pad import contents_of
from support.post import begin, hand_in, reply, standing, words

SMALL = """
rules = "borodino"
[map]
size = [5, 5]
[units]
Morand = { side = "french", at = "0304" }
Raevsky = { side = "russian", at = "0301" }
"""
PLAYERS = {"french": "french@example.org", "russian": "russian@example.org"}


@pytest.fixture
def small(tmp_path):
    (tmp_path / "small.toml").write_text(SMALL, encoding="utf-8")
    pbem("new", tmp_path / "small", "--scenario", tmp_path / "small.toml", "--seed", "x")
    return tmp_path / "small"


def pad_in(message):
    found = [part.get_content().decode() for part in message.iter_attachments() if part.get_filename() == "pad.html"]
    return found[0] if found else None


def test_only_the_report_that_awaits_a_move_has_a_pad(small):
    reports = begin(small, players=PLAYERS)
    data = contents_of(pad_in(reports["french"]))
    assert data["header"] in words(reports["french"]) and "pad.html" in words(reports["french"])
    assert data["mailto"].startswith("mailto:judge@")
    assert pad_in(reports["russian"]) is None and "pad.html" not in words(reports["russian"])


def test_a_reply_may_carry_the_pad_back(small):
    report = begin(small, players=PLAYERS)["french"]
    answer = reply(report, f"{contents_of(pad_in(report))['header']}\nMorand move to 0404\nend")
    answer.add_attachment(pad_in(report), subtype="html", filename="pad.html")
    hand_in(small, answer)
    assert standing(small) == ["Morand move to 0404"]


def test_a_report_goes_out_although_its_pad_cannot_be_made(small, monkeypatch):
    monkeypatch.setattr("pbem.desk.outgoing.reports.pad_html", lambda *_: 1 / 0)
    report = begin(small, players=PLAYERS)["french"]
    assert pad_in(report) is None and "pad.html" not in words(report)


def test_too_large_an_army_gets_no_pad_in_a_file(small, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PAD_UNITS", 0)
    assert "--serve" in pbem("pad", small, "--as", "french", "-o", tmp_path / "pad.html", status=1)
    assert pad_in(begin(small, players=PLAYERS)["french"]) is None


def test_a_view_alone_gives_the_same_pad_as_the_game(small, tmp_path):
    pbem("pad", small, "--as", "french", "-o", tmp_path / "a.html")
    pbem("pad", small / "steps/0000/french/view.json", "-o", tmp_path / "b.html")
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()


def test_the_page_may_fetch_nothing_and_run_only_its_own_script(small):
    game = Game(small)
    page = pad_html(game.rules, game.view("french"))
    assert "default-src &#39;none&#39;; script-src &#39;sha256-" in page and "connect-src" not in page
    assert re.findall(r'(?:src|href)="([^"]*)', page) == ["data:,"]


def test_the_standing_orders_offered_are_those_that_the_rules_publish(small):
    game = Game(small)
    topics = {each["name"]: each["values"] for each in contents_of(pad_html(game.rules, game.view("french")))["topics"]}
    assert topics["square"] == ["always", "never", "unsupported"] and topics["retreat"] == ["toward *"]


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["--as", "french"], 2, "either -o FILE.html or --serve"),
        (["--as", "french", "-o", "pad.html", "--serve"], 2, "either -o FILE.html or --serve"),
        (["--as", "french", "-o", "pad.html", "--port", "8000"], 2, "--port goes with --serve"),
        (["--as", "french", "-o", "game.toml"], 2, "must end in .html"),
        (["-o", "pad.html"], 2, "--as"),
        (["--as", "umpire", "-o", "pad.html"], 1, 'no commander "umpire"'),
    ],
)
def test_a_wrong_command_is_told_why(small, tmp_path, monkeypatch, arguments, status, said):
    monkeypatch.chdir(tmp_path)
    assert said in pbem("pad", small, *arguments, status=status)
    assert not (tmp_path / "pad.html").exists()
