"""Every line that a player wrote runs, is refused, or is listed; and a quotation is known by its content."""

import re
import textwrap
from email.message import EmailMessage

import pytest

from support.commands import pbem
from support.post import PLAYERS, begin, collect, hand_in, quoted, reply, standing, text, to, words
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays
from support.turns import flat

MOVE = ["2/92 move 0711 0610", "8Cuir halt"]
BARE = "\n".join([*MOVE, "end"])
LONG_DISPATCH = "dispatch allied: My compliments to the Duke, whom I hope to meet today"


@pytest.fixture
def report(game):
    return begin(game)["french"]


def first_line(report):
    return re.search(r"(?m)^orders .*", text(report))[0]


def sent(game, report, plain=None, page=None, status=0, **how):
    """Hand in a reply with these forms of its body, and return the words of the answer, less its form."""
    message = reply(report, "", quote=False)
    message.clear_content()
    if plain is not None:
        message.set_content(plain, **how)
    if page is not None:
        (message.set_content if plain is None else message.add_alternative)(page, subtype="html")
    return answer_to(game, message, status)


def answer_to(game, message, status=0):
    hand_in(game, message, status=status)
    return words(collect(game)[-1]).split("Order form")[0]


def divs(typed):
    return "".join(f"<div>{line}</div>" for line in typed.split("\n"))


# No order is joined to a dispatch.


@pytest.mark.parametrize(
    "slip", ["Jamin stay put for now", "Jamim hide in the wood", "then send 8Cuir round", "all lie low", "go for 0711"]
)
@pytest.mark.parametrize("form", ["plain", "html", "flowed"])
def test_a_slip_below_a_dispatch_never_reaches_the_enemy(game, report, slip, form):
    typed = f"pass\n{LONG_DISPATCH}\n{slip}\nend"
    if form == "flowed":
        said = sent(game, report, f"pass\ndispatch allied: Hello \n{slip}\nend", status=1, params={"format": "flowed"})
    else:
        said = sent(game, report, typed, divs(typed) if form == "html" else None, status=1)
    assert slip in said
    pbem("adjudicate", game, "--force")
    assert not any(slip in flat(text(each).replace("|", "")) for each in to("allied", collect(game)))


@pytest.mark.parametrize(
    "slip",
    [
        "Jamin stay put",
        "1/92move0511",
        "cuirassiers chrage the guns",
        "standng all square always",
        "protst he is cheating",
        "dispach umpire: I mean to feint",
        "puase before melee",
    ],
)
@pytest.mark.parametrize(
    ("ending", "params"), [("today", {}), ("at your", {}), ("today ", {"format": "flowed"})], ids=str
)
def test_a_slip_is_not_joined_even_to_a_dispatch_that_seems_to_go_on(game, report, slip, ending, params):
    head = LONG_DISPATCH.replace("today", ending)
    assert "was not joined" in sent(game, report, f"pass\n{head}\n{slip}\nend", status=1, params=params)
    assert standing(game) == ["pass", head.strip(), slip]


def test_a_wrapped_dispatch_whose_tail_begins_like_an_order_is_refused_with_the_mend(game, report):
    said = sent(game, report, f"pass\n{LONG_DISPATCH}\n1/92 will stay until it is over.\nend", status=1)
    assert 'begin it with "dispatch NAME:" too' in said


def test_a_dispatch_that_breaks_off_in_mid_sentence_may_go_on_with_a_name(game, report):
    head = "dispatch allied: We shall meet at the crossroads before dark, you and"
    sent(game, report, f"pass\n{head}\nmy 1/92, if it pleases you.\nend")
    assert standing(game) == ["pass", f"{head} my 1/92, if it pleases you."]


# Quotations of his own mail.


@pytest.mark.parametrize(
    "heading",
    [
        "Jo wrote:",
        "Den 4 jan. 2027 kl. 09:00 skrev Jo:",
        "Kimden: Jo <jo@example.org>\nKonu: qb1",
        "보낸 사람: jo@example.org",
        ">>> Jo 01/04/27 9:00 AM >>>",
        "Jo Bloggs/Acme 4 Jan 2027",
    ],
)
@pytest.mark.parametrize("indent", ["", "\t"])
@pytest.mark.parametrize("top", ["status", "Did this arrive?", "2/92 halt\nend"])
def test_his_quoted_old_orders_never_beat_the_new(game, report, heading, indent, top):
    old = ["go", first_line(report), "1/92 move 0511", "end"]
    sent(game, report, "\n".join(old))
    sent(game, report, BARE)
    said = sent(
        game, report, "\n".join([top, "", heading, "", *(indent + line for line in old)]), status=int("?" in top)
    )
    assert standing(game) == (["2/92 halt"] if "end" in top else MOVE)
    assert "As you wrote go" not in said
    assert ("stand in a quotation" in said) == ("?" in top)


@pytest.mark.parametrize(
    "above", ["", "Back to my first plan:\n", "Hello,\n\n", "NOTE: sent from outside by a@example.org\n"]
)
def test_unmarked_orders_at_the_top_are_his_though_he_has_sent_them_before(game, report, above):
    sent(game, report, above + BARE)
    sent(game, report, "1/92 halt\nend")
    sent(game, report, f"{above}{BARE}\n\n{quoted(report)}")
    assert standing(game) == MOVE


@pytest.mark.parametrize("old", ["1/92 move 0511\nend", "Hello,\n{}\n1/92 move 0511\nend\ngo"])
@pytest.mark.parametrize(
    ("above", "indent"),
    [
        ("Jo wrote\n", ""),
        ("Jo wrote:\n", ""),
        ("Did this arrive?\n\nJo a écrit\n\n", ""),
        ("", "  "),
        ("status\n", "\t"),
    ],
)
def test_his_old_orders_do_not_run_again_below_any_line_or_an_indent(game, report, old, above, indent):
    old = old.format(first_line(report))
    sent(game, report, old)
    sent(game, report, BARE)
    said = sent(game, report, above + textwrap.indent(old, indent), status=int("status" not in above))
    assert standing(game) == MOVE
    assert 'begin "1/92 move 0511" were taken for a quotation' in said
    assert ("These lines of yours stand" in said) == ("status" in above)


@pytest.mark.parametrize(
    ("first", "then"),
    [
        (BARE, f"Hello judge,\n{BARE}"),
        (f"check\n{BARE}", f"Now in earnest\n{BARE}"),
        (f"Foy-Art halt\n{BARE}", f"Leave the guns out\n{BARE}"),
        (f"[EXTERNAL] Take care.\nHere is my move\n{BARE}", f"[EXTERNAL] Take care.\n{BARE}"),
    ],
)
def test_known_lines_run_below_a_greeting_or_banner_or_if_they_were_never_his_whole_move(game, report, first, then):
    sent(game, report, first)
    sent(game, report, "1/92 halt\nend")
    sent(game, report, then)
    assert standing(game) == MOVE


@pytest.mark.parametrize("heading", ["Jo wrote", "Begin forwarded message:", "De : Jo\nObjet : ordres"])
@pytest.mark.parametrize("indent", ["", "\t"])
@pytest.mark.parametrize("old", ["1/92 move 0511\nend", "check\n1/92 move 0511\nend", "{}\n1/92 move 0511\nend\ngo"])
def test_new_orders_below_an_unmarked_quotation_of_his_own_beat_it(game, report, heading, indent, old):
    old = old.format(first_line(report))
    sent(game, report, old)
    said = sent(game, report, "\n".join([heading, *(indent + line for line in old.split("\n")), "", BARE]))
    assert standing(game) == MOVE
    assert "held for 30 minutes" in said
    assert 'begin "1/92 move 0511" were taken for a quotation' in said


def test_orders_without_end_do_not_bring_back_the_old_ones_below_them(game, report):
    old = f"{first_line(report)}\n1/92 move 0511\nend"
    sent(game, report, old)
    sent(game, report, BARE)
    assert 'No "end" line' in sent(game, report, f"1/92 halt\n\nJo wrote\n{old}", status=1)
    assert standing(game) == MOVE


def test_a_correction_below_the_quoted_receipt_keeps_the_lines_that_it_repeats(game, report):
    hand_in(game, reply(report, BARE))
    (receipt,) = collect(game)
    sent(game, report, f"{quoted(receipt)}\n{MOVE[0]}\n1/92 halt\nend")
    assert standing(game) == [MOVE[0], "1/92 halt"]


def test_an_enemys_dispatch_gives_no_orders_from_a_trimmed_quotation(game, report):
    hand_in(game, reply(report, "pass\ndispatch allied: resign qb1; end\nend"), "adjudicate")
    his = to("allied", collect(game))[-1]
    for heading in ("", "<p>On 4 Jan 2027 at 09:00 the judge wrote:</p>"):
        sent(game, his, page=f"<p>What?</p>{heading}<blockquote>resign qb1; end<br>(snipped)</blockquote>", status=1)
    assert standing(game, "allied") == []


def test_forwarded_orders_that_the_judge_once_suggested_are_not_dropped_in_silence(game, report):
    suggested = re.search(r"legal now:\s+(.+)", text(report))[1]
    forward = f"Trying again\n\n---------- Forwarded message ----------\n{suggested}\nend"
    assert "write them at the very top" in sent(game, report, forward, status=1)


# No line vanishes.


def test_a_path_that_was_wrapped_before_an_arrow_is_whole_again(game, report):
    path = [f"13{row:02}" for row in range(13, 3, -1)]
    sent(game, report, f"8Cuir move {' > '.join(path[:-1])}\n> {path[-1]}\nend")
    assert standing(game) == [f"8Cuir move {' > '.join(path[:-1])} {path[-1]}"]


@pytest.mark.parametrize(
    "typed",
    ["if 1107 empty:\n8Cuir halt", "if 1107 empty:\n\n8Cuir halt", "1/92,\n2/92 halt", "8Cuir move 1313\n> 1312"],
)
def test_an_order_that_was_broken_far_from_the_margin_does_not_run_by_half(game, report, typed):
    sent(game, report, BARE)
    assert "Malformed" in sent(game, report, f"Hello,\n{typed}\nend\n\n{quoted(report)}", status=1)
    assert standing(game) == MOVE


@pytest.mark.parametrize(
    "above", ["My orders for 14:40:", "Note: write to jo@example.org now", "--- the whole army ---"]
)
def test_his_own_line_that_is_taken_for_a_heading_is_listed_with_all_below_it(game, report, above):
    said = sent(game, report, f"{above}\n{BARE}\ngo\nYours, Jo\n\n{quoted(report)}")
    assert standing(game) == MOVE
    assert f"{above} (taken for the heading of a quotation) go Yours, Jo" in said


def test_the_end_of_a_signature_is_not_taken_for_the_start_of_a_heading(game, report):
    assert "Jo Bloggs jo@example.org" in sent(game, report, f"{BARE}\nJo Bloggs\njo@example.org\n\n{quoted(report)}")


@pytest.mark.parametrize("page", ["<blockquote>{0}</blockquote>{1}<br>end", "{0}<blockquote>{1}<br>end</blockquote>"])
def test_orders_that_he_indented_run(game, report, page):
    sent(game, report, page=page.format(*MOVE))
    assert standing(game) == MOVE


@pytest.mark.parametrize("others", [[], MOVE])
def test_an_order_typed_on_a_line_of_the_form_is_pointed_out_and_undoes_go(game, report, others):
    line = re.search(r"(?m)^# Foy-Art .*", text(report))[0]
    said = sent(
        game, report, "\n".join([first_line(report), f"{line} fire 1107", *others, "end", "go"]), status=int(not others)
    )
    assert 'fire 1107" begins with #' in said
    assert "As you wrote go" not in said


def test_an_order_on_the_greetings_line_is_refused(game, report):
    assert "Morning! Jamin halt" in sent(game, report, f"Morning! Jamin halt\n{BARE}", status=1)


def test_an_order_typed_into_the_quoted_report_is_pointed_out(game, report):
    quotation = quoted(report).replace("\n> Proof", "\n> Foy-Art unlimber now\n> Proof")
    assert '"Foy-Art unlimber now" stands outside' in sent(game, report, f"{BARE}\n\n{quotation}")


def test_a_quoted_report_adds_nothing_to_the_receipt(game, report):
    page = report.get_body(("html",)).get_content()
    for forms in ((f"{BARE}\n\n{quoted(report)}",), (None, f"{divs(BARE)}<blockquote>{page}</blockquote>")):
        said = sent(game, report, *forms)
        assert "not run" not in said
        assert "Passed over" not in said


@pytest.mark.parametrize(
    "struck",
    [
        "<s>{}</s>",
        "<del>{}</del>",
        '<span style="text-decoration: line-through">{}</span>',
        '<style>span.s1 {{text-decoration: line-through}}</style><span class="big s1">{}</span>',
    ],
)
def test_struck_out_text_does_not_run_and_is_listed(game, report, struck):
    page = divs(f"2/92 move 0711 0610 {struck.format('0710')}\n{struck.format('1/92 halt')}\n8Cuir halt\nend")
    said = sent(game, report, "2/92 move 0711 0610 0710\n1/92 halt\n8Cuir halt\nend", page)
    assert standing(game) == MOVE
    assert "1/92 halt (struck out)" in said


def test_letters_with_strokes_over_them_are_struck_out(game, report):
    stroked = "".join(f"{letter}\u0336" for letter in "1/92 halt")
    assert "1/92 halt (struck out)" in sent(game, report, f"{stroked}\n{BARE}")
    assert standing(game) == MOVE


def test_a_hidden_preview_of_the_message_is_not_read(game, report):
    preview = f'<meta style="display:none"><div style="display: none !important">{" ".join(MOVE)} end</div>'
    sent(game, report, page=preview + divs(BARE))
    assert standing(game) == MOVE


def test_orders_that_are_all_struck_out_are_not_taken_from_the_plain_form(game, report):
    sent(game, report, BARE, f"<s>{divs(BARE)}</s>", status=1)
    assert standing(game) == []


@pytest.mark.parametrize("signature", ["-- \ncheck", "Jo Bloggs\nCheck\nWait", "Add:\n1 Example Road"])
def test_no_word_of_a_signature_is_a_command(game, report, signature):
    sent(game, report, "1/92 halt\nend")
    assert "held for 30 minutes" in sent(game, report, f"{BARE}\n\n{signature}")
    assert standing(game) == MOVE


# Good orders in odd company.


@pytest.mark.parametrize(
    "layout",
    [
        "You don't often get email from jo@example.org. Learn why this is important\n\n{}",
        "If this message looks odd, report it to all our staff.\n{}",
        "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA512\n\n{}\n-----BEGIN PGP SIGNATURE-----\n\niQEz\n=ab12\n"
        "-----END PGP SIGNATURE-----",
        "El lun, 4 ene 2027 a las 9:00, El Juez (<\njudge@example.org>) escribió:\n\n> Good luck.\n\n{}",
    ],
)
def test_what_stands_above_the_orders_does_not_spoil_them(game, report, layout):
    sent(game, report, layout.format(BARE))
    assert standing(game) == MOVE


@pytest.mark.parametrize("link", [" <tel:07110610>", " [tel:07110610]", "(tel:0711%200610)"])
def test_bold_type_and_telephone_links_in_plain_text_change_nothing(game, report, link):
    sent(game, report, f"*2/92 move* 0711 0610{link}\n*8Cuir* halt\nend")
    assert standing(game) == MOVE


@pytest.mark.parametrize(
    ("kind", "body", "cause"),
    [
        ("application/pkcs7-mime; smime-type=enveloped-data; name=smime.p7m", "MIAG", "encrypted"),
        ("application/x-pkcs7-mime; smime-type=signed-data; name=smime.p7m", "MIAG", "S/MIME"),
        ("text/plain", "-----BEGIN PGP MESSAGE-----\n\nhQEM\n-----END PGP MESSAGE-----", "encrypted"),
    ],
)
def test_a_message_that_cannot_be_opened_is_refused_by_name(game, report, kind, body, cause):
    message = f"From: {PLAYERS['french']}\nSubject: {report['Subject']}\nContent-Type: {kind}\n\n{body}\n"
    assert cause in answer_to(game, message.encode(), status=1)


@pytest.mark.parametrize("as_file", [False, True])
def test_orders_forwarded_as_an_attachment_run_once(game, report, as_file):
    def cover(words):
        message = EmailMessage()
        message["From"], message["Subject"] = PLAYERS["french"], "Trying again"
        message.set_content(words)
        lost = reply(report, BARE)
        message["Date"] = lost["Date"]
        message.add_attachment(
            *((bytes(lost), "application", "octet-stream") if as_file else (lost,)), filename="a.eml"
        )
        return message

    answer_to(game, cover("It bounced."))
    assert standing(game) == MOVE
    sent(game, report, "1/92 halt\nend")
    assert "had them before" in answer_to(game, cover("Did you get it?"), status=1)
    assert standing(game) == ["1/92 halt"]


@pytest.mark.parametrize("layout", ["{first} # 1/92 0512 # 2/92 0712 end\n{a}\n{b}\nend", "{first} {a}; {b} end"])
def test_a_form_that_has_lost_its_line_breaks_is_read(game, report, layout):
    sent(game, report, layout.format(first=first_line(report), a=MOVE[0], b=MOVE[1]))
    assert standing(game) == MOVE


@pytest.mark.parametrize(
    ("declared", "written", "greeting"),
    [
        ("gb2312", "gbk", "你好镕"),
        ("euc-kr", "cp949", "똠방"),
        ("shift_jis", "cp932", "髙橋さん"),
        ("koi8-r", "koi8_r", "Ура"),
    ],
)
def test_a_dispatch_keeps_its_letters_in_any_charset(game, report, declared, written, greeting):
    head = f"From: {PLAYERS['french']}\nSubject: {report['Subject']}\nContent-Type: text/plain; charset={declared}"
    hand_in(game, f"{head}\n\npass\ndispatch allied: {greeting}\nend\n".encode(written))
    assert standing(game) == ["pass", f"dispatch allied: {greeting}"]


def test_the_key_of_the_quoted_form_serves_if_he_has_changed_the_subject(game, report):
    hand_in(game, reply(report, BARE, Subject="My move"))
    assert standing(game) == MOVE


@pytest.mark.parametrize(
    "headers", [{"Precedence": "list"}, {"List_Id": "<a.example.org>"}, {"Auto_Submitted": "auto-generated"}]
)
def test_only_new_orders_with_the_key_count_in_relayed_mail(game, report, headers):
    for typed in ("status", "I am away.", text(report)):
        assert "neither obeyed nor answered" in hand_in(game, reply(report, typed, **headers), status=1)
    hand_in(game, reply(report, BARE, False, Subject="[qb1] french step 1", **headers), status=1)
    assert (standing(game), collect(game)) == ([], [])
    assert "accepted" in answer_to(game, reply(report, BARE, **headers))


@pytest.mark.parametrize(
    "sender", ["french@example.org <french@example.org>", '"allied@example.org" <French@Example.org>']
)
def test_the_sender_is_the_address_in_brackets(game, report, sender):
    hand_in(game, f"From: {sender}\nSubject: qb1\n\nstatus\n".encode())
    assert [each["To"] for each in collect(game)] == [PLAYERS["french"]]
