"""game.toml as people save and type it gives the same settings, or a refusal that names the place."""

import pytest

from pbem.errors import PbemError
from pbem.judge.settings.reader import read_settings

CLEAN = '[players]\nfrench = "french@example.org"\nallied = "computer"\n[mail]\nfolder = "Armées"\nhold = "1 hour"\n'


def read(folder, data):
    (folder / "game.toml").write_bytes(data)
    return read_settings(folder)


SAVED = {
    "Notepad": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "PowerShell": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "capitals": CLEAN.replace("computer", "Computer").replace("hour", "HOUR").encode(),
    "no-break space in a time": CLEAN.replace("1 hour", "1\u00a0hour").encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_it_is_read_however_it_was_saved(tmp_path, how):
    settings = read(tmp_path, SAVED[how])
    assert settings.players == {"french": "french@example.org", "allied": "computer"}
    assert (settings.account.folder, settings.hold) == ("Armées", 3600)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("allied", "French"), "players.French: is given already, as french"),
        (CLEAN + 'maildir = "C:\\new\\battles"', "mail.maildir: a backslash was read as an escape"),
        (CLEAN + 'account = "none.toml"', "game.toml: mail.account: .*none.toml cannot be read"),
        (CLEAN + 'account = "."', "game.toml: mail.account: .* is a folder"),
        (CLEAN.replace("hold ", "hold\u00a0"), "line 6: .* no-break"),
        (f"```toml\n{CLEAN}```", "line 1: not valid TOML"),
        ("{\\rtf1 " + CLEAN, "rich-text"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_slip_is_named(tmp_path, text, cause):
    with pytest.raises(PbemError, match=cause):
        read(tmp_path, text.encode())


def test_a_style_that_the_computer_lacks_is_named(tmp_path):
    with pytest.raises(PbemError, match=r'computer\.style: There is no style "bold"'):
        read(tmp_path, b'[computer]\nstyle = "bold"')
