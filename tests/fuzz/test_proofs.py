"""A view file or an archive that was damaged or altered is refused clearly, and never verifies."""

import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.commands import pbem
from support.fuzz import DROP, SCENARIOS, changed, damaged, examples, outcome, places_in
from support.post import without_delays as without_delays
from support.turns import contents, move, status

VALUES = st.sampled_from([DROP, None, True, 0, -1, 3, 10**6, 10**30, 1.5, "", "x", "0101", "\0", [], [[]], ["x"], {}])


def alterations(data):
    """Of a JSON file. Each key is as likely as any other, however many units have it."""
    document, by_keys = json.loads(data), {}
    for path in places_in(document):
        by_keys.setdefault(tuple(key for key in path if isinstance(key, str))[:5], []).append(path)
    paths = st.sampled_from(list(by_keys.values())).flatmap(st.sampled_from)
    return st.builds(lambda path, new: json.dumps(changed(document, path, new)).encode(), paths, VALUES)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_an_altered_view_is_checked_or_refused_and_never_verifies(tmp_path, scenario):
    game = tmp_path / "g"
    pbem("new", game, "--scenario", scenario, "--seed", "fuzz")
    who = status(game)["waiting"][0]
    orders = f"orders g {who} step 1\nall halt\nall march to 0505\nstanding all retreat default\nend"
    path = game / "steps" / "0000" / who / "view.json"
    sound = path.read_bytes()

    @examples(8)
    @given(alterations(sound) | damaged(sound))
    def read(data):
        path.write_bytes(data)
        before = contents(game)
        _, said = outcome("check", path, "-", input=orders)
        assert "view.json" in said or "standard input" in said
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

    @examples(40)
    @given(altered.map(zipped) | damaged(sound) | in_the_list)
    def read(data):
        path.write_bytes(data)
        if outcome("verify", path, "--signers", game / "allowed_signers")[0]:
            assert sorted(members(data).values()) == sorted(files.values())
        else:
            assert not outcome("replay", path, "-o", page)[0]
            assert not page.exists()
        assert path.read_bytes() == data

    read()
