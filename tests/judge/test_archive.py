"""The archive: what it holds, that it can be checked, and that damage is refused."""

import json
import os
import shutil
import subprocess
import zipfile
from hashlib import sha256

import pytest

from support.commands import pbem
from support.forgeries import rewrite_history
from support.turns import key, move, send


@pytest.fixture
def played(game):
    send(game, "dispatch umpire: Alliedsecret", who="allied")
    move(game, "1/92 move to 0508 then fire 0507")
    move(game, "pass", who="allied")
    return game


def archived(game, *options, name="game.zip"):
    pbem("archive", game, "-o", game.parent / name, *options)
    return game.parent / name


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rezipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def test_a_running_game_is_archived_only_for_somebody(played):
    assert "--as french or --as allied" in pbem("archive", played, "-o", played.parent / "a.zip", status=1)
    assert "no commander" in pbem("archive", played, "-o", played.parent / "a.zip", "--as", "Ney", status=1)
    assert not (played.parent / "a.zip").exists()


def test_a_share_holds_one_commanders_files_and_nothing_of_the_enemys(played):
    files = members(archived(played, "--as", "french"))
    steps = {f"steps/000{n}/french/{file}" for n in range(3) for file in ("view.json", "view.json.sig", "report.txt")}
    extras = {"README.txt", "allowed_signers", "SHA256SUMS", "SHA256SUMS.sig", "rules/frozen.json", "rules/rules.md"}
    assert set(files) == steps | extras | {"steps/0001/orders/french-1.txt"}
    everything = b"".join(files.values()).decode()
    assert "Alliedsecret" not in everything
    assert key(played, "allied") not in everything
    assert {unit["side"] for unit in json.loads(files["rules/frozen.json"])["units"]} == {"french"}


def test_a_finished_game_is_archived_whole_with_its_dice_keys_but_no_private_key(played):
    pbem("end", played, "--reason", "Enough.")
    files = members(archived(played))
    stored = {p.relative_to(played).as_posix(): p.read_bytes() for p in played.glob("steps/**/*") if p.is_file()}
    assert {name: data for name, data in files.items() if name.startswith("steps/")} == stored
    first, second = (json.loads(files[f"steps/000{n}/state.json"])["dice"] for n in (0, 1))
    assert sha256(bytes.fromhex(second["key"])).hexdigest() == first["next"]
    for secret in (played / "private").iterdir():
        assert not secret.read_bytes().strip() or secret.read_bytes().strip() not in b"".join(files.values())
    assert members(archived(played, "--as", "allied")) == files
    assert "a full replay" in pbem("verify", played.parent / "game.zip", "--strict", "--reports")


def test_the_same_game_gives_the_same_bytes_wherever_and_whenever_it_lies(played, tmp_path):
    copy = shutil.copytree(played, tmp_path / "elsewhere" / "copy")
    (copy / "steps" / "0001" / ".DS_Store").write_bytes(b"left by a file browser")
    for path in copy.rglob("*"):
        os.utime(path, (10**9, 10**9))
    assert archived(copy, "--as", "umpire").read_bytes() == archived(played, "--as", "umpire").read_bytes()


@pytest.mark.parametrize("reader", ["french", "umpire"])
def test_an_archive_is_checked_against_views_and_a_rewritten_game_fails(played, tmp_path, reader):
    sent = shutil.copytree(played / "steps" / "0002", tmp_path / "sent")
    views = [sent / who / "view.json" for who in ("french", "allied")]
    assert "agrees with the 2 views" in pbem("verify", archived(played, "--as", reader), "--against", *views)
    rewrite_history(played, 1, lambda snapshot: snapshot.update(nonce="00" * 32))
    forged = archived(played, "--as", reader)
    assert "Verified" in pbem("verify", forged)
    for view in views:
        assert "failed at step 2" in pbem("verify", forged, "--against", view, status=1)


@pytest.mark.parametrize("reader", ["french", "umpire"])
def test_any_file_changed_removed_or_added_is_named(played, reader):
    path = archived(played, "--as", reader)
    files = members(path)
    assert "Verified" in pbem("verify", rezipped(path, files))
    for name in (name for name in files if not name.startswith(("steps/0000", "steps/0002"))):
        without = {other: data for other, data in files.items() if other != name}
        for damaged in (without, without | {name: b"x" + files[name][1:]}):
            assert name.removesuffix(".sig") in pbem("verify", rezipped(path, damaged), status=1)
    assert "../evil was added" in pbem("verify", rezipped(path, files | {"../evil": b""}), status=1)
    shortened = {name: data for name, data in files.items() if not name.startswith("steps/0002")}
    assert "steps/0002/" in pbem("verify", rezipped(path, shortened), status=1)


ZIPPED_AGAIN = {
    "by Windows": lambda files: {f"game/{name}": data for name, data in (files | {"Thumbs.db": b""}).items()},
    "by PowerShell": lambda files: {f"game/{name}".replace("/", "\\"): data for name, data in files.items()},
    "by macOS": lambda files: {
        "my game/": b"",
        "my game/steps/0001/.DS_Store": b"",
        **{f"my game/{name}": data for name, data in files.items()},
        **{f"__MACOSX/my game/{name}".replace("/view", "/._view"): b"" for name in files},
    },
}


@pytest.mark.parametrize("how", ZIPPED_AGAIN)
@pytest.mark.parametrize("reader", ["french", "umpire"])
def test_an_archive_that_was_unpacked_and_zipped_again_is_checked_as_before(played, reader, how):
    path = archived(played, "--as", reader)
    files, verdict = members(path), pbem("verify", path)
    assert pbem("verify", rezipped(path, ZIPPED_AGAIN[how](files))) == verdict
    added = ZIPPED_AGAIN[how](files | {"letter.txt": b""})
    assert "letter.txt was added" in pbem("verify", rezipped(path, added), status=1)


def test_a_share_that_is_still_unpacked_says_what_to_do(played, tmp_path):
    shutil.unpack_archive(archived(played, "--as", "french"), tmp_path / "share")
    assert "Zip the folder again" in pbem("verify", tmp_path / "share", status=1)
    assert "Verified" in pbem("verify", shutil.make_archive(tmp_path / "again", "zip", tmp_path, "share"))


def test_a_damaged_zip_is_refused_by_verify_and_replay(played):
    path, page = archived(played, "--as", "french"), played.parent / "replay.html"
    sound = path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        inside = archive.getinfo("steps/0001/french/view.json").header_offset + 200
    flipped = sound[:inside] + bytes([sound[inside] ^ 0xFF]) + sound[inside + 1 :]
    for data, why in (
        (b"", "damaged or cut short"),
        (sound[: len(sound) // 2], "damaged or cut short"),
        (flipped, "steps/0001/french/view.json is damaged"),
        (rezipped(path, {"letter.txt": b"Dear Sir"}).read_bytes(), "holds no steps/"),
    ):
        path.write_bytes(data)
        assert why in pbem("verify", path, status=1)
        assert why in pbem("replay", path, "-o", page, status=1)
    assert not page.exists()


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_second_file_of_one_name_cannot_hide_behind_the_first(played):
    path = archived(played, "--as", "french")
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("steps/0001/french/report.txt", "You lost.")
    assert "holds steps/0001/french/report.txt twice" in pbem("verify", path, status=1)


def test_a_share_is_not_replayed_and_another_key_is_refused(played, field, tmp_path):
    share = archived(played, "--as", "french")
    assert "no step is replayed" in pbem("verify", share, "--reports")
    assert "cannot pass --strict" in pbem("verify", share, "--strict", status=1)
    pbem("new", tmp_path / "other", "--scenario", field)
    assert "umpire's key" in pbem("verify", share, "--signers", tmp_path / "other" / "allowed_signers", status=1)


def test_a_damaged_game_does_not_replace_a_sound_archive(played):
    sound = archived(played, "--as", "umpire").read_bytes()
    (played / "steps" / "0001" / "french" / "report.txt").write_bytes(b"You won.")
    assert "french/report.txt" in pbem("archive", played, "-o", played.parent / "game.zip", "--as", "umpire", status=1)
    assert (played.parent / "game.zip").read_bytes() == sound


@pytest.mark.skipif(
    not (os.environ.get("CI") or all(map(shutil.which, ("ssh-keygen", "sha256sum")))), reason="no tools"
)
def test_the_commands_in_its_readme_check_it_without_pbem(played, tmp_path):
    with zipfile.ZipFile(archived(played, "--as", "french")) as archive:
        archive.extractall(folder := tmp_path / "unpacked")
    lines = [line.strip() for line in (folder / "README.txt").read_text(encoding="utf-8").splitlines()]
    commands = [line for line in lines if line.startswith(("cut ", "ssh-keygen ", "sha256sum "))]
    assert len(commands) == 4
    said = [
        subprocess.run(c, shell=True, cwd=folder, check=True, capture_output=True, text=True).stdout for c in commands
    ]
    assert said[0].split()[1] in pbem("report", played, "--as", "french", "--step", 0)


def test_a_copy_of_the_folder_carries_the_game_on(played, tmp_path):
    heir = shutil.copytree(played, tmp_path / "heir" / "qb1")
    pbem("amend", heir, "dice", "--reason", "A new umpire.")
    move(heir, "pass")
    assert "steps 0 to 4" in pbem("verify", heir, "--against", played / "steps" / "0002" / "french" / "view.json")
