"""The dice can be checked by anyone, foreseen by no player, and repeated from a seed."""

import hmac
import os
import subprocess
import sys
from collections import Counter
from hashlib import sha256
from itertools import count

import pytest

from pbem import rules
from pbem.engine.dice import KeyedDice

from support import small_game
from support.commands import pbem

KEY = bytes(range(32))
STEPS = (1, 2, 3)


def published_face(key, purpose, counter):
    """The scheme as a player would write it: the first byte below 252 of HMAC-SHA-256(key, "purpose:counter:n")."""
    for n in count():
        for byte in hmac.new(key, b"%s:%d:%d" % (purpose.encode(), counter, n), sha256).digest():
            if byte < 252:
                return 1 + byte % 6
    raise AssertionError


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return small_game.start(tmp_path_factory.mktemp("dice"), steps=3)


def test_each_purpose_counts_its_own_dice_by_the_published_scheme():
    dice = KeyedDice(KEY)
    thrown = [(dice.roll("fire"), dice.roll("melee")) for _ in range(500)]
    assert thrown == [(published_face(KEY, "fire", n), published_face(KEY, "melee", n)) for n in range(500)]


def test_every_face_has_the_same_share_of_the_bytes(monkeypatch):
    def face_from(*blocks):
        stream = (bytes([byte]) * 32 for byte in blocks)
        monkeypatch.setattr(hmac, "digest", lambda *_: next(stream))
        return KeyedDice(KEY).roll("fire")

    assert Counter(face_from(byte) for byte in range(252)) == dict.fromkeys(range(1, 7), 42)
    for surplus in range(252, 256):  # these four would favour 1 to 4, so the next block decides
        assert [face_from(surplus, byte) for byte in range(6)] == [1, 2, 3, 4, 5, 6]


def test_faces_and_pairs_of_faces_are_even():
    dice = KeyedDice(KEY)
    pairs = Counter((dice.roll("fire"), dice.roll("fire")) for _ in range(36 * 200))
    assert len(pairs) == 36
    assert sum((seen - 200) ** 2 / 200 for seen in pairs.values()) < 66.6  # chi-squared, 35 degrees, p = 0.001


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("commander", small_game.COMMANDERS)
def test_a_player_can_work_out_each_roll_from_a_key_promised_the_step_before(game, commander, step):
    view = small_game.view(game, commander, step)
    dice = view["seal"]["dice"]
    key = bytes.fromhex(dice["key"])
    assert len(key) == 32
    assert sha256(key).hexdigest() in small_game.report(game, commander, step - 1)
    assert sha256(key).hexdigest() == small_game.view(game, commander, step - 1)["seal"]["dice"]["next"]
    assert dice["key"] in small_game.report(game, commander, step)
    for purpose, faces in dice["rolls"].items():
        assert faces == [published_face(key, purpose, n) for n in range(len(faces))]
    volleys = [event["roll"] for event in view["events"] if event["kind"] == "fire"]
    assert volleys == [10 * published_face(key, "fire", n) + published_face(key, "fire", n + 1) for n in (0, 2)]


def test_no_key_is_shown_before_its_step_and_the_secret_never(game):
    keys = {step: small_game.snapshot(game, step)["dice"]["key"] for step in STEPS}
    secret = (game / "private" / "dice-0000.secret").read_text(encoding="ascii").strip()
    assert len({secret, *keys.values()}) == 4
    for name, data in small_game.contents(game / "steps").items():
        assert secret.encode() not in data
        assert not [step for step, key in keys.items() if step > int(name[:4]) and key.encode() in data]


def test_each_snapshot_has_a_nonce_of_256_bits_that_no_player_sees(game):
    nonces = {small_game.snapshot(game, step)["nonce"] for step in (0, *STEPS)}
    assert [len(bytes.fromhex(nonce)) for nonce in nonces] == [32] * 4
    sent = b"".join(data for name, data in small_game.contents(game / "steps").items() if "state.json" not in name)
    assert not [nonce for nonce in nonces if nonce.encode() in sent]


def test_the_dice_do_not_depend_on_the_orders(game, tmp_path):
    other = small_game.start(tmp_path)
    pbem("submit", other, "-", input=small_game.block(other, "french", "Spare move 0111"))
    small_game.play(other, "french", "pass")
    assert small_game.snapshot(other)["dice"]["key"] == small_game.snapshot(game, 1)["dice"]["key"]


def test_sealed_dice_show_a_player_only_the_commitment(tmp_path, monkeypatch):
    monkeypatch.setattr(rules.load("la-bataille"), "open_dice", False)
    game = small_game.start(tmp_path, steps=1)
    dice = small_game.snapshot(game)["dice"]
    for commander in small_game.COMMANDERS:
        assert small_game.view(game, commander)["seal"]["dice"] == dice | {"key": "", "rolls": {}}
        assert dice["key"] not in small_game.report(game, commander)
    pbem("verify", game)
    assert "0 dice" in pbem("verify", *(small_game.stored(game, "french/view.json", step) for step in (0, 1)))


def test_a_seed_repeats_a_game_byte_for_byte_whatever_its_place_and_players(tmp_path):
    games = []
    for number, place in enumerate(("first-home", "second-home"), start=1):
        game = tmp_path / place / "g"
        pbem("new", game, "--scenario", "gemioncourt", "--seed", "s", "--player", f"french=ney{number}@example.org")
        environment = os.environ | {"PYTHONHASHSEED": str(number)}
        command = [sys.executable, "-m", "pbem", "autoplay", game, "--steps", "2"]
        subprocess.run(command, env=environment, check=True, capture_output=True)
        pbem("amend", game, "dice", "--reason", "restored")
        games.append(small_game.contents(game / "steps"))
    assert games[0] == games[1]
    assert "0003/state.json" in games[0]
    assert not [name for name, data in games[0].items() if b"example.org" in data or b"-home" in data]


def test_steps_hold_no_path_of_a_scenario_or_order_file(tmp_path):
    game = small_game.start(tmp_path / "private-place")
    orders = tmp_path / "private-place" / "private-name.txt"
    orders.write_text("From ney@example.org\n" + small_game.block(game, "french", "pass"), encoding="utf-8")
    pbem("adjudicate", game, orders)
    everything = b"".join(name.encode() + data for name, data in small_game.contents(game / "steps").items())
    assert b"private-" not in everything
    assert b"example.org" not in everything


def test_games_without_a_seed_share_nothing_and_only_seeded_ones_are_called_practice(game, tmp_path):
    first, second = (small_game.start(tmp_path / place, seed=None, steps=1) for place in "ab")
    games = (first, second, game, small_game.start(tmp_path / "c", seed="another", steps=1))
    for field in ("signer", "nonce"):
        assert len({small_game.snapshot(each, 1)[field] for each in games}) == 4
    assert len({small_game.snapshot(each, 1)["dice"]["key"] for each in games}) == 4
    assert all("practice game" in small_game.report(game, "allied", step) for step in (0, *STEPS))
    assert "practice" not in small_game.report(first, "allied")
