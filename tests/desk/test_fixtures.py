"""Hosted games and long games, as a released pbem stored them, open, verify and go on. Never change the fixtures."""

import json
import shutil
from datetime import datetime

import pytest

import outside_verifier
from support import small_game
from support.commands import pbem
from support.friends import FIRE, Friends
from support.friends import local_servers as local_servers
from support.paths import FIXTURES
from support.post import DAY, MINUTE, collect, hand_in, parse, reply, to, words
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays
from support.turns import contents, flat, status


def unpacked(name, folder, time):
    """The stored game, with the clock put back to when its last step was made."""
    shutil.unpack_archive(FIXTURES / f"{name}.tar.xz", folder)
    time.moment = json.loads((folder / "drill/private/mail/journal.json").read_bytes())["turn"]["opened"]
    return folder / "drill"


@pytest.mark.parametrize("dice", ["beacon", "reply"])
def test_a_hosted_game_finishes_its_open_pledge_and_the_guest_proves_it_all(dice, tmp_path, time, servers):
    before = contents(unpacked(f"hosted/{dice}", tmp_path, time) / "steps")
    time.passes(MINUTE)
    game = Friends(tmp_path, time, *servers).resume()
    assert (game.step, game.status["replies_awaited"]) == (3, ["allied"] if dice == "reply" else [])
    assert '"end as a draw", waits for a guest' in game.command("status")
    assert "steps 0 to 3:" in pbem("verify", tmp_path / "archive.zip", "--strict")
    pledge = json.loads((game.root / "private/pledge.json").read_bytes())["value"]["pledge"]

    game.draw()
    assert (game.step, game.dice["draw"]["pledge"], pledge["source"]) == (4, pledge, dice)
    assert small_game.snapshot(game.root)["orders"]["french"]["lines"] == [FIRE["french"]]
    assert "For a backup" in words(game.report())
    game.play("allied")
    assert "steps 0 to 5:" in game.verify_game("--strict")
    assert outside_verifier.verify(game.root) == 6
    assert before.items() <= contents(game.root / "steps").items()


def test_a_suspended_game_is_resumed_with_its_kept_move_its_absence_and_its_announcements(tmp_path, time):
    game = unpacked("long-game/suspended", tmp_path, time)
    suspended_at, before = time.moment, contents(game / "steps")
    time.passes(2 * DAY)
    pbem("mail", game)
    facts = status(game)
    assert [facts[key] for key in ("step", "rules_version", "suspended", "waiting")] == [3, 2, True, []]
    assert facts["missed"] == {"french": 0, "allied": 1}
    for source in (game, tmp_path / "archive.zip"):
        assert "steps 0 to 3:" in pbem("verify", source, "--strict")
        french, allied = (flat(pbem("log", source, "--as", name)) for name in ("french", "allied"))
        assert "Bienvenue à tous." in allied and "He has missed his turn." in french
        assert "He has missed his turn." not in allied

    pbem("resume", game)
    assert not any("from the umpire" in message["Subject"] for message in collect(game))
    pbem("mail", game)
    assert small_game.last_step(game) == 3, 'he has written "wait"'
    hand_in(game, reply(parse((tmp_path / "french.eml").read_bytes()), "go"))
    pbem("mail", game)
    assert small_game.snapshot(game, 4)["orders"]["french"]["lines"] == [FIRE["french"]]
    assert len(to("club@example.org", collect(game))) == 1
    pbem("mail", game)
    due = datetime.fromisoformat(status(game)["deadline"]).timestamp()
    assert due == pytest.approx(suspended_at + (10 + 3) * DAY, abs=MINUTE, rel=0)
    assert "steps 0 to 4:" in pbem("verify", game, "--strict")
    assert before.items() <= contents(game / "steps").items()
