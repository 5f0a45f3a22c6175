"""Whatever reaches the served pad is answered or refused, and nothing moves the game but its own page's orders."""

import json
import socket
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from pbem.desk.pad.tables import GameTable
from pbem.judge.game import Game

from support.fuzz import alterations, damaged, examples, restorer
from support.pad import serving
from support.post import standing, step
from support.post import without_delays as without_delays

LINES = [
    *("1/92 move 0511", "1/92 move to 0508 then fire 0507", "8Cuir charge 1107", "Jamin march to 0703", "pass", "end"),
    *("if 1107 enemy: 2/92 halt", "standing all square never", "cancel 1/92", "1/92 move 9999", "dispatch allied: é"),
    *("orders qb1 allied step 1", "end; orders qb1 allied step 1; offer draw", "offer draw", "", "#", "a\nb", "\0"),
]
NAMES = st.sampled_from(["1/92", "2/92", "8Cuir", "Foy-Art", "1/42", "Jamin", ""])
QUESTIONS = st.fixed_dictionaries(
    {
        "step": st.just(0),
        "lines": st.lists(st.sampled_from(LINES) | st.text(max_size=6), max_size=4),
        "units": st.lists(NAMES, max_size=2),
        "chosen": st.lists(st.sampled_from(["move to 0511", "form line", "face 1", "halt", "fire", ""]), max_size=3),
    }
).map(lambda question: json.dumps(question).encode())


def exchange(server, data):
    """All that the server answers to these bytes."""
    answer = b""
    with socket.create_connection(server.server_address, timeout=60) as connection, suppress(ConnectionError):
        connection.sendall(data)
        connection.shutdown(socket.SHUT_WR)
        while piece := connection.recv(65_536):
            answer += piece
    return answer


def test_any_request_is_answered_without_a_fault(game):
    restore, faults = restorer(game), []
    with serving(GameTable(Game(game), "french")) as server:
        server.handle_error = lambda request, address: faults.append(address)

        @examples(25)
        @given(st.sampled_from(["check", "choices", "submit", "stand-in"]), st.data())
        def asked(what, draws):
            body = draws.draw(QUESTIONS | QUESTIONS.flatmap(alterations) | QUESTIONS.flatmap(damaged))
            head = (
                f"POST /{'?' * len(server.token)}/{what} HTTP/1.1\r\nHost: {server.host}\r\n"
                f"Origin: http://{server.host}\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
            ).encode()
            head = draws.draw(st.just(head) | st.just(head) | damaged(head))
            request = head.replace(b"?" * len(server.token), server.token.encode()) + body
            answer = exchange(server, request)
            assert not faults and b"fault of its own" not in answer
            assert not standing(game, "allied")
            if step(game) or standing(game):
                assert b"/submit " in request and server.token.encode() in request
                restore()

        asked()
