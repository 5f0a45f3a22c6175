"""Random orders, dressed as mail programs dress them, run exactly or are refused with the cause."""

import html
import re
import shutil
import textwrap
from email.message import EmailMessage

from hypothesis import given, note
from hypothesis import strategies as st

from support.fuzz import examples, outcome
from support.post import begin, collect, hand_in, reply, standing, text
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays

CHOICES = [
    ["1/92 move 0511 0510 then form line then face 1", "1/92 move 0611", "1/92 halt"],
    ["2/92 move 0711", "2/92 march to 0703 in column"],
    [
        "8Cuir move 1313 > 1312 > 1311 > 1310 > 1309 > 1308 > 1307 > 1306 > 1305 > 1304 > 1303",
        "if 1107 enemy: 8Cuir move 1313 1312 1311 1310 1309 1308 1307 1306 then face 10",
    ],
    ["standing all retreat toward 0715", "standing 1/Léger square never"],
    [
        "dispatch allied: Good luck",
        "dispatch allied: A fine day for it, and may the better of us two win",
        "dispatch allied: We shall meet at the crossroads before dark, and there we will stay until it is over.",
    ],
]
SLIPS = [
    "Foy-Art wait behind the wood",
    "Foy-Art mvoe 1111",
    "FoyArt keep out of sight",
    "now 1/Léger goes round the left",
    "standng Foy-Art square never",
]
EARLIER = ["1/92 move 0412", "2/92 halt"]
STANDING = ["1/Léger move 0911"]
HEADINGS = [
    "On Mon, 4 Jan 2027 at 09:00, Jo <jo@example.org> wrote:",
    "On Mon, 4 Jan 2027 at 09:00, Josephine de la Pagerie <\njo@example.org> wrote:",
    "Jo <jo@example.org> schrieb am Mo., 4. Jan. 2027\num 09:00 Uhr:",
    "Le 04/01/2027 à 09:00, Jo a écrit :",
    "4 янв. 2027 г., в 09:00, Jo написал(а):",
    "2027年1月4日(月) 9:00 Jo <jo@example.org>:",
    "-----Original Message-----\nFrom: Jo\nSent: Monday\nSubject: orders",
    "-------- Alkuperäinen viesti --------",
    "Lähettäjä: Jo <jo@example.org>\nLähetetty: maanantai 4. tammikuuta 2027 9.00\nAihe: orders",
    "差出人: Jo <jo@example.org>\n送信日時: 2027年1月4日 9:00\n件名: orders",
]
BANNERS = ["", "[EXTERNAL] If you do not know the sender, open no attachment.", "Hello judge,", "Here is my move:"]
SIGNATURES = ["", "Sent from my phone", "-- \nJo Bloggs\nHelp\nAdd:\n1 Example Road", "Regards,\nJo\nCheck\nWait"]


def letters(words):
    return re.sub(r"[\W_]", "", words).lower()


def wrapped(lines, width):
    return [
        piece for line in lines for piece in (width and textwrap.wrap(line, width, break_on_hyphens=False)) or [line]
    ]


def divs(lines, bold=False):
    names = r"^(1/92|2/92|8Cuir)" if bold else "($^.)"
    marked_up = (re.sub(names, r"<b>\1</b>", html.escape(line)) for line in lines)
    return "".join(f"<div>{line or '<br>'}</div>" for line in marked_up)


@st.composite
def typed_orders(draw):
    groups = draw(st.permutations(CHOICES))[: draw(st.integers(1, len(CHOICES)))]
    lines = [draw(st.sampled_from(group)) for group in groups]
    if not any(line[0] in "128i" for line in lines):
        lines.append("pass")
    if slip := draw(st.sampled_from([None] * 8 + SLIPS)):
        after_a_dispatch = [index + 1 for index, line in enumerate(lines) if line.startswith("dispatch")]
        lines.insert(draw(st.sampled_from(after_a_dispatch or [len(lines)])), slip)
    return lines, slip


DRESSES = st.fixed_dictionaries(
    {
        "first line": st.booleans(),
        "width": st.sampled_from([0, 0, 64, 72, 76]),
        "html": st.booleans(),
        "banner": st.sampled_from(BANNERS),
        "signature": st.sampled_from(SIGNATURES),
        "over": st.sampled_from(["the report", "his own mail", "his own trial"]),
        "heading": st.sampled_from(HEADINGS),
        "marks": st.sampled_from(["> ", "> ", "", "    "]),
        "below": st.booleans(),
        "forwarded": st.sampled_from([False] * 5 + [True]),
    }
)


def dressed(report, quotable, orders, dress):
    """The message, and the lines of his as they travelled."""
    first = [re.search(r"(?m)^orders .*", text(report))[0]] if dress["first line"] else []
    own = [*dress["banner"].splitlines(), "", *first, *orders, "end", "", *dress["signature"].splitlines()]
    quoted, heading = quotable[dress["over"]].splitlines(), [*dress["heading"].splitlines(), ""]
    quotation = wrapped([*heading, *(dress["marks"] + line for line in quoted)], 0)
    # Below a quotation of his own that has no marks, nothing shows where his new words begin.
    below = dress["below"] and (dress["marks"] == "> " or dress["over"] == "the report")
    plain = wrapped(
        [re.sub(r"^(1/92|8Cuir)", r"*\1*", line) if dress["html"] else line for line in own], dress["width"]
    )
    message = reply(report, "\n".join([*quotation, "", *plain] if below else [*plain, "", *quotation]), quote=False)
    if dress["html"]:
        inner = f"<blockquote>{divs(quoted)}</blockquote>" if dress["marks"] else divs(quoted)
        parts = [divs(own, bold=True), divs(heading) + inner]
        message.add_alternative("".join(reversed(parts) if below else parts), subtype="html")
    if dress["forwarded"]:
        cover = EmailMessage()
        cover["From"], cover["Subject"] = message["From"], "This did not get through"
        cover.set_content("See the attachment.")
        cover.add_attachment(message)
        message = cover
    return message, orders if dress["html"] else wrapped(orders, dress["width"])


def test_dressed_orders_run_exactly_or_are_refused_with_the_cause(game, tmp_path):
    report = begin(game)["french"]
    header = re.search(r"(?m)^orders .*", text(report))[0]
    quotable = {
        "the report": text(report),
        "his own mail": "\n".join([header, *EARLIER, "end", "go"]),
        "his own trial": "\n".join(["check", *EARLIER, "8Cuir halt", "end"]),
    }
    for typed in (quotable["his own mail"], quotable["his own trial"], "\n".join([*STANDING, "end"])):
        hand_in(game, reply(report, typed, quote=False))
    collect(game)
    folders, path = ("pending", "private/mail"), tmp_path / "reply.eml"
    for folder in folders:
        shutil.copytree(game / folder, tmp_path / "saved" / folder)

    @examples(100)
    @given(typed_orders(), DRESSES)
    def handed_in(typed, dress):
        for folder in folders:
            shutil.rmtree(game / folder)
            shutil.copytree(tmp_path / "saved" / folder, game / folder)
        orders, slip = typed
        message, travelled = dressed(report, quotable, orders, dress)
        path.write_bytes(bytes(message))
        is_accepted, _ = outcome("submit", game, path)
        (answer,) = collect(game)
        receipt = text(answer).split("Order form")[0]
        note(receipt)
        assert answer["To"] == report["To"]
        assert is_accepted or slip or (dress["width"] and not dress["html"]), "nothing stood in its way"
        if is_accepted:
            assert [letters(line) for line in standing(game)] == [letters(line) for line in orders]
            assert not slip
        else:
            assert standing(game) == STANDING
            assert re.search(r"\[order-\w+\]", receipt)
        assert all(letters(line) in letters(receipt) for line in travelled)
        if not dress["forwarded"]:
            prose = [*dress["banner"].splitlines(), *dress["signature"].splitlines()]
            assert all(letters(line) in letters(receipt) for line in prose)

    handed_in()
