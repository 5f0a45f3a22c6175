"""A club's game from `pbem login` on, through Dovecot and a real SMTP server."""

import os
import re
import shlex
import tomllib
from pathlib import Path

import keyring
import pytest
from keyring.backend import KeyringBackend

from pbem.desk import self_test
from pbem.mail.transport import providers

from support import small_game
from support.commands import pbem
from support.mail_servers import HOST, PASSWORD, dovecot_server, smtp_server
from support.post import DAY, HOUR, JUDGE, PLAYERS, reply, text, to, words
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays
from support.turns import flat, status

UMPIRE, OBSERVER, NEWCOMER = "umpire@example.org", "club@example.org", "newcomer@example.org"


class Store(KeyringBackend):
    priority, kept = 1, {}

    def get_password(self, service, username):
        return self.kept.get((service, username))

    def set_password(self, service, username, password):
        self.kept[service, username] = password


@pytest.fixture
def store(monkeypatch):
    monkeypatch.setattr(Store, "kept", {})
    monkeypatch.setattr(keyring.core, "_keyring_backend", Store())
    return Store.kept


class Delivering(list):
    """What the SMTP server has taken. The judge's own mail goes on to his mailbox."""

    def __init__(self, dovecot):
        self.dovecot = dovecot

    def append(self, message):
        if message["To"] == JUDGE:
            self.dovecot.deliver(message)
        else:
            super().append(message)


@pytest.fixture(scope="module")
def servers():
    with dovecot_server() as dovecot, smtp_server(dovecot.context) as smtp:
        yield dovecot, smtp


@pytest.fixture
def game(tmp_path, servers, monkeypatch):
    """The only provider that pbem knows here is ours, on 127.0.0.1."""
    dovecot, smtp = servers
    smtp.taken = Delivering(dovecot)
    ours = providers.Provider("Ours", ("example.org",), f"{HOST}:{dovecot.port}", smtp.address, "Ask for one.")
    monkeypatch.setattr(providers, "PROVIDERS", (ours,))
    monkeypatch.delenv("PBEM_MAIL_PASSWORD", raising=False)
    game = small_game.start(tmp_path, *(f"--player={name}={address}" for name, address in PLAYERS.items()))
    set_up(game, "[mail]", f"ca_file = '{dovecot.ca_file}'")
    return game


def set_up(game, table, *lines):
    path = game / "game.toml"
    path.write_text(path.read_text("utf-8").replace(f"\n{table}\n", "\n".join(["", table, *lines, ""])), "utf-8")


def log_in(game, *answers, status=0):
    return flat(pbem("login", game, input="".join(f"{each}\n" for each in answers), status=status))


def test_login_fills_in_the_servers_proves_the_path_and_keeps_the_password(game, store, servers):
    said = log_in(game, "no address", JUDGE, PASSWORD)
    assert "not a mail address" in said and "It has come, to INBOX" in said
    settings = (game / "game.toml").read_text("utf-8")
    assert tomllib.loads(settings)["mail"]["smtp"] == servers[1].address
    assert "# Each commander's mail address" in settings
    assert PASSWORD not in said + settings
    assert list(store.values()) == [PASSWORD]
    assert "mail can be sent" in pbem("mail", game, "--test")


def test_login_asks_for_the_servers_of_another_provider(game, store, servers, monkeypatch):
    monkeypatch.setattr(providers, "PROVIDERS", ())
    log_in(game, JUDGE, "imap example", f"{HOST}:{servers[0].port}", servers[1].address, "", PASSWORD)
    assert "mail can be fetched" in pbem("mail", game, "--test")


def test_without_a_store_login_says_how_else_to_give_the_password(game, monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", None)
    assert "variable PBEM_MAIL_PASSWORD, or under [mail] in game.toml give a password_command" in log_in(
        game, JUDGE, PASSWORD
    )
    assert 'Run "pbem login"' in flat(pbem("mail", game, "--test", status=1))


@pytest.mark.parametrize(
    ("answers", "why"),
    [
        ([JUDGE, "wrong"], "refused the login"),
        (["judge@outlook.com"], "Outlook.com is not practical"),
        (["judge@hotmail.co.uk"], "Gmail account"),
        ([JUDGE, PASSWORD], "has not come"),
    ],
)
def test_a_login_that_fails_changes_nothing(game, store, servers, monkeypatch, answers, why):
    monkeypatch.setattr(self_test, "PATIENCE", 0)
    before = small_game.contents(game)
    assert why in log_in(game, *answers, status=1)
    assert (small_game.contents(game), store) == (before, {})


def test_a_club_game_with_an_absence_a_protest_a_drop_out_a_correction_and_an_observer(game, store, servers, time):
    dovecot, smtp = servers
    set_up(game, "[deadline]", 'length = "3 days"', 'hour = "20:00"')
    set_up(game, "[mail]", f'umpire = "{UMPIRE}"', f'observers = ["{OBSERVER}"]')
    log_in(game, JUDGE, PASSWORD)

    def later(seconds=60):
        time.passes(seconds)
        pbem("mail", game)

    def latest(who):
        return to(who, smtp.taken)[-1]

    def write(who, typed):
        dovecot.deliver(reply(latest(who), typed))
        later()

    def obey(message, *changes):
        command = re.search(r"(?m)^ +pbem (.*)", text(message))[1]
        pbem(*shlex.split(command.replace(*changes)))
        later()

    later()
    write("french", "away 5 days")
    later(6 * DAY)
    assert (status(game)["step"], status(game)["missed"]["french"]) == (0, 0)
    write("french", "Foot fire Guard\ngo\nend")
    assert "your move" in latest("allied")["Subject"]

    write("allied", "protest Foot cannot see me from there.\nend")
    assert "A protest holds the game" in words(latest("french"))
    later(3 * DAY)
    obey(latest(UMPIRE), "YOUR RULING", "It can: the hexes adjoin.")
    assert "the hexes adjoin" in words(latest("allied"))

    for _ in range(5):
        later(DAY)
    assert (status(game)["step"], status(game)["missed"]["allied"]) == (2, 1)
    write("french", "Foot fire Guard\nend")
    obey(latest(UMPIRE), "NEW-ADDRESS", NEWCOMER)
    assert "The game so far" in words(latest(NEWCOMER))
    pbem("amend", game, "unit", "Guard", "facing=7", "--keep-orders", "--reason", "The counter was knocked.")
    later()
    assert "stands: you need not send it again" in words(latest("french"))
    later(HOUR)
    assert small_game.snapshot(game, 5)["orders"]["french"]["lines"] == ["Foot fire Guard"]
    write(NEWCOMER, "resign drill\ngo\nend")

    assert status(game)["winner"] == "french"
    assert [each["Subject"] for each in to(OBSERVER, smtp.taken)] == [f"[drill] after step {n}" for n in range(7)]
    secrets = ("cannot see me", "hexes adjoin")
    assert not any(
        secret in words(each) for who in ("french", OBSERVER) for each in to(who, smtp.taken) for secret in secrets
    )
    pbem("verify", game, "--strict")
    if folder := os.environ.get("PBEM_KEEP_MAIL"):
        for number, message in enumerate(smtp.taken):
            Path(folder, f"{number:02}.eml").write_bytes(bytes(message))
