"""What a hosted game reads from outside: a beacon's chain and rounds, a guest's answers, and his saved mail."""

import json
import threading
from contextlib import suppress
from socketserver import StreamRequestHandler, TCPServer

from hypothesis import given
from hypothesis import strategies as st

from pbem.desk.hosted.relays import fetch_round
from pbem.errors import PbemError
from pbem.ledger.dice.beacon import chain_in
from pbem.reports.hosting import exact_time

from support import beacon, small_game
from support.friends import attachment
from support.friends import local_servers as local_servers
from support.friends import start_friends as start_friends
from support.fuzz import alterations, damaged, examples, outcome, restorer
from support.fuzz_mail import messages
from support.post import parse, reply
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays
from support.turns import contents

INFO = json.dumps(beacon.INFO).encode()
ROUND = 1812
STRICT = "--strict"


@examples(30)
@given(alterations(INFO) | damaged(INFO))
def test_a_chain_is_refused_by_name_or_can_time_a_round(data):
    try:
        chain = chain_in(data, "info.json")
    except PbemError as error:
        assert "info.json" in error.message
    else:
        due = chain.due(chain.first_round_after(now := beacon.due(ROUND)))
        assert due > now and exact_time(due)


class _Parrot(StreamRequestHandler):
    """Answers any request with the bytes that its server has been given."""

    def handle(self):
        while self.rfile.readline().strip():
            pass
        with suppress(OSError):
            self.wfile.write(self.server.answer)


def test_whatever_a_relay_answers_gives_the_true_signature_or_a_reason():
    chain, signature = chain_in(INFO, ""), beacon.signature(ROUND)
    body = json.dumps({"round": ROUND, "randomness": "00" * 32, "signature": signature}).encode()
    odd = ["Transfer-Encoding: chunked", "Content-Length: -1", f"Content-Length: {10**30}", "Content-Encoding: gzip"]
    heads = st.builds(
        lambda status, headers: "\r\n".join([f"HTTP/1.1 {status}", *headers, "", ""]).encode(),
        st.sampled_from(["200 OK", "200 OK", "200 OK", "100 Continue", "204", "9999 x", "404 é"]),
        st.lists(st.sampled_from(odd), max_size=1),
    )
    answers = st.builds(bytes.__add__, heads, st.just(body) | alterations(body) | damaged(body))

    with TCPServer(("127.0.0.1", 0), _Parrot) as server:
        relay = f"http://127.0.0.1:{server.server_address[1]}"

        @examples(40)
        @given(answers | answers.flatmap(damaged))
        def fetched(answer):
            server.answer = answer
            (serving := threading.Thread(target=server.handle_request, daemon=True)).start()
            given_signature, troubles = fetch_round([relay], chain, ROUND)
            serving.join()
            assert (given_signature, len(troubles)) in ((signature, 0), ("", 1))
            assert not any("no whole answer" in each for each in troubles), "the reader has died"
            assert all(each.isprintable() for each in troubles)

        fetched()


def answers_to(message, *likely):
    """A guest's answers: a few lines in a sound reply, or a message of any shape."""
    line = st.sampled_from([*likely, "", "--", "Jo wrote:", "no", "status"]) | st.text(max_size=6)

    def answer(lines, quote, message_id):
        return bytes(reply(message, "\n".join(lines), quote, Message_ID=message_id))

    sound = st.builds(answer, st.lists(line, max_size=3), st.booleans(), st.sampled_from(["<1@example.org>", ""]))
    return sound | messages(message["Subject"], *likely, sender="allied")


def is_proved_with(game, data):
    """Whether the guest's own check bears the judge out, when this is the answer that he has kept."""
    kept = game.box() / "sent" / "answer.eml"
    kept.parent.mkdir(exist_ok=True)
    kept.write_bytes(data)
    return outcome("verify", game.root, "--against", game.box(), STRICT)[0]


def test_an_answer_to_a_pledge_throws_the_dice_only_as_the_guests_check_reads_it(friends):
    game = friends(dice="reply")
    notice = game.pledge()
    restore, path = restorer(game.root), game.folder / "answer.eml"

    @examples(5)
    @given(answers_to(notice, "roll", "Roll: three red hens", "“roll” à l'aigle", "roll " + "on " * 200, "> roll it"))
    def answered(data):
        restore()
        path.write_bytes(data)
        outcome("adjudicate", game.root, path)
        if game.step == 1:
            (used,) = game.dice["draw"]["replies"]
            assert used["guest"] == "allied" and (used["message"] or used["words"])
            assert is_proved_with(game, data)
        else:
            assert (game.step, game.status["replies_awaited"]) == (0, ["allied"])

    answered()


def test_an_answer_to_a_proposal_is_consent_only_with_his_own_word(friends):
    game = friends(dice="reply")
    game.command("amend", "unit", "Guard", "increments=7", "--reason", "I agree")
    game.run()
    restore, path = restorer(game.root), game.folder / "answer.eml"
    doubts = ["I do not agree", "> agree", "agree?", "disagree", "agree to what"]

    @examples(5)
    @given(st.booleans(), st.data())
    def answered(may_agree, draws):
        restore()
        likely = ["agree", "Yes, I agree.", *doubts] if may_agree else doubts
        data = draws.draw(answers_to(game.latest(topic="proposal"), *likely))
        path.write_bytes(data)
        outcome("submit", game.root, path)
        if game.step == 1:
            assert "agree" in small_game.snapshot(game.root)["conduct"]["consent"]["reply"]["words"]
            assert may_agree or b"\nagree" in data, "only damage could have made a doubt the word itself"
            assert is_proved_with(game, data)

    answered()


@st.composite
def with_a_changed_attachment(draw, data):
    message = parse(data)
    signed = [part for part in message.walk() if (part.get_filename() or "").endswith((".json", ".sig", "signers"))]
    if signed:
        part = draw(st.sampled_from(signed))
        name, old = part.get_filename(), part.get_content()
        new = draw(alterations(old) | damaged(old) if name.endswith(".json") else damaged(old))
        part.set_content(new, "application", "octet-stream", filename=name)
    return bytes(message)


def changes_to(data):
    """Of a saved message: anywhere, in its headers, or in one of its signed files."""
    head, rest = data[:700], data[700:]
    return damaged(data) | damaged(head).map(lambda new: new + rest) | with_a_changed_attachment(data)


def test_saved_mail_with_a_changed_signed_file_never_verifies(friends):
    game = friends()
    game.play()
    game.settings["mail"].pop("smtp")  # so that the next pledge asks for a reply
    game.by_hand = True
    game.configure()
    game.play("allied")
    saved = {game.box() / name: data for name, data in contents(game.box()).items()}
    game.verify(STRICT)

    @examples(6)
    @given(st.sampled_from(sorted(saved)), st.sampled_from([(), (game.root, "--against")]), st.data())
    def verified(path, whole, draws):
        path.write_bytes(data := draws.draw(changes_to(saved[path])))
        try:
            is_verified, said = outcome("verify", *whole, game.box(), STRICT)
            outcome("report", path)
        finally:
            path.write_bytes(saved[path])
        if is_verified and "Passed over" not in said and parse(data)["Subject"] == parse(saved[path])["Subject"]:
            for name in ("view.json", "pledge.json"):
                assert attachment(parse(data), name) in (None, b"", attachment(parse(saved[path]), name))

    verified()


def test_a_restored_game_is_held_only_to_the_very_pledge_that_it_mailed(friends):
    game = friends(dice="reply")
    restore, path, kept = restorer(game.root), game.folder / "notice.eml", game.root / "private" / "pledge.json"
    notice = game.pledge()

    @examples(5)
    @given(changes_to(bytes(notice)))
    def handed_back(data):
        restore()
        path.write_bytes(data)
        outcome("submit", game.root, path)
        assert game.step == 0
        if kept.exists():
            assert json.loads(kept.read_bytes())["value"]["pledge"] == json.loads(attachment(notice, "pledge.json"))

    handed_back()
