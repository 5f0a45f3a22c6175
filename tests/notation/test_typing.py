"""Files as people save and type them give the same orders as clean ones."""

import codecs
import unicodedata
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.engine.check import check
from pbem.judge.game import Game
from pbem.judge.orders.submission import OrderFile, submit
from pbem.notation.blocks import statements
from pbem.notation.text import decode

from support.commands import pbem
from support.turns import contents, flat

LINES = [
    "1/92 move 0511 0510 then form line then face 1",
    "2/92 move to 0709 then form carre",
    "1/Léger march to 0903 in column",
    "8Cuir charge 1/42 via 1313 1312",
    "if 1107 not empty: Foy-Art fire 1/42",
    "standing all retreat toward 0715",
    "pause before melee",
]


def text(lines=LINES, first="orders qb1 french step 1", last="end"):
    return "\n".join([first, *lines, last]) + "\n"


CLEAN = text()
VARIANTS = {
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "doubled cr": CLEAN.replace("\n", "\r\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "no last newline": CLEAN.strip().encode(),
    "control-z": CLEAN.encode() + b"\x1a",
    "utf-8 mark": codecs.BOM_UTF8 + CLEAN.encode(),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "utf-16 unmarked": CLEAN.encode("utf-16-le"),
    "windows-1252": CLEAN.replace("Foy-Art", "Foy–Art").replace("carre", "carré").encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN).encode(),
    "no accents": CLEAN.replace("é", "e").encode(),
    "upper case": CLEAN.upper().encode(),
    "lower case": CLEAN.lower().encode(),
    "square": CLEAN.replace("carre", "square").encode(),
    "spaces and tabs": CLEAN.replace(" ", " \t  ").replace("\n", "  \n\n\t").encode(),
    "no-break spaces": CLEAN.replace(" ", "\u00a0").encode(),
    "zero-width marks": CLEAN.replace(" ", "\u200b \u200e").encode(),
    "semicolons": text(["; ".join(LINES)]).encode(),
    "one line": CLEAN.replace("\n", "; ").encode(),
    "bullets": text(f"{mark} {line}" for mark, line in zip("-*•–·+—", LINES, strict=True)).encode(),
    "numbers": text(f"{n}{'.)'[n % 2]} {line}" for n, line in enumerate(LINES, 1)).encode(),
    "full stops": text((f"{line}." for line in LINES), last="End.").encode(),
    "comments": text(f"{line}  # why; and more\n# end" for line in LINES).encode(),
    "quotes": CLEAN.replace("1/92", "“1/92”").replace("8Cuir", "'8Cuir'").encode(),
    "coloured by a terminal": "".join(f"\x1b[32m{line}\x1b[0m\n" for line in CLEAN.splitlines()).encode(),
    "in a code fence": f"```text\n{CLEAN}```\n".encode(),
    "prose around": f"Orders are below, step by step.\nend\n{CLEAN}8Cuir halt\nRegards".encode(),
    "blank form too": (CLEAN + text(["# 1/92  0512"], "orders qb1 french step 9 key AAAA-AAAA")).encode(),
    **{
        f"hexes joined by {mark!r}": CLEAN.replace("0511 0510", f"0511{mark}0510")
        .replace("3 13", f"3{mark}13")
        .encode()
        for mark in (",", ", ", "-", " - ", "–", "->", " -> ", "→", ">", " => ")
    },
}


def orders(game, data):
    submission = submit(Game(game), OrderFile("orders.txt", data), store=False)
    assert submission.sound, submission
    return submission.receipts[-1].checked.sheet()


@pytest.mark.parametrize("name", VARIANTS)
def test_variant_gives_the_same_orders(game, name):
    clean = orders(game, CLEAN.encode())
    assert list(clean.lines) == LINES
    assert orders(game, VARIANTS[name]) == clean


PIECES = [
    "1/Léger move 0712 → 0711\n",
    " 😀👍",
    "“x”",
    "– ",
    "à ",
    "\x1b[32m",
    "\u200b",
    "\xa0",
    "x" * 60,
    "a.b.c." * 9,
    "Привет ",
    "• ",
    "€",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_odd_characters_do_not_mislead_the_decoding(encoding):
    random = Random(encoding)
    unmarked = encoding.endswith(("-le", "-be"))  # no terminal saves its colour codes so
    pieces = [piece for piece in PIECES if not (unmarked and "\x1b" in piece)]
    for _ in range(150):
        typed = "".join(["orders qb1 french step 1\n", *random.choices(pieces, k=random.randint(1, 8))])
        data = typed.encode(encoding, "ignore")
        assert decode(data, "It") == data.decode(encoding)


def test_compass_points_name_hexsides(game):
    for point, hour in {"N": 12, "NE": 2, "SE": 4, "S": 6, "SW": 8, "NW": 10}.items():
        assert orders(game, text([f"1/92 face {point}"]).encode()).lines == (f"1/92 face {hour}",)


def test_a_dispatch_keeps_its_own_words(game):
    sheet = orders(game, text(["Dispatch Allied: Café at 4; take “#3”: end  # not this"]).encode())
    assert sheet.orders[0].message == "Café at 4; take “#3”: end"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no block of orders"),
        (b"PK\x03\x04word/document.xml", "Save it as plain text"),
        (b"{\\rtf1\\ansi orders qb1 french step 1", "rich-text"),
        (b" \r\n", "It is empty"),
        (b"%PDF-1.7\n", "a PDF file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Word, Excel or Outlook"),
        (b"<!DOCTYPE html><p>orders qb1 french step 1<br>pass<br>end", "a web page"),
        (text(["pass\0"]).encode(), "line 2 holds a NUL"),
        (bytes(range(256)) * 3, "not a text file"),
        (CLEAN.encode("utf-16")[:-1], "damaged"),
        (text(first="order for qb1").encode(), "Line 1 is not the first line of a block"),
        (text(first="orders qb1 french step 1 please").encode(), "It should read"),
        ("".join(f"> {line}\n" for line in CLEAN.splitlines()).encode(), "unquoted"),
        (text(last="").encode(), "cut short"),
        (text([]).encode(), "blank"),
        (b"x" * 1_000_001, "limit of 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_says_why(game, tmp_path, data, cause):
    (tmp_path / "orders.txt").write_bytes(data)
    before = contents(game / "steps")
    assert cause in flat(pbem("adjudicate", game, tmp_path / "orders.txt", "--force", status=1))
    assert contents(game / "steps") == before
    assert not list((game / "pending").iterdir())


def test_a_folder_is_no_order_file(game, tmp_path):
    assert "is a folder" in pbem("submit", game, tmp_path, status=1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_view_that_was_saved_again_still_serves_for_a_check(game, tmp_path, encoding):
    view = (game / "steps/0000/french/view.json").read_text(encoding="utf-8")
    (tmp_path / "view.json").write_text(view + "\n", encoding=encoding)
    assert "These orders are sound" in pbem("check", tmp_path / "view.json", "-", input=CLEAN)


def test_orders_named_in_place_of_the_view_are_pointed_out(game, tmp_path):
    (tmp_path / "orders.txt").write_text(CLEAN, encoding="utf-8")
    assert "is no view.json" in pbem("check", tmp_path / "orders.txt", game, status=1)


WORDS = " ".join([*LINES, "all Foy except enter halt assault cancel limber dispatch"]).split()
WORDS += [":", ",", ";", "9999", "13", "²", "0", "at", "will", "hold", "priority", "resign", "offer", "own", "road"]


def test_no_jumble_of_words_crashes_the_check(game):
    opened = Game(game)
    word = st.sampled_from(WORDS) | st.text(max_size=4)
    start = st.sampled_from(["", "1/92 ", "Foy ", "8Cuir ", "Foy-Art ", "standing all ", "if ", "1/92 move ", "all "])
    line = st.builds(lambda first, rest: first + " ".join(rest), start, st.lists(word, max_size=7))

    @settings(max_examples=400)
    @given(st.lists(line, max_size=4))
    def jumble(lines):
        for entry in check(opened.rules, opened.view("french"), list(statements("\n".join(lines)))).entries:
            assert not (entry.refusal and entry.orders)
            assert entry.refusal is None or (entry.refusal.reason and entry.refusal.mend is not None)

    jumble()
