"""Whatever comes as mail is obeyed, answered or set aside. It never stops the game or spoils earlier orders."""

import shutil

from hypothesis import given

from pbem.desk.incoming.routing import route
from pbem.desk.office import Office
from pbem.judge.game import Game
from pbem.mail.read.letter import read_letter

from support.fuzz import examples, outcome
from support.fuzz_mail import messages
from support.post import JUDGE, PLAYERS, begin, collect, standing
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays
from support.turns import contents, key, send


def test_any_message_is_dealt_with(game, tmp_path):
    subject = begin(game)["french"]["Subject"]
    send(game, "8Cuir halt")
    collect(game)
    saved, steps = contents(game / "pending"), contents(game / "steps")
    journal = shutil.copytree(game / "private" / "mail", tmp_path / "saved")
    path = tmp_path / "reply.eml"

    @examples(70)
    @given(messages(subject, f"orders qb1 french step 1 key {key(game, 'french')}"))
    def handed_in(data):
        shutil.rmtree(game / "private" / "mail")
        shutil.copytree(journal, game / "private" / "mail")
        for name, stored in saved.items():
            (game / "pending" / name).write_bytes(stored)
        path.write_bytes(data)
        letter, offices = read_letter(data), [Office(Game(game))]
        way = route(letter, offices)
        assert way.keyed + way.named + way.guessed in ([], offices)
        _, said = outcome("submit", game, path)
        answers = collect(game)
        assert "These orders are accepted" in said or standing(game) == ["8Cuir halt"]
        for answer in answers:
            is_for_the_umpire = letter.failure or answer["Subject"].endswith("for the umpire: french writes")
            assert answer["To"] == (JUDGE if is_for_the_umpire else PLAYERS["french"])
        assert letter.may_be_a_persons or letter.failure or not answers
        assert not list(game.glob("private/mail/unread/*"))
        assert contents(game / "steps") == steps

    handed_in()
