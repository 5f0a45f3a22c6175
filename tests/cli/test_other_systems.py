"""What goes wrong on Windows and macOS, imitated here."""

import os
import subprocess
import sys
from pathlib import Path

import click
import pytest

from pbem import system
from pbem.cli.main import main

from support import small_game
from support.commands import pbem
from support.friends import local_servers as local_servers
from support.post import begin, configure, standing
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays
from support.turns import flat, status


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(system, "is_windows", lambda: True)


@pytest.fixture
def held_open(monkeypatch):
    """Add a file's name to it, and as on Windows that file can be neither renamed nor deleted."""
    names = set()

    def refusing(real):
        def call(path, *more, **keywords):
            if Path(path).name in names and Path(path).parent.name in ("inbox", "outbox"):
                raise PermissionError(13, "The file is being used by another process", str(path))
            return real(path, *more, **keywords)

        return call

    for name in ("rename", "replace", "unlink"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))
    return names


def test_a_message_that_is_open_elsewhere_is_sent_once_and_holds_up_no_other(tmp_path, servers, held_open):
    game, (smtp, _) = small_game.start(tmp_path), servers
    configure(game, deadline={"length": "3 days"}, smtp=smtp.address)
    held_open.add("0000-french-report.eml")
    for _ in range(3):
        pbem("mail", game)
    assert [each["To"] for each in smtp.taken] == ["french@example.org", "allied@example.org"]
    assert status(game)["deadline"] and status(game)["unsent"] == 0
    held_open.clear()
    pbem("mail", game)
    assert ([path.name for path in (game / "outbox").iterdir()], len(smtp.taken)) == (["sent"], 2)


@pytest.mark.parametrize("command", ["adjudicate", "mail"])
def test_an_order_file_that_is_open_elsewhere_is_read_once_and_again_when_it_is_saved(tmp_path, held_open, command):
    game = small_game.start(tmp_path)
    path = game / "inbox" / "orders.txt"
    path.write_text(small_game.block(game, "french", "Foot fire Guard"), encoding="utf-8")
    held_open.add(path.name)
    pbem(command, game)
    pbem("adjudicate", game, "-", input=small_game.block(game, "allied", "pass"))
    path.write_text(small_game.block(game, "french", "Spare move 0109"), encoding="utf-8")
    pbem(command, game)
    assert small_game.snapshot(game, 3)["orders"]["french"]["lines"] == ["Spare move 0109"]
    held_open.clear()
    pbem("mail", game)
    assert sorted(each.name for each in (game / "inbox").rglob("*")) == [
        "0001-orders.txt",
        "0003-orders.txt",
        "accepted",
    ]


def test_an_order_file_that_cannot_be_read_waits_and_its_writer_is_not_overruled(tmp_path, time, monkeypatch):
    game = small_game.start(tmp_path)
    begin(game, deadline={"length": "1 hour", "strict": True})
    (game / "inbox" / "orders.txt").write_text(small_game.block(game, "french", "pass"), encoding="utf-8")
    real = Path.open

    def locked(path, *more, **keywords):
        if path.name == "orders.txt":
            raise PermissionError(13, "Permission denied")
        return real(path, *more, **keywords)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", locked)
        time.passes(7200)
        assert "open in another program" in pbem("mail", game)
    assert (status(game)["step"], standing(game)) == (0, [])
    pbem("mail", game)
    assert small_game.snapshot(game, 1)["orders"]["french"]["lines"] == ["pass"]


def test_on_windows_only_paths_are_expanded(tmp_path, monkeypatch, windows, capsys):
    game = small_game.start(tmp_path)
    small_game.start(tmp_path, name="second")
    monkeypatch.setenv("GAMES", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    seen, real = [], click.Group.main
    monkeypatch.setattr(
        click.Group, "main", lambda self, *more, **given: seen.append(given) or real(self, *more, **given)
    )
    main(["amend", "$GAMES/drill", "dice", "--reason", "$GAMES*"], standalone_mode=False)
    assert seen[0]["windows_expand_args"] is False
    assert small_game.snapshot(game)["act"]["reason"] == "$GAMES*"
    assert pbem("status", "$GAMES/sec*", "$GAMES/d???l").count("Commanders:") == 2
    assert "does not exist" in pbem("status", "none*", status=1)


def test_on_windows_a_hint_has_double_quotes(tmp_path, windows):
    assert f'pbem log "{tmp_path / "my demo"}"' in pbem("demo", tmp_path / "my demo")


def test_a_draft_has_no_accents_for_a_shell_to_garble(tmp_path):
    pbem("new", tmp_path / "g", "--scenario", "shevardino")
    assert "Bruyères" in pbem("report", tmp_path / "g", "--as", "french")
    assert all(pbem(command, tmp_path / "g", "--as", "french").isascii() for command in ("draft", "form"))


def test_the_files_that_macos_leaves_on_a_stick_change_nothing(tmp_path):
    game = small_game.start(tmp_path, steps=1)
    reports = begin(game)
    pbem("submit", game, "-", input=small_game.block(game, "allied", "pass"))
    (game / "inbox" / "mail.eml").write_bytes(bytes(reports["french"]))
    for path in [*game.rglob("*"), game]:
        path.with_name(f"._{path.name}").write_bytes(b"\0\5\26\7\0\2\0\0Mac OS X")
    pbem("mail", game)
    pbem("verify", game)
    pbem("archive", game, "--as", "umpire", "-o", tmp_path / "game.zip")
    assert status(game)["step"] == 2


def run_apart(*arguments, **streams):
    return subprocess.run([sys.executable, "-m", "pbem", *map(str, arguments)], stderr=subprocess.PIPE, **streams)


@pytest.mark.parametrize("arguments", [["--help"], ["scenario", "copy", "-h"], ["autoplay", "GAME", "--steps", "1"]])
def test_a_closed_pipe_is_no_error(tmp_path, arguments):
    game, (reader, writer) = small_game.start(tmp_path), os.pipe()
    os.close(reader)
    done = run_apart(*(game if each == "GAME" else each for each in arguments), stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_pass_keeps_a_log_even_without_a_console(tmp_path, monkeypatch):
    game, log = small_game.start(tmp_path), tmp_path / "pbem.log"
    configure(game)
    assert pbem("mail", game, "--log", log) == ""
    for stream in ("stdout", "stderr"):
        monkeypatch.setattr(sys, stream, None)
    with pytest.raises(SystemExit, match="1"):
        main(["mail", str(tmp_path / "none"), "--log", str(log)])
    done, failed = log.read_text("utf-8").splitlines()
    assert "drill: Send, and then delete" in done
    assert "FAILED:" in failed and "does not exist" in flat(failed)
