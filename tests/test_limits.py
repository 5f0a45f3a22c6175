"""Past a limit there is a short refusal that changes nothing, and up to it all works."""

import mailbox
import re
import shutil
import zipfile

import pytest

from pbem import limits
from pbem.judge.game import Game
from pbem.judge.orders.submission import OrderFile, submit
from pbem.judge.proof.archives import open_archive
from pbem.ledger.store import Store

from support.commands import pbem
from support.excesses import EXCESSES, HTML, PLAIN, attachment, block, message, multipart, nested
from support.mail_servers import HOST, PASSWORD, dovecot_server
from support.paths import ROOT
from support.post import begin, collect, hand_in, reply, standing, words
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays
from support.turns import contents, flat, key, move, send, view


def kept(game):
    return contents(game / "steps"), contents(game / "pending")


@pytest.mark.parametrize("name", EXCESSES)
def test_an_input_past_a_limit_is_refused_and_changes_nothing(game, name):
    send(game, "1/92 move 0511")
    before = kept(game)
    said = flat(pbem(*EXCESSES[name].arguments(game, key(game, "french")), status=1))
    assert EXCESSES[name].words in said
    assert len(said) < 1000
    assert kept(game) == before


AT_THE_LIMIT = {
    "depth": lambda: nested(limits.MIME_DEPTH),
    "parts": lambda: multipart(PLAIN, *[""] * (limits.MIME_PARTS - 1)),
    "headers": lambda: f"References: {'<a@example.org> ' * (limits.HEADERS_LENGTH // 17)}\n{PLAIN}",
    "text": lambda: PLAIN.ljust(limits.ORDERS_BYTES, "x"),
    "nesting": lambda: HTML + "<div>" * limits.HTML_DEPTH,
    "paragraphs that are never closed": lambda: HTML + "<p>" * 2 * limits.HTML_DEPTH,
    "an embedded picture": lambda: f'{HTML}<img src="data:image/png;base64,{"A" * limits.HTML_BYTES}">',
    "too much HTML beside plain text": lambda: multipart(PLAIN, HTML + "<div>" * 2 * limits.HTML_DEPTH),
    "a large attachment": lambda: multipart(PLAIN, attachment("x" * 2 * limits.ORDERS_BYTES, "notes.txt")),
}


@pytest.mark.parametrize("name", AT_THE_LIMIT)
def test_a_message_within_the_limits_is_obeyed(game, name):
    hand_in(game, message(key(game, "french"), AT_THE_LIMIT[name]()))
    assert standing(game) == ["1/92 halt"]


def test_an_order_file_of_the_full_size_is_read(game):
    pbem("submit", game, "-", input=block("1/92 halt").ljust(limits.ORDERS_BYTES, "\n"))
    assert standing(game) == ["1/92 halt"]


def test_a_long_list_of_errors_is_cut_with_a_count(game):
    said = send(game, *(f"1/92x{number} halt" for number in range(1000)), exits=1)
    assert "1000 errors" in said
    assert said.count("Did you mean 1/92") == limits.ERRORS_LISTED
    assert f"... and {1000 - limits.ERRORS_LISTED} more." in said
    (game / "game.toml").write_text("".join(f"key{number} = 1\n" for number in range(1000)), encoding="utf-8")
    said = pbem("status", game, status=1)
    assert said.count("unknown key") == limits.ERRORS_LISTED
    assert f"... and {1000 - limits.ERRORS_LISTED} more." in said


def test_a_refusal_does_not_echo_all_of_a_long_value(game):
    (game / "game.toml").write_text(f"deadline.length = '{'x' * 1900}'", encoding="utf-8")
    said = pbem("status", game, status=1)
    assert "deadline.length" in said
    assert "is not a length of time" in said
    assert len(said) < 1500


@pytest.mark.parametrize(("limit", "value"), [("ORDER_LINES", 3), ("MERGED_BLOCKS", 3), ("ORDERS_BYTES", 160)])
def test_orders_cannot_pile_up_but_a_whole_new_move_always_gets_in(game, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    for name in ("1/92", "2/92", "8Cuir"):
        send(game, f"{name} halt", tail="add")
        send(game, f"dispatch all: {name}")
    before = kept(game)
    assert 'afresh, without "add"' in send(game, "Foy-Art halt", tail="add", exits=1)
    assert "the rest after the step" in send(game, "dispatch all: more", exits=1)
    assert kept(game) == before
    send(game, "Foy-Art halt")
    assert standing(game) == ["dispatch all: 1/92", "dispatch all: 2/92", "dispatch all: 8Cuir", "Foy-Art halt"]


def test_dispatches_are_counted_over_the_step_and_afresh_in_the_next(game):
    send(game, *(f"dispatch all: {number}" for number in range(limits.DISPATCHES)))
    assert "limit of 200 dispatches" in send(game, "dispatch all: one more", exits=1)
    move(game, "pass")
    send(game, "dispatch all: one more")


def test_alternatives_count_toward_the_conditions(game, monkeypatch):
    monkeypatch.setattr(limits, "CONDITIONS", 1)
    lines = ("if 0101 empty: 1/92, 2/92 halt", "1/92 move 0511", "2/92 move 0711")
    assert "limit of 1 conditions and alternatives" in send(game, *lines, exits=1)
    assert standing(game) == []
    send(game, *lines[:2])


def test_standing_orders_replace_each_other_and_so_cannot_pile_up(game):
    move(game, "pass", *(f"standing 1/92 retreat toward 01{row:02}" for row in range(1, 25)))
    assert [each["value"] for each in view(game, "french")["standing"]] == ["toward 0124"]


def test_a_delayed_message_finds_its_place_though_older_versions_are_forgotten(game):
    def sent(line, written, tail=" add"):
        assert submit(Game(game), OrderFile("orders.txt", block(line, tail).encode(), written)).sound

    sent("2/92 halt", 1)
    for written in range(2, 2 * limits.VERSIONS):
        sent(f"1/92 face {2 * (written % 2) + 2}", written)
    sent("8Cuir halt", 100)
    sent("8Cuir face 2", 99)
    assert standing(game) == ["2/92 halt", "1/92 face 4", "8Cuir halt"]
    assert next((game / "pending").iterdir()).read_bytes().count(b'"written"') == limits.VERSIONS


def test_questions_past_the_limit_are_counted(game):
    hand_in(game, reply(begin(game)["french"], "\n".join(f"rules no-{n}" for n in range(limits.QUESTIONS + 5))))
    said = words(collect(game)[0])
    assert "Only the first 20 of your 25 questions" in said
    assert ("no-19" in said, "no-20" in said) == (True, False)


@pytest.mark.parametrize("kind", ["maildir", "imap"])
def test_an_oversized_message_is_answered_unfetched_and_blocks_nothing(game, tmp_path, monkeypatch, kind):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 300_000)
    monkeypatch.setenv("PBEM_MAIL_PASSWORD", PASSWORD)

    def passes(deliver, **account):
        report = begin(game, **account)["french"]
        large = reply(report, "2/92 halt\nend")
        large.add_attachment(bytes(limits.MESSAGE_BYTES), "image", "png", filename="board.png")
        deliver(large)
        deliver(reply(report, "add\n1/92 halt\nend"))
        pbem("mail", game)

    if kind == "maildir":
        passes(mailbox.Maildir(tmp_path / "Maildir").add, maildir="../Maildir")
    else:
        with dovecot_server() as server:
            passes(server.deliver, imap=f"{HOST}:{server.port}", ca_file=server.ca_file)
    assert standing(game) == ["1/92 halt"]
    answers = sorted("over the limit of 300 kB" in words(each) for each in collect(game))
    assert answers == [False, True]
    assert max(path.stat().st_size for path in game.glob("private/mail/read/*")) < limits.HEADERS_LENGTH + 100


def test_an_archive_that_could_not_be_read_is_not_written(game, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_ENTRIES", 5)
    assert "limit of 5 files" in pbem("archive", game, "-o", tmp_path / "a.zip", "--as", "french", status=1)
    assert not (tmp_path / "a.zip").exists()


def test_steps_go_on_past_9999(game, tmp_path):
    for number in ("9999", "10000"):
        shutil.copytree(game / "steps" / "0000", game / "steps" / number)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name, data in contents(game).items():
            archive.writestr(name.as_posix(), data)
    with open_archive(tmp_path / "a.zip") as archive:
        assert archive.steps() == Store(game).steps() == [0, 9999, 10000]


def test_the_page_states_every_limit():
    page = (ROOT / "docs/umpire/limits.md").read_text(encoding="utf-8")
    stated = {name: figure for figure, name in re.findall(r"(?m)^\|[^|]+\| ([^|]+) \| `([A-Z_]+)` \|$", page)}
    values = {name: value for name, value in vars(limits).items() if name.isupper() and name != "MEGABYTE"}
    assert stated == {name: limits.size(n) if name.endswith("_BYTES") else f"{n:,}" for name, n in values.items()}
