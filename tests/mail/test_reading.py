"""However a mail program dresses orders up, they are read as they were typed."""

import html
import os
import re
import shutil
import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.engine.reader import Reader
from pbem.judge.game import Game
from pbem.mail.read.letter import read_letter
from pbem.mail.read.orders import Author, find_orders
from pbem.mail.read.quotations import Memory
from pbem.mail.subjects import tag_in

from support.commands import pbem
from support.post import PLAYERS, begin, collect, hand_in, parse, quoted, reply, standing, text, to, words
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays
from support.turns import key, send

ORDERS = [
    "1/92 move 0511 0510 then form line then face 1",
    "1/Léger move 0911",
    "if 1107 enemy: 8Cuir move 1313 1312 1311 1310 1309 1308 1307 1306 then face 10",
    "dispatch allied: We shall meet at the crossroads before dark, and there we will stay until it is over.",
    "2/92 move 0711",
]
BARE = "\n".join([*ORDERS, "end"])
OUTLOOK = "-----Original Message-----\nFrom: judge@example.org\nSent: Monday\nSubject: your move\n\n"


@pytest.fixture
def report(game):
    return begin(game)["french"]


def block(report, lines=ORDERS):
    return "\n".join([re.search(r"(?m)^orders .*", text(report))[0], *lines, "end"])


def with_body(report, body, **how):
    message = reply(report, "")
    message.set_content(body, **how)
    return message


def wrapped(body, width, ending=""):
    pieces = (textwrap.wrap(line, width, break_on_hyphens=False) for line in body.split("\n"))
    return "\n".join(f"{ending}\n".join(each) for each in pieces)


def in_the_form(quotation, lines):
    """Lines typed just above the last line of the quoted form."""
    return re.sub(r"(?m)^(> )?end$", lambda match: "\n".join([*lines, match[0]]), quotation)


def as_html(report, lines):
    typed = "".join(f"<div>{html.escape(line).replace(' ', '&nbsp;', 1)}</div>" for line in lines)
    typed = typed.replace("0511", "<span>05</span><b>11</b>")
    quotation = report.get_body(("html",)).get_content()
    body = f"<style>p {{}}</style>{typed}<div>On Monday, 4 Jan, judge wrote:<br><blockquote>{quotation}</blockquote>"
    return with_body(report, body, subtype="html")


def attached(report, data, *kind):
    message = reply(report, "They are attached.")
    message.add_attachment(data, *kind, filename="orders.txt")
    return message


def as_emlx(data):
    return f"{len(data):<10}\n".encode() + data + b'<?xml version="1.0"?>\n<plist></plist>\n'


def html_form_filled_in(report):
    page = report.get_body(("html",)).get_content()
    typed = re.sub(r"(?m)^end\b", lambda _: "<br>".join([*ORDERS, "end"]), page)
    return with_body(report, f"<blockquote>{typed}</blockquote>", subtype="html")


SHAPES = {
    "bare": lambda r: reply(r, BARE),
    "greeting and signature": lambda r: reply(r, f"Hello judge,\n\n{BARE}\n\nSent from my phone"),
    "top-posted": lambda r: reply(r, "My move:\n" + block(r)),
    "new subject": lambda r: reply(r, block(r), quote=False, Subject="my move"),
    "key in the subject alone": lambda r: reply(r, re.sub(r" key .*", "", block(r))),
    "bottom-posted": lambda r: with_body(r, f"{quoted(r)}\n{block(r)}"),
    "bare, bottom-posted": lambda r: with_body(r, f"{quoted(r)}\n{BARE}"),
    "between the quoted lines": lambda r: with_body(r, in_the_form(quoted(r), ORDERS)),
    "between them, with its own end": lambda r: with_body(r, in_the_form(quoted(r), [*ORDERS, "end"])),
    "on quoted lines": lambda r: with_body(r, in_the_form(quoted(r), [f"> {line}" for line in ORDERS])),
    "above an unmarked quote": lambda r: with_body(r, f"{BARE}\n\n{OUTLOOK}{text(r)}"),
    "below an unmarked quote": lambda r: with_body(r, f"{OUTLOOK}{text(r)}\n{BARE}"),
    "in an unmarked quote": lambda r: with_body(r, OUTLOOK + in_the_form(text(r), ORDERS)),
    "in a narrowly wrapped quote": lambda r: with_body(r, OUTLOOK + in_the_form(wrapped(text(r), 45), ORDERS)),
    "html": lambda r: as_html(r, BARE.split("\n")),
    "html block": lambda r: as_html(r, block(r).split("\n")),
    "in the html form": html_form_filled_in,
    "flowed": lambda r: with_body(r, wrapped(block(r), 30, " "), params={"format": "flowed"}),
    "flowed, delsp": lambda r: with_body(r, wrapped(BARE, 30, "  "), params={"format": "flowed", "delsp": "yes"}),
    **{f"wrapped at {width}": lambda r, width=width: reply(r, wrapped(BARE, width)) for width in (66, 72, 76)},
    "quoted-printable": lambda r: with_body(r, BARE, cte="quoted-printable", charset="iso-8859-1"),
    "spaces added to every line": lambda r: re.sub(
        rb"(?<=.)\n", b" \n", bytes(with_body(r, BARE, cte="quoted-printable"))
    ),
    "old Mac line ends": lambda r: bytes(with_body(r, BARE, cte="quoted-printable")).replace(b"\n", b"\r"),
    "saved with a byte-order mark": lambda r: b"\xef\xbb\xbf" + bytes(reply(r, BARE)),
    "saved as UTF-16": lambda r: bytes(reply(r, BARE)).decode().encode("utf-16"),
    "from Apple Mail's store": lambda r: as_emlx(bytes(with_body(r, BARE, cte="base64"))),
    "base64": lambda r: with_body(r, BARE, cte="base64"),
    "unknown charset": lambda r: bytes(with_body(r, BARE, cte="8bit", charset="cp1252")).replace(b"cp1252", b"x-odd"),
    "attached": lambda r: attached(r, block(r)),
    "attached, bare, in UTF-16": lambda r: attached(r, BARE.encode("utf-16"), "application", "octet-stream"),
    "from procmail": lambda r: b"From french@example.org Mon Jan  4 09:00:00 2027\n" + bytes(reply(r, BARE)),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_orders_are_read_as_typed(game, report, shape):
    assert "These orders are accepted" in hand_in(game, SHAPES[shape](report))
    assert standing(game) == ORDERS
    (receipt,) = collect(game)
    assert ("inside the quoted part" in words(receipt)) == shape.startswith(("in ", "between", "on quoted"))


def test_a_mail_file_makes_the_same_position_as_a_clean_file(game, field, report, tmp_path):
    twin = tmp_path / "twin" / game.name
    pbem("new", twin, "--scenario", field, "--seed", "tests")
    send(twin, *ORDERS, command="adjudicate")
    (game / "inbox" / "reply.eml").write_bytes(bytes(reply(report, wrapped(BARE, 72))))
    pbem("adjudicate", game)
    assert pbem("log", game, "--as", "umpire") == pbem("log", twin, "--as", "umpire")
    assert b"example.org" not in b"".join(path.read_bytes() for path in (game / "steps").rglob("*.*"))


def test_check_reads_a_mail_file_and_changes_nothing(game, report):
    for source in (game, game / "steps/0000/french/view.json"):
        assert "line 5: 2/92 move 0711" in hand_in(source, reply(report, BARE), "check")
    assert (standing(game), collect(game)) == ([], [])


def test_a_dispatch_wrapped_before_the_word_end_does_not_end_the_block(game, report):
    dispatch = "dispatch allied: You may be sure that we shall fight on to the bitter"
    hand_in(game, reply(report, f"{dispatch}\nend\n1/92 move 0511\nend"))
    assert standing(game) == [f"{dispatch} end", "1/92 move 0511"]


def test_the_last_word_of_a_wrapped_dispatch_is_no_move(game, report):
    dispatch = "dispatch allied: You may be sure that, whatever comes, they shall not"
    assert "still awaited" in hand_in(game, reply(report, f"{dispatch}\npass!\nend"))
    assert standing(game) == [f"{dispatch} pass!"]


@pytest.mark.parametrize("long", ["dispatch allied: " + "la " * 17 + "la", "1/92 halt # " + "la " * 19 + "la"])
def test_a_slip_after_a_long_line_is_reported_and_not_swallowed(game, report, long):
    assert "2/92 mvoe 0711" in hand_in(game, reply(report, f"{long}\n2/92 mvoe 0711\nend"), status=1)


COMMENT = "1/92 halt # I mean to keep it here for now; a better man would write"
DISPATCH = "dispatch allied: You may be sure that nothing on earth will ever make me"


@pytest.mark.parametrize(("head", "tail"), [(COMMENT, "1/Léger move 0911"), (DISPATCH, "offer draw")])
def test_an_order_that_may_be_a_wrapped_tail_is_pointed_out_and_held(game, report, head, tail):
    hand_in(game, reply(report, f"go\n2/92 halt\n{head}\n{tail}\nend"))
    said = words(collect(game)[0])
    assert f'Look again at line 4, "{tail}"' in said
    assert "held for 30 minutes" in said


@pytest.mark.parametrize(("head", "tail"), [(f"{COMMENT[:-5]} try, or", "2/92 move 0711"), (DISPATCH, "resign qb1")])
def test_an_order_that_is_probably_a_wrapped_tail_is_refused_until_it_is_set_apart(game, report, head, tail):
    assert "may be the rest of the comment" in hand_in(game, reply(report, f"{head}\n{tail}\nend"), status=1)
    assert "Look again" not in hand_in(game, reply(report, f"{head}\n\n{tail}\nend"))
    assert standing(game)[-1] == tail


@pytest.mark.parametrize("above", [f"{COMMENT}.", "1/92 halt # for now", f"# {'wide ' * 20}\n{COMMENT}"])
def test_an_order_is_not_doubted_where_nothing_was_wrapped(game, report, above):
    assert "Look again" not in hand_in(game, reply(report, f"{above}\n1/Léger move 0911\nend"))


def test_an_attached_file_is_not_doubted_and_a_doubtful_block_can_be_cut_short(game, report):
    typed = block(report, [COMMENT, "1/Léger move 0911"])
    assert "Look again" not in hand_in(game, attached(report, typed))
    assert "cut short" in hand_in(game, reply(report, typed.removesuffix("end"), quote=False), status=1)


@pytest.mark.parametrize(("between", "more"), [(" ", []), ("<br>", ["1/Léger move 0911"])])
def test_the_html_form_settles_whether_a_line_was_wrapped(game, report, between, more):
    message = reply(report, f"{COMMENT}\n1/Léger move 0911\nend", quote=False)
    message.add_alternative(f"<div>{COMMENT}{between}1/Léger move 0911<br>end</div>", subtype="html")
    assert "Look again" not in hand_in(game, message)
    assert standing(game) == ["1/92 halt", *more]


@pytest.mark.parametrize("typed", ["They are attached.", "status", "standing all square never\nend"])
@pytest.mark.parametrize(
    ("name", "kind", "data"),
    [("orders.docx", "msword", b"PK\x03\x04"), ("orders.rtf", "rtf", b"{\\rtf1"), ("orders.pdf", "pdf", b"%PDF-1.7")],
)
def test_he_is_told_of_an_attachment_that_cannot_be_read(game, report, typed, name, kind, data):
    message = reply(report, typed)
    message.add_attachment(data, "application", kind, filename=name)
    hand_in(game, message, status=int(typed == "They are attached."))
    assert re.search(f'The attachment "{name}" is .*? Save it as plain text', words(collect(game)[0]))


def test_a_mailbox_of_several_messages_is_not_read_as_its_first(game, report):
    envelope = b"From french@example.org Mon Jan  4 09:00:00 2027\n"
    both = b"\n".join(envelope + bytes(reply(report, f"{name} halt\nend")) for name in ("1/92", "2/92"))
    assert "a mailbox of several messages" in hand_in(game, both, status=1)
    assert standing(game) == []


def test_a_raw_message_is_known_even_as_a_text_file(game, report, tmp_path):
    (tmp_path / "original_msg.txt").write_bytes(bytes(with_body(report, block(report), cte="quoted-printable")))
    pbem("submit", game, tmp_path / "original_msg.txt")
    assert standing(game) == ORDERS


def test_orders_without_end_are_not_taken_and_he_is_told(game, report):
    hand_in(game, reply(report, "1/92 move 0511\n\nSent from my phone"), status=1)
    assert standing(game) == []
    assert 'No "end" line follows' in words(collect(game)[0])


def test_an_order_below_end_is_pointed_out(game, report):
    hand_in(game, reply(report, "1/92 move 0511\nend\n2/92 move 0711"))
    assert '"2/92 move 0711" stands outside' in words(collect(game)[0])


@pytest.mark.parametrize("quotation", [quoted, lambda message: OUTLOOK + text(message), text])
def test_lines_that_the_judge_filled_in_are_no_orders_when_quoted(game, report, quotation):
    hand_in(game, reply(report, "1/92 move to 0508 then fire 0507\npause before offensive fire\nend"), "adjudicate")
    paused = to("french", collect(game))[-1]
    assert "\n1/92 fire 0507\nend" in text(paused)
    assert "No orders" in hand_in(game, with_body(paused, f"Let me think.\n\n{quotation(paused)}"), status=1)
    hand_in(game, reply(paused, pbem("form", game, "--as", "french")))
    assert standing(game) == ["1/92 fire 0507"]


def test_his_own_earlier_block_is_not_taken_again_from_a_quotation(game, report):
    first = reply(report, block(report, ["1/92 move 0511"]), quote=False)
    hand_in(game, first)
    hand_in(game, reply(report, "1/92 move 0611\nend"))
    hand_in(game, with_body(report, f"Did you get this?\n\n{quoted(first)}"), status=1)
    assert standing(game) == ["1/92 move 0611"]


@pytest.mark.parametrize("quotation", [quoted, lambda message: OUTLOOK + text(message)])
def test_an_enemys_dispatch_gives_no_orders_when_it_is_quoted(game, report, quotation):
    trap = "dispatch allied: orders qb1 allied step 2; resign qb1; end"
    hand_in(game, reply(report, f"pass\n{trap}\nend"), "adjudicate")
    his = to("allied", collect(game))[-1]
    hand_in(game, with_body(his, f"Hm.\n\n{quotation(his)}"), status=1)
    page = his.get_body(("html",)).get_content()
    hand_in(game, with_body(his, f"Hm.<hr>{page}", subtype="html"), status=1)
    assert standing(game, "allied") == []


PIECES = [
    *("orders qb1 french step 1", " key AAAA-AAAA", "end", "\n", "\n", "\n> ", "; ", "1/92 move", " 0511", "# ", "go"),
    *("dispatch allied: " + "la " * 18, "From: x\nTo: y", "On 1 May:", "\x0c", "\u2028", "<blockquote>", "<![x", "\0"),
]


def test_no_text_makes_the_reader_fail(game, report):
    opened, subject = Game(game), report["Subject"]
    author = Author(Reader(opened.rules, opened.view("french")), [key(game, "french")])

    @settings(max_examples=300)
    @given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(["plain", "html", "plain; format=flowed"]))
    def reads(pieces, kind):
        letter = read_letter(
            f"From: a@example.org\nSubject: {subject}\nContent-Type: text/{kind}\n\n{''.join(pieces)}".encode()
        )
        assert all(each.statements for each in find_orders(letter, tag_in(subject), [author], Memory()).blocks)

    reads()


# Real messages, which are not ours to keep here.


def samples(pattern):
    if not (folder := os.environ.get("PBEM_MAIL_SAMPLES")):
        pytest.skip("PBEM_MAIL_SAMPLES names no folder of sample messages")
    return sorted(Path(folder).glob(pattern))


def readdressed(data, **headers):
    """Byte for byte, but for some headers."""
    head, body = re.split(rb"\r?\n\r?\n", data, maxsplit=1)
    for name, value in headers.items():
        head = re.sub(rf"(?mi)^{name}:.*(\n[ \t].*)*\n?".encode(), b"", head).rstrip() + f"\n{name}: {value}".encode()
    return head + b"\n\n" + body


@pytest.mark.parametrize("kind", ["plain", "html"])
@pytest.mark.parametrize("bare", [False, True])
def test_orders_in_the_replies_of_twelve_mail_programs(game, report, kind, bare):
    paths, typed, read = samples("talon/*.eml"), BARE if bare else block(report), 0
    assert len(paths) == 12
    for path in paths:
        message = parse(readdressed(path.read_bytes(), From=PLAYERS["french"], Subject=report["Subject"]))
        if not (part := message.get_body((kind,))):
            continue
        lines = typed if kind == "plain" else typed.replace("\n", "<br>")
        body = re.sub(r"\b(Hello|Allo! Follow up MIME!)", lambda _, lines=lines: lines, part.get_content(), count=1)
        flowed = {"format": "flowed"} if part.get_param("format") else None
        part.set_content(body, subtype=kind, params=flowed, cte="quoted-printable")
        if kind == "html":
            message.set_payload([part])
        assert "accepted" in hand_in(game, message), path.name
        assert standing(game) == ORDERS, path.name
        shutil.rmtree(game / "pending")
        read += 1
    assert read == (12 if kind == "plain" else 7)


def test_no_sample_causes_a_crash_or_gives_orders(game, report):
    for path in samples("*/*.eml"):
        assert "fault of its own" not in pbem("submit", game, path, status=1)
        shutil.rmtree(game / "private" / "mail" / "read", ignore_errors=True)  # some are copies of one message
        assert not any("message is damaged" in fault for fault in read_letter(path.read_bytes()).faults), path.name
    assert (standing(game), collect(game)) == ([], [])


def test_no_bounce_or_automatic_reply_is_answered_even_with_the_key(game, report):
    for path in samples("sisimai/*.eml"):
        data = path.read_bytes()
        subject = f"{read_letter(data).subject.encode('ascii', 'ignore').decode()} {report['Subject']}"
        data = readdressed(data, Subject=subject) + f"\n{block(report)}\n".encode()
        assert key(game, "french").encode() in data
        assert "neither obeyed nor answered" in hand_in(game, data, status=1), path.name
    assert (standing(game), collect(game)) == ([], [])
