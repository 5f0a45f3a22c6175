"""The Great Redoubt by mail, with three players a side."""

import json
import re
import zipfile
from hashlib import sha256
from itertools import pairwise

import pytest

from pbem.engine.dice import KeyedDice

from support.commands import pbem
from support.forgeries import rewrite_history
from support.post import DAY, HOUR, begin, collect, configure, hand_in, parse, reply, step, text, words
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays
from support.redoubt import FIELD, FRENCH, RUSSIANS, SIX, new_game
from support.turns import flat, status, unit

PLAYERS = {who: f"{who.lower()}@example.org" for who in SIX}
OPTIONS = [f"--option={name}" for name in ("command-control", "wing-commands", "free-setup", "flank-attack")]


class Post:
    """Six players who answer their latest reports, and an umpire who saves the replies in `inbox/`."""

    def __init__(self, game):
        self.game = game
        self.reports = begin(game, players=PLAYERS, hold="0 minutes")
        self.sent = list(self.reports.values())

    def answer(self, **orders):
        """Returns the words of each writer's receipt."""
        for who, lines in orders.items():
            (self.game / "inbox" / f"{who}.eml").write_bytes(bytes(reply(self.reports[who], f"{lines}\nend")))
        pbem("mail", self.game)
        receipts = {}
        for message in collect(self.game):
            who = message["X-Pbem-Seat"]
            assert message["To"] == PLAYERS[who]
            self.sent.append(message)
            if attachment(message, "view.json"):
                self.reports[who] = message
            else:
                receipts[who] = words(message)
        return receipts

    def all_pass(self):
        self.answer(**dict.fromkeys(status(self.game)["waiting"], "pass"))


def attachment(message, name):
    return next((part.get_payload(decode=True) for part in message.walk() if part.get_filename() == name), None)


def key_in(message):
    return re.search(r"(?m)^orders gr \w+ step \d+ key (\S+)", text(message))[1]


def snapshots(archive):
    with zipfile.ZipFile(archive) as files:
        return [json.loads(files.read(name)) for name in sorted(files.namelist()) if name.endswith("/state.json")]


def test_six_players_play_to_the_end_and_the_archive_opens_every_roll(tmp_path):
    game = new_game(tmp_path, *OPTIONS, scenario=FIELD.replace("turns = 6", "turns = 3"))
    post = Post(game)
    post.answer(russian="pass", Barclay="Korff place 1310", Bagration="pass")
    post.answer(french="pass", Davout="pass", Murat="Gen-Murat flank shallow")
    post.answer(french="dispatch Davout: Well done.\npass", Davout="all fire; all assault", Murat="Lorge assault 1106")
    assert "Well done." not in words(post.reports["Davout"])
    post.all_pass()
    assert "Well done." in words(post.reports["Davout"])
    assert "--as" in pbem("archive", game, "-o", tmp_path / "early.zip", status=1)
    for _ in range(4):
        before_the_end = list(post.sent)
        drafts = {who: pbem("draft", game, "--as", who).splitlines()[1:-1] for who in status(game)["waiting"]}
        post.answer(**{who: "\n".join(lines) for who, lines in drafts.items()})
    assert (status(game)["over"], step(game)) == (True, 8)
    assert all("the game is over" in post.reports[who]["Subject"] for who in SIX)

    pbem("archive", game, "-o", archive := tmp_path / "gr.zip")
    records = [snapshot["dice"] for snapshot in snapshots(archive)]
    mailed = b"".join(part.get_payload(decode=True) or b"" for message in before_the_end for part in message.walk())
    for earlier, record in pairwise(records):
        assert record["key"].encode() not in mailed
        assert sha256(key := bytes.fromhex(record["key"])).hexdigest() == earlier["next"]
        assert earlier["next"].encode() in mailed
        for purpose, faces in record["rolls"].items():
            assert faces == [KeyedDice(key).face(purpose, counter) for counter in range(len(faces))]
    thrown = [(purpose, face) for record in records for purpose, faces in record["rolls"].items() for face in faces]
    assert {"fire", "melee", "morale", "leader", "captured", "entry"} <= {purpose for purpose, _ in thrown}
    assert re.search(rf"All +{len(thrown)} ", pbem("dice", game))

    for who in SIX:
        (tmp_path / who).mkdir()
        for name in ("view.json", "view.json.sig"):
            (tmp_path / who / name).write_bytes(attachment(post.reports[who], name))
    views = [tmp_path / who / "view.json" for who in SIX]
    proof = flat(pbem("verify", archive, "--strict", "--against", *views))
    assert "agrees with the 6 views" in proof
    assert f"{len(thrown)} dice" in proof


@pytest.mark.parametrize("forgery", ["the die", "the turn"])
def test_verify_catches_an_umpire_who_tampered_with_a_secret_roll(tmp_path, forgery):
    game = new_game(tmp_path, "--option=flank-attack")
    pbem("adjudicate", game, "-", "--force", input="orders gr Murat step 1\nReserve flank deep\nend")
    pbem("end", game, "--reason", "Enough.")
    pbem("verify", game, "--strict")

    def tamper(snapshot):
        if forgery == "the die":
            snapshot["dice"]["rolls"]["entry"][0] = snapshot["dice"]["rolls"]["entry"][0] % 6 + 1
        else:
            snapshot["state"]["position"]["flank"]["turn"] += 1

    rewrite_history(game, 1, tamper)
    assert "failed at step 1" in pbem("verify", game, status=1)


def test_the_set_up_and_the_flank_attack_are_ordered_and_checked_by_mail(tmp_path):
    game = new_game(tmp_path, *OPTIONS)
    post = Post(game)
    assert status(game)["waiting"] == list(RUSSIANS)
    receipts = post.answer(russian="pass", Barclay="Korff place 1020", Bagration="pass", Davout="Friant place 1203")
    assert "1020 is neither a placement hex nor beside one" in receipts["Barclay"]
    assert "Refused [order-turn]" in receipts["Davout"]
    post.answer(Barclay="Korff place 1309 then form line 8")
    assert (unit(game, "Korff")["at"], unit(game, "Korff")["formation"]) == ("1309", "line")

    assert status(game)["waiting"] == list(FRENCH)
    receipts = post.answer(french="Guard flank deep", Davout="I-Corps flank deep", Murat="Lorge place 1206")
    assert "Guard is not of I Corps or a reserve cavalry corps" in receipts["french"]
    assert "1206 is not behind the French start line" in receipts["Murat"]
    post.answer(french="Guard place 1603", Murat="Lorge flank deep")
    assert "The French announce a deep flank attack." in words(post.reports["Barclay"])
    assert "Gen-Davout commands Friant and Lorge" in words(post.reports["Murat"])

    assert "has not come up yet" in post.answer(Davout="Friant enter 1011")["Davout"]
    pbem("amend", game, "arrival", "flank", "turn=2", "--reason", "To save time.")
    post.answer()
    assert all(
        "To save time." in words(post.reports[who]) and "is now 2" not in words(post.reports[who]) for who in SIX
    )
    assert "is now 2" in flat(pbem("report", game, "--as", "umpire"))
    post.all_pass()
    post.all_pass()
    assert "may enter at 1011, 1012 or 1013" in words(post.reports["Davout"])
    receipts = post.answer(french="pass", Davout="Friant enter 1012 then move 1112", Murat="Lorge enter 1008")
    assert "Lorge cannot enter at 1008" in receipts["Murat"]
    assert "Still off the map: Gen-Davout." in receipts["Davout"]
    assert "Lorge has not entered yet" in post.answer(Murat="Lorge move 1013")["Murat"]
    post.answer(Murat="Lorge enter 1013")
    assert [unit(game, id)["at"] for id in ("Friant", "Lorge", "Gen-Davout")] == ["1112", "1013", None]


def test_each_commander_has_his_own_view_and_key(tmp_path):
    game = new_game(tmp_path)
    reports = begin(game, players=PLAYERS)
    assert len({key_in(reports[who]) for who in SIX}) == 6
    known = {who: json.loads(attachment(reports[who], "view.json"))["body"]["known"]["units"] for who in FRENCH}
    assert {who: [each["id"] for each in units] for who, units in known.items()} == {
        "french": ["Gen-Napoleon", "Guard"],
        "Davout": ["Gen-Davout", "Friant"],
        "Murat": ["Gen-Murat", "Lorge"],
    }
    assert "not yours" in hand_in(game, reply(reports["french"], "Friant halt\nend"), status=1)
    borrowed = f"orders gr Davout step 1 key {key_in(reports['french'])}\nFriant halt\nend"
    hand_in(game, reply(reports["Davout"], borrowed, quote=False), status=1)
    assert status(game)["waiting"] == list(FRENCH)


def test_each_commanders_deadline_runs_from_his_own_report(tmp_path, time):
    """Murat's report is sent two days after the others, so the step waits two days longer for him alone."""
    game = new_game(tmp_path)
    configure(game, PLAYERS, {"length": "3 days", "reminder": "1 day", "grace": "1 hour"})
    pbem("mail", game)
    (late,) = (path for path in (game / "outbox").iterdir() if parse(path.read_bytes())["To"] == PLAYERS["Murat"])
    for path in set((game / "outbox").iterdir()) - {late}:
        path.unlink()
    pbem("mail", game)
    time.passes(2 * DAY - HOUR)
    late.unlink()
    pbem("mail", game)

    def reminded_after(length):
        time.passes(length)
        pbem("mail", game)
        messages = collect(game)
        pbem("mail", game)
        return {message["X-Pbem-Seat"] for message in messages if "reminder" in message["Subject"]}

    assert reminded_after(2 * HOUR) == {"french", "Davout"}
    assert (reminded_after(DAY + HOUR), step(game)) == (set(), 0)
    assert (reminded_after(DAY), step(game)) == ({"Murat"}, 0)
    assert (reminded_after(DAY), step(game)) == (set(), 1)
