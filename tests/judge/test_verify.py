"""`pbem verify` names whatever was altered, even by someone who holds the signing key."""

import shutil
from hashlib import sha256

import pytest

from pbem.engine.dice import KeyedDice
from pbem.ledger.records import FORMAT

from support import small_game
from support.commands import pbem
from support.forgeries import digest_of, resign, rewrite_history, rewrite_view
from support.small_game import stored

LAST = 3
FIRST_MIDDLE_LAST = (0, 1, LAST)
SIGNED = ("state.json", "french/view.json", "allied/view.json")
FILES = (*SIGNED, *(f"{name}.sig" for name in SIGNED), "french/report.txt", "allied/report.txt", "orders/french-1.txt")
EVERY_FILE = [(step, name) for step in FIRST_MIDDLE_LAST for name in FILES if step or "orders" not in name]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return small_game.start(tmp_path_factory.mktemp("original"), steps=LAST)


@pytest.fixture(scope="module")
def stranger(tmp_path_factory):
    """The same name and orders, under another key."""
    return small_game.start(tmp_path_factory.mktemp("stranger"), seed="stranger", steps=LAST)


@pytest.fixture(scope="module")
def sibling(tmp_path_factory):
    """Another game from the same seed, and so with the same key and dice."""
    return small_game.start(tmp_path_factory.mktemp("sibling"), name="other", steps=LAST)


@pytest.fixture(scope="module")
def twin(tmp_path_factory):
    """The same seed, name and start, but other orders: what an umpire gets by playing the game again."""
    game = small_game.start(tmp_path_factory.mktemp("twin"))
    for commander, *_ in small_game.MOVES:
        small_game.play(game, commander, "pass")
    return game


@pytest.fixture
def game(original, tmp_path):
    return small_game.copy(original, tmp_path)


def fails(game, step, name, *options):
    output = pbem("verify", game, *options, status=1)
    assert f"failed at step {step}:" in output
    assert f"steps/{step:04}/{name}".rstrip("/") in output
    assert "Verified" not in output
    return output


def swap_in(game, step, name, source):
    """A signed file comes with its own good signature."""
    for suffix in ("", ".sig") if name in SIGNED else ("",):
        shutil.copyfile(f"{source}{suffix}", stored(game, name + suffix, step))


def test_an_honest_game_verifies_without_its_secrets_and_is_left_as_it_was(game):
    shutil.rmtree(game / "private")
    before = small_game.contents(game)
    output = pbem("verify", game, "--strict", "--reports")
    assert "Verified steps 0 to 3" in output
    assert "8 views and a full replay" in output
    assert small_game.contents(game) == before


def test_the_files_tried_here_are_all_that_a_step_has(original):
    for step in FIRST_MIDDLE_LAST:
        assert set(small_game.contents(stored(original, "", step))) == {name for at, name in EVERY_FILE if at == step}


@pytest.mark.parametrize(("step", "name"), EVERY_FILE)
def test_a_changed_or_removed_file_is_named(game, step, name):
    path = stored(game, name, step)
    data = path.read_bytes()
    middle = len(data) // 2
    for changed in (data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :], data + b"\n", b""):
        path.write_bytes(changed)
        fails(game, step, name)
    path.unlink()
    assert "missing" in fails(game, step, name)
    path.mkdir()
    fails(game, step, name)


@pytest.mark.parametrize(("step", "name"), EVERY_FILE)
def test_a_file_from_another_step_commander_or_game_is_named(game, original, stranger, sibling, twin, step, name):
    sources = [stored(original, name, 1 if step != 1 else LAST), *(stored(g, name, step) for g in (stranger, sibling))]
    if step:
        sources.append(stored(twin, name, step))
    if name.startswith(small_game.COMMANDERS):
        commander, file = name.split("/")
        sources.append(stored(original, f"{'allied' if commander == 'french' else 'french'}/{file}", step))
    for source in sources:
        swap_in(game, step, name, source)
        fails(game, step, name)


@pytest.mark.parametrize("step", FIRST_MIDDLE_LAST)
@pytest.mark.parametrize("name", ["note.txt", ".hidden", "orders/allied-1.txt", "ney/view.json", "french/my-Thumbs.db"])
def test_an_added_file_is_named(game, step, name):
    stored(game, name, step).parent.mkdir(exist_ok=True)
    stored(game, name, step).write_bytes(b"")
    fails(game, step, name)


def test_an_added_link_to_a_folder_is_named(game, twin):
    try:
        stored(game, "ney", 1).symlink_to(stored(twin, "french", 1), target_is_directory=True)
    except OSError:
        pytest.skip("this system makes no symbolic links")
    fails(game, 1, "ney")


def test_what_file_browsers_leave_behind_is_no_forgery(game):
    for path in (stored(game, ".DS_Store", 1), stored(game, "french/Thumbs.db", 2), game / "steps" / "desktop.ini"):
        path.write_bytes(b"x")
    assert "Verified steps 0 to 3" in pbem("verify", game)


@pytest.mark.parametrize("step", [0, 1])
def test_a_removed_step_is_named(game, step):
    shutil.rmtree(stored(game, "", step))
    fails(game, step, "")


def test_a_repeated_step_is_named(game):
    shutil.copytree(stored(game, "", LAST), stored(game, "", LAST + 1))
    fails(game, LAST + 1, "state.json")


def test_a_whole_step_from_a_twin_breaks_the_link_after_it(game, twin):
    shutil.copytree(stored(twin, "", 1), stored(game, "", 1), dirs_exist_ok=True)
    assert "does not follow from steps/0001/state.json" in fails(game, 2, "state.json")


@pytest.mark.parametrize("name", SIGNED)
def test_the_judge_builds_on_no_file_that_is_altered_or_out_of_place(game, original, name):
    stored(game, name).write_bytes(stored(game, name).read_bytes() + b" ")
    assert name in pbem("adjudicate", game, "--force", status=1)
    swap_in(game, LAST, name, stored(original, name, 1))
    assert name in pbem("adjudicate", game, "--force", status=1)
    assert small_game.last_step(game) == LAST


def test_the_judge_rewinds_to_no_snapshot_from_another_history(game, twin):
    swap_in(game, 1, "state.json", stored(twin, "state.json", 1))
    assert "steps/0001/state.json" in pbem("rewind", game, "--to", 1, "--reason", "r", status=1)
    assert small_game.last_step(game) == LAST


@pytest.mark.parametrize("name", ["signing_key", "dice-0000.secret"])
def test_the_judge_uses_no_key_that_is_damaged_or_of_another_game(game, stranger, name):
    for data in ((stranger / "private" / name).read_bytes(), b"", b"\xff"):
        (game / "private" / name).write_bytes(data)
        assert "private" in pbem("adjudicate", game, "--force", status=1)
    assert small_game.last_step(game) == LAST


# Forgeries that are properly signed.


def volley(snapshot):
    return next(event for event in snapshot["events"] if event["kind"] == "fire")


def wrong_roll(snapshot):
    faces = snapshot["dice"]["rolls"]["fire"]
    faces[0] = faces[0] % 6 + 1


def one_more_true_roll(snapshot):
    faces = snapshot["dice"]["rolls"]["fire"]
    faces.append(KeyedDice(bytes.fromhex(snapshot["dice"]["key"])).face("fire", len(faces)))


def another_key_with_its_rolls(snapshot):
    dice, key = snapshot["dice"], bytes(32)
    dice["key"] = key.hex()
    dice["rolls"] = {p: [KeyedDice(key).face(p, n) for n in range(len(faces))] for p, faces in dice["rolls"].items()}


FORGERIES = {
    "roll": wrong_roll,
    "roll added": one_more_true_roll,
    "roll left out": lambda s: s["dice"]["rolls"]["fire"].pop(),
    "dice key": another_key_with_its_rolls,
    "dice key left out": lambda s: s["dice"].update(key=""),
    "dice key damaged": lambda s: s["dice"].update(key="not hex"),
    "dice sealed": lambda s: s["dice"].update(open=False),
    "dice scheme": lambda s: s["dice"].update(scheme="thumb"),
    "event": lambda s: volley(s).update(loss=volley(s)["loss"] + 1),
    "event added": lambda s: s["events"].append(volley(s)),
    "event left out": lambda s: s["events"].remove(volley(s)),
    "position": lambda s: small_game.unit(s, "Twin").update(at="0311"),
    "hidden value": lambda s: small_game.unit(s, "Late").update(morale=11),
    "table": lambda s: s["state"]["position"]["setting"]["tables"]["morale"].update(routed=0),
    "outcome": lambda s: s["state"].update(outcome={"winner": "french", "by": "umpire"}),
    "order left out": lambda s: s["orders"]["french"]["orders"].pop(0),
    "order's target": lambda s: s["orders"]["french"]["orders"][0].update(targets=[{"unit": "Other-Twin"}]),
    "order's unit": lambda s: s["orders"]["french"]["orders"][0].update(units=["Nobody"]),
    "order for nobody": lambda s: s["orders"].update(ney=s["orders"]["french"]),
    "act": lambda s: s.update(act={"kind": "start"}),
    "rewind to itself": lambda s: s.update(act={"kind": "rewind", "to": s["step"], "reason": "r"}),
    "link": lambda s: s.update(previous="0" * 64),
    "name": lambda s: s.update(game="other"),
    "practice": lambda s: s.update(practice=False),
    "signer": lambda s: s.update(signer="SHA256:another"),
}


def test_the_forger_himself_breaks_nothing(game, original):
    rewrite_history(game, 0, lambda snapshot: None)
    rewrite_view(game, 0, "french", lambda view: None)
    assert small_game.contents(game) == small_game.contents(original)


@pytest.mark.parametrize("step", [1, LAST])
@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_forged_snapshot_is_named_even_with_views_and_links_to_match(game, step, forgery):
    rewrite_history(game, step, FORGERIES[forgery])
    fails(game, step, "state.json")


@pytest.mark.parametrize("step", FIRST_MIDDLE_LAST)
@pytest.mark.parametrize(
    "change",
    [
        FORGERIES["position"],
        lambda s: s.update(nonce="0" * 64),
        lambda s: s.update(state=[]),
        lambda s: s.update(surplus=1),
        lambda s: s.update(rules="chess"),
        lambda s: s["state"]["position"]["setting"]["map"].update(terrain={"woods": ["?"]}),
    ],
)
def test_a_snapshot_signed_again_by_itself_is_named(game, step, change):
    resign(game, stored(game, "state.json", step), change)
    fails(game, step, "state.json")


@pytest.mark.parametrize(
    "change",
    [
        lambda s: s.update(previous="0" * 64),
        lambda s: s["dice"].update(key="00" * 32),
        lambda s: s.update(orders={"french": {"lines": ["pass"]}}),
        lambda s: s.update(commanders=["french"]),
    ],
)
def test_step_0_has_no_past_and_leaves_out_no_commander(tmp_path, change):
    game = small_game.start(tmp_path)
    rewrite_history(game, 0, change)
    for commander in set(small_game.COMMANDERS) - set(small_game.snapshot(game)["commanders"]):
        shutil.rmtree(stored(game, commander))
    fails(game, 0, "state.json")


@pytest.mark.parametrize("winner", ["allied", "prussian"])
def test_a_result_cannot_be_changed_by_ending_the_game_again(game, winner):
    pbem("end", game, "--winner", "french", "--reason", "r")
    ended = small_game.snapshot(game)
    pbem("rewind", game, "--to", LAST, "--reason", "r")

    def end_again(snapshot):
        outcome = ended["state"]["outcome"] | {"winner": winner}
        snapshot["act"], snapshot["events"] = (
            ended["act"] | {"winner": winner},
            [ended["events"][0] | {"outcome": outcome}],
        )
        snapshot["state"]["outcome"] = outcome

    rewrite_history(game, LAST + 2, end_again)
    fails(game, LAST + 2, "state.json")


VIEW_FORGERIES = {
    "own unit": lambda v: v["body"]["known"]["units"][0].update(increments=1),
    "enemy left out": lambda v: v["body"]["known"]["sightings"].pop(),
    "event": lambda v: v["body"]["events"].append({"kind": "no-orders", "rule": "order-turn", "commander": "french"}),
    "orders": lambda v: v["body"]["orders"].update(french=["resign drill"]),
    "commitment": lambda v: v["body"]["seal"]["dice"].update(next="0" * 64),
    "link": lambda v: v["body"]["seal"].update(previous_view="0" * 64),
    "surplus": lambda v: v["body"].update(surplus=1),
}


@pytest.mark.parametrize("step", FIRST_MIDDLE_LAST)
@pytest.mark.parametrize("forgery", VIEW_FORGERIES)
def test_a_forged_view_is_named_even_with_later_views_to_match(game, step, forgery):
    rewrite_view(game, step, "french", VIEW_FORGERIES[forgery])
    fails(game, step, "french/view.json")


@pytest.mark.parametrize("step", FIRST_MIDDLE_LAST)
def test_a_report_signed_again_is_caught_by_reports_or_by_a_view_that_was_sent(game, original, step):
    report = stored(game, "french/report.txt", step)
    report.write_bytes(report.read_bytes().replace(b"Foot", b"Boot"))
    rewrite_view(game, step, "french", lambda view: view.update(report=digest_of(report)))
    pbem("verify", game, "--strict")  # wording may change between releases, so it is compared only on request
    fails(game, step, "french/report.txt", "--reports")
    fails(game, step, "french/view.json", "--against", stored(original, "french/view.json", step))


# What players hold.


def views_of(game, commander="french", steps=range(LAST + 1)):
    return [stored(game, f"{commander}/view.json", step) for step in steps]


def test_a_game_agrees_with_the_views_that_it_sent(game, original):
    assert "agrees with the 4 views" in pbem("verify", game, "--against", *views_of(original))


def test_only_a_view_that_was_sent_exposes_a_game_played_again(original, twin):
    pbem("verify", twin, "--against", *views_of(original, steps=[0]))
    fails(twin, 2, "allied/view.json", "--against", *views_of(original, "allied", [2]))


def test_against_names_the_earliest_difference_whatever_the_order_of_the_views(original, twin):
    fails(twin, 1, "french/view.json", "--against", *reversed(views_of(original)))


def test_only_a_view_that_was_sent_exposes_a_last_step_removed(game, original):
    shutil.rmtree(stored(game, "", LAST))
    pbem("verify", game)
    fails(game, LAST, "french/view.json", "--against", *views_of(original, steps=[LAST]))


def test_a_view_that_its_own_signature_disowns_accuses_nobody(game, original):
    (view,) = views_of(game, steps=[1])
    view.write_bytes(view.read_bytes().replace(b"0109", b"0108"))
    output = pbem("verify", original, "--against", view, status=1)
    assert f"{view} does not match" in output
    assert "is not the view that was sent" not in output


def test_signers_pins_the_key(game, original, stranger):
    pbem("verify", game, "--signers", original / "allowed_signers")
    fails(stranger, 0, "state.json", "--signers", original / "allowed_signers")
    (game / "allowed_signers").unlink()
    assert "allowed_signers" in pbem("verify", game, status=1)


def test_a_second_key_among_the_signers_cannot_sign_part_of_a_game(game, stranger):
    (game / "allowed_signers").write_bytes(b"".join((g / "allowed_signers").read_bytes() for g in (stranger, game)))
    pbem("verify", game)
    resign(stranger, stored(game, "french/view.json"), lambda view: None)
    fails(game, LAST, "french/view.json")


def test_a_player_verifies_his_own_files_under_any_names(original, stranger, tmp_path):
    saved = [tmp_path / f"mail-{step}.json" for step in range(LAST + 1)]
    for view, path in zip(views_of(original), saved, strict=True):
        for suffix in ("", ".sig"):
            shutil.copyfile(f"{view}{suffix}", f"{path}{suffix}")
    signers = ("--signers", original / "allowed_signers")
    rolls = sum(
        len(faces) for n in range(LAST + 1) for faces in small_game.snapshot(original, n)["dice"]["rolls"].values()
    )
    output = pbem("verify", *reversed(saved), *signers)
    assert all(part in output for part in ("4 views", "3 links", f"{rolls} dice"))
    assert "--signers" in pbem("verify", *saved, status=1)
    assert "mail-0.json" in pbem("verify", *saved, "--signers", stranger / "allowed_signers", status=1)
    saved[2].write_bytes(saved[2].read_bytes() + b" ")
    assert f"step 2: {saved[2]}" in pbem("verify", *saved, *signers, status=1)
    (tmp_path / "mail-1.json.sig").unlink()
    assert "mail-1.json.sig" in pbem("verify", saved[1], *signers, status=1)


@pytest.mark.parametrize(
    "change",
    [
        wrong_roll,
        another_key_with_its_rolls,
        lambda seal: (wrong_roll(seal), seal["dice"].update(key="")),
        lambda seal: seal["dice"].update(open=False, key="", rolls={}),
        lambda seal: seal.update(previous_view=sha256().hexdigest()),
    ],
)
def test_a_player_catches_false_dice_and_links_from_his_own_files(game, change):
    rewrite_view(game, 1, "french", lambda view: change(view["body"]["seal"]))
    assert f"step 1: {views_of(game)[1]}" in pbem("verify", *views_of(game), status=1)


def test_a_report_beside_a_players_view_is_checked_but_for_its_line_ends(game):
    report = stored(game, "french/report.txt", 1)
    report.write_bytes(report.read_bytes().replace(b"\n", b"\r\n"))
    pbem("verify", *views_of(game))
    report.write_bytes(report.read_bytes().replace(b"Foot", b"Boot"))
    assert f"step 1: {report}" in pbem("verify", *views_of(game), status=1)


def test_players_who_pool_their_views_catch_an_umpire_who_tells_two_stories(original, twin, sibling):
    pbem("verify", *views_of(original), *views_of(original, "allied"))
    for other in (views_of(twin, "french", [2]), views_of(twin, "allied", [2]), views_of(sibling, "allied", [0])):
        assert str(other[0]) in pbem("verify", *views_of(original, steps=[2]), *other, status=1)


def test_one_commanders_view_holds_the_umpire_to_the_key_in_anothers(game):
    rewrite_view(game, 2, "allied", lambda view: another_key_with_its_rolls(view["body"]["seal"]))
    output = pbem("verify", *views_of(game, "french", [1]), *views_of(game, "allied", [2]), status=1)
    assert "another dice key" in output


@pytest.mark.parametrize("data", [b"", b"[]", b"\xff", b'{"format":1,"body":3,"report":""}', b"[" * 100_000])
def test_what_is_no_view_is_refused_by_name(original, tmp_path, data):
    (tmp_path / "junk").write_bytes(data)
    assert "junk" in pbem("verify", original, "--against", tmp_path / "junk", status=1)
    assert "junk" in pbem("verify", tmp_path / "junk", "--signers", original / "allowed_signers", status=1)


# Other versions of the program.


@pytest.mark.parametrize(
    "change",
    [
        lambda s: s.update(format=FORMAT + 1, novelty=True),
        lambda s: s.update(rules_version=99, state={"novelty": True}),
        lambda s: s.update(rules_version=99, act={"kind": "novelty"}),
    ],
)
def test_a_game_from_a_newer_pbem_is_refused_clearly(game, change):
    resign(game, stored(game, "state.json"), change)
    assert "newer pbem" in fails(game, LAST, "state.json")
    for command, *options in (["status"], ["adjudicate", "--force"], ["end", "--reason", "r"]):
        assert "newer pbem" in pbem(command, game, *options, status=1)
    assert small_game.last_step(game) == LAST


@pytest.mark.parametrize("name", ["state.json", "french/view.json"])
def test_there_is_no_format_below_1(game, name):
    resign(game, stored(game, name), lambda document: document.update(format=0))
    assert "format 0" in fails(game, LAST, name)


@pytest.mark.parametrize("step", FIRST_MIDDLE_LAST)
def test_only_renewing_the_dice_names_a_new_secret(game, step):
    resign(game, stored(game, "state.json", step), lambda snapshot: snapshot.update(secret=step or 1))
    assert "dice secret" in fails(game, step, "state.json")


def test_renewing_the_dice_must_name_the_new_secret(game):
    pbem("amend", game, "dice", "--reason", "r")
    pbem("adjudicate", game, "--force")
    assert "Verified" in pbem("verify", game)
    rewrite_history(game, LAST + 1, lambda snapshot: snapshot.update(secret=0))
    assert "dice secret" in fails(game, LAST + 1, "state.json")


def test_the_judge_rolls_no_dice_under_a_scheme_that_it_does_not_know(game):
    rewrite_history(game, LAST, lambda snapshot: snapshot["dice"].update(scheme="hmac-sha256-v9"))
    assert "newer pbem" in pbem("adjudicate", game, "--force", status=1)
    assert small_game.last_step(game) == LAST


def test_a_view_from_a_newer_pbem_is_refused_clearly(game):
    resign(game, stored(game, "french/view.json"), lambda view: view.update(format=FORMAT + 1, novelty=True))
    assert "newer pbem" in pbem("verify", stored(game, "french/view.json"), status=1)
