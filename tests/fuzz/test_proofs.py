"""A view file or an archive that was damaged or altered is refused clearly, and never verifies."""

import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbem.errors import PbemError
from pbem.ledger.signers import allowed_signers, read_signers

from support.commands import pbem
from support.fuzz import SCENARIOS, alterations, damaged, examples, outcome
from support.post import without_delays as without_delays
from support.turns import contents, move, status


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_an_altered_view_is_checked_or_refused_and_never_verifies(tmp_path, scenario):
    game = tmp_path / "g"
    pbem("new", game, "--scenario", scenario, "--seed", "fuzz")
    who = status(game)["waiting"][0]
    orders = f"orders g {who} step 1\nall halt\nall march to 0505\nstanding all retreat default\nend"
    path = game / "steps" / "0000" / who / "view.json"
    sound = path.read_bytes()

    unit = next(seat for seat in json.loads(sound)["body"]["seats"] if seat["name"] == who)["units"][0]
    commands = [[name] for name in ("report", "log", "dice", "summary", "form", "draft", "map")]
    commands += [["moves", unit], ["replay", "-o", tmp_path / "replay.html"]]

    @examples(7)
    @given(alterations(sound) | damaged(sound), st.sampled_from(commands))
    def read(data, command):
        path.write_bytes(data)
        before = contents(game)
        _, said = outcome("check", path, "-", input=orders)
        assert "view.json" in said or "standard input" in said
        outcome(command[0], path, *command[1:])
        assert outcome("verify", path)[0] == (data == sound)
        assert contents(game) == before

    read()


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return buffer.getvalue()


NAMES = ["steps/999999999/french/view.json", "steps/0002/state.json", "steps/0001/x/view.json", "a/SHA256SUMS", "../é"]


@pytest.mark.parametrize("reader", ["french", "umpire"])
def test_an_archive_verifies_only_with_all_its_files_intact(game, tmp_path, reader):
    move(game, "1/92 move to 0508 then fire 0507")
    path, page = tmp_path / "game.zip", tmp_path / "replay.html"
    pbem("archive", game, "-o", path, "--as", reader)
    sound = path.read_bytes()
    files, list_at = members(sound), sound.index(b"PK\x01\x02")

    def one_changed(name):
        ways = damaged(files[name]) | (alterations(files[name]) if name.endswith(".json") else st.nothing())
        return ways.map(lambda data: files | {name: data})

    def moved(name, to):
        return {to if each == name else each: data for each, data in files.items()}

    def overwritten(place, byte):
        return sound[:place] + bytes([byte]) + sound[place + 1 :]

    name = st.sampled_from(sorted(files))
    altered = name.flatmap(one_changed) | st.builds(moved, name, st.sampled_from(NAMES))
    in_the_list = st.builds(overwritten, st.integers(list_at, len(sound) - 1), st.integers(0, 255))

    commands = [["report"], ["log"], ["dice"], ["summary"], ["form"], ["moves", "2/92"]]
    answers = {command: pbem(command, path, "--as", "french", *more) for command, *more in commands}

    @examples(35)
    @given(altered.map(zipped) | damaged(sound) | in_the_list, st.sampled_from(commands))
    def read(data, command):
        path.write_bytes(data)
        if outcome("verify", path, "--signers", game / "allowed_signers")[0]:
            assert sorted(members(data).values()) == sorted(files.values())
        else:
            assert not outcome("replay", path, "-o", page)[0]
            assert not page.exists()
        command, *more = command
        is_read, said = outcome(command, path, "--as", "french", *more)
        assert not is_read or said == answers[command], "an altered archive was read"
        assert path.read_bytes() == data

    read()


def test_a_key_is_read_from_any_allowed_signers_file_only_if_it_stands_there_whole(game):
    sound = (game / "allowed_signers").read_bytes()
    key = sound.split()[-1]
    times = st.sampled_from(["20200101", "99991231235959Z", "00010101", "20270230", "2027", ""])
    option = st.builds('{}="{}"'.format, st.sampled_from(["valid-after", "valid-before", "namespaces", "x"]), times)
    with_option = option.map(lambda text: sound.replace(b'"pbem"', f'"pbem",{text}'.encode()))

    @examples(30)
    @given(damaged(sound) | with_option)
    def read(data):
        try:
            keys = read_signers(data, "my_signers")
        except PbemError as error:
            assert "my_signers" in error.message
        else:
            assert all(allowed_signers(each).split()[-1] in data for each in keys)
            assert key in data or keys != read_signers(sound, "")

    read()
