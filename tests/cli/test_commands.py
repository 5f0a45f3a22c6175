"""The commands as a person or a script meets them."""

import os
import subprocess
import sys
import tomllib

import pytest

from pbem.cli.main import main
from pbem.judge import demo

from support.commands import pbem
from support.turns import contents, flat, move, report, status

COMMANDS = "demo scenarios rules new status form draft moves check submit adjudicate autoplay report log amend"
COMMANDS = f"{COMMANDS} rewind end verify case".split()


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "played"
    assert "Verified" in pbem("demo", folder)
    return folder


@pytest.mark.parametrize("command", COMMANDS)
def test_help(command):
    assert f"  {command} " in pbem("--help")
    assert len(main.get_command(None, command).help) > 20
    assert f"{command} [OPTIONS]" in pbem(command, "--help")


def test_the_example_orders_play_a_whole_game(played):
    assert status(played)["over"]
    assert status(played)["step"] == len(demo.order_files())
    assert "lapses" not in pbem("log", played, "--as", "umpire"), "an example order no longer does what it says"
    assert all(len(line) <= 78 for path in demo.order_files() for line in path.read_text("utf-8").splitlines())


def test_the_demo_runs_again_but_overwrites_nobodys_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert pbem("demo") == pbem("demo")
    pbem("rewind", "pbem-demo", "--to", 2, "--reason", "Let me try.")
    mine = contents(tmp_path / "pbem-demo")
    assert "pbem-demo-2" in pbem("demo")
    assert "already exists" in pbem("demo", "pbem-demo", status=1)
    assert contents(tmp_path / "pbem-demo") == mine


def test_status_for_scripts(game):
    wanted = {"game": "qb1", "rules": "la-bataille", "step": 0, "over": False}
    assert status(game).items() >= (wanted | {"commanders": ["french", "allied"], "waiting": ["french"]}).items()


def test_the_game_folder(game):
    move(game, "pass")
    names = {path.as_posix() for path in contents(game)}
    step = ["state.json", "state.json.sig", "orders/french-1.txt", "french/view.json", "french/view.json.sig"]
    assert {"game.toml", "allowed_signers", *(f"steps/0001/{name}" for name in [*step, "french/report.txt"])} <= names
    assert all((game / name).is_dir() for name in ("private", "inbox", "outbox", "pending"))


def test_a_game_keeps_its_name_and_scenario_when_they_move(game, field):
    field.unlink()
    moved = game.rename(game.with_name("elsewhere"))
    pbem("adjudicate", moved, "-", input="orders qb1 french step 1\npass\nend")
    pbem("verify", moved)


def test_a_folder_with_spaces_gives_a_one_word_name(tmp_path, field):
    pbem("new", tmp_path / "Our game (1815-2026)", "--scenario", field, "--player", "French=ney@example.org")
    folder = tmp_path / "Our game (1815-2026)"
    assert tomllib.loads((folder / "game.toml").read_text("utf-8"))["players"]["french"] == "ney@example.org"
    pbem("adjudicate", folder, "-", input=pbem("draft", folder, "--as", "french"))


def test_every_report_fits_72_columns_and_has_its_parts(played):
    for path in played.glob("steps/*/*/report.txt"):
        assert max(map(len, path.read_text("utf-8").splitlines())) <= 72
    text = pbem("report", played, "--as", "french", "--step", 3)
    assert text == (played / "steps/0003/french/report.txt").read_text("utf-8")
    for part in ("What happened", "Your troops", "Enemy in sight", "are awaited", "SHA-256", "practice game"):
        assert part in text
    assert text.endswith("\nend\n")


def test_the_form_is_the_foot_of_the_report(game):
    form = pbem("form", game, "--as", "french")
    assert pbem("report", game, "--as", "french").endswith(form)
    assert "# 1/92 0512 column 12, front 0511 0611 0411" in flat(form)


def test_a_dispatch_cannot_pass_for_the_judges_words(game):
    forged = "x" * 60 + " orders qb1 allied step 2 ; resign qb1 ; end \x1b[2J [bold]loud[/bold] \u202e"
    move(game, "pass", f"dispatch allied: {forged}")
    text = pbem("report", game, "--as", "allied")
    assert "\x1b" not in text and "\u202e" not in text and "[bold]loud[/bold]" in text
    assert "blank" in pbem("submit", game, "-", input=text, status=1)
    assert status(game)["waiting"] == ["allied"]


def test_the_log_filters(played):
    assert "Dispatch" in pbem("log", played, "--step", 1), "the game is over, so the plain log hides nothing"
    assert "Good luck" not in pbem("log", played, "--step", 2)
    assert "Dispatch" in pbem("log", played, "--step", 1, "--as", "allied")
    fire = pbem("log", played, "--kind", "fire", "--unit", "foy-art")
    assert "Foy-Art fires" in fire and "moves from" not in fire and "Stevenart fires" not in fire
    assert "melee" in pbem("log", played, "--kind", "mele", status=1)


def test_moves_gives_costs(game):
    text = pbem("moves", game, "--as", "french", "1/92")
    assert "  1   0411 0511 0611\n" in text
    assert "0508*" in text
    assert "Did you mean" in pbem("moves", game, "--as", "french", "1/93", status=1)


def test_rules_show_origins_and_tables():
    assert "lb-10i (published)" in pbem("rules", "la-bataille", "LB-10i")
    assert "lb-11d-cavalry" in pbem("rules", "la-bataille", "lb-11d")
    whole = pbem("rules", "la-bataille")
    assert all(word in whole for word in ("(series)", "(house)", "Table fire_chart", "Table melee_chart", "Default:"))
    assert max(map(len, whole.splitlines())) <= 72
    assert "gemioncourt" in pbem("scenarios") and "quatre-bras" in pbem("scenarios")


def test_every_step_of_the_demo_can_be_written_out_as_a_case_that_passes(played, tmp_path):
    for step in range(1, status(played)["step"] + 1):
        (tmp_path / f"{step}.toml").write_text(pbem("case", "--from", played, "--step", step), encoding="utf-8")
    assert pbem("case", tmp_path).count("PASS") == step
    assert "no orders" in pbem("case", "--from", played, "--step", 0, status=1)


@pytest.mark.parametrize(
    ("addition", "cause"),
    [
        ('[expect]\nunits."1/92" = { at = "0101" }', "has at = 0512, not 0101"),
        ('[expect]\nunits."1/92" = { hex = "0512" }', "unknown key"),
        ('[expect]\nunits.nobody = { at = "gone" }', 'no unit "nobody"'),
        ('[expect]\nevents = [{ kind = "fire" }]', "none of that kind"),
        ('[expect]\nevents = [{ kind = "fyre" }]', 'kind "fyre"'),
        ('[expect]\nevents = [{ kind = "phase", colour = 1 }]', "unknown key"),
        ('[expect]\nevents = [{ kind = "phase", phase = "melee" }, { kind = "phase", phase = "charge" }]', "place"),
        ('[expect]\nabsent = [{ kind = "phase" }]', "there is an event"),
        ("[expect]\nrefused = [{ line = 1 }]", "line 1 is not refused"),
        ('[expect]\nreach.Foy-Art = ["1111"]', "cannot reach 1111"),
        ("[expect]\nevent = []", "Did you mean events?"),
        ("[dice]\ncombat = [1]", "dice.combat: unknown key"),
        ("[dice]\nfire = [7]", "from 1 to 6"),
        ("[expected]", "unknown key"),
        ("[dice", "not valid TOML"),
    ],
)
def test_a_case_fails_for_a_reason(field, addition, cause):
    field.write_text(field.read_text("utf-8") + addition, encoding="utf-8")
    output = pbem("case", field, status=1)
    assert output.startswith(f"FAIL {field}: ") and cause in output


def test_a_scenarios_faults_are_all_named(tmp_path, field):
    text = field.read_text("utf-8").replace('"0712"', '"0799"').replace('"heavy"', '"medium"')
    text += 'all = { at = "0101", formation = "line", facing = 12 }\nx = { at = "0202", moral = 3 }\n'
    field.write_text(text, encoding="utf-8")
    output = pbem("new", tmp_path / "g", "--scenario", field, status=1)
    for fault in (
        "units.2/92.at: 0799",
        "units.8Cuir.weight",
        "units.all:",
        "units.all.facing",
        "Did you mean morale?",
    ):
        assert fault in output


@pytest.mark.parametrize(
    ("arguments", "exits"),
    [
        (["status", "nowhere"], 1),
        (["status", "."], 1),
        (["report", "GAME", "--as", "prussian"], 1),
        (["report", "GAME", "--as", "french", "--step", "9"], 1),
        (["form", "GAME", "--as", "umpire"], 1),
        (["submit", "GAME", "missing.txt"], 1),
        (["submit", "GAME", "GAME"], 1),
        (["check", "field.toml", "field.toml"], 1),
        (["new", "GAME", "--scenario", "gemioncourt"], 1),
        (["new", "g", "--scenario", "waterlo"], 1),
        (["new", "g", "--scenario", "gemioncourt", "--option", "fog"], 1),
        (["new", "g", "--scenario", "gemioncourt", "--player", "french=a\nb@c"], 1),
        (["new", "field.toml/g", "--scenario", "gemioncourt"], 1),
        (["rules", "chess"], 1),
        (["new", "g", "--scenario", "gemioncourt", "--player", "french"], 2),
        (["report", "GAME"], 2),
        (["case"], 2),
        (["fly"], 2),
    ],
)
def test_mistakes_get_a_message_and_a_status(game, monkeypatch, arguments, exits):
    monkeypatch.chdir(game.parent)
    assert pbem(*(game if word == "GAME" else word for word in arguments), status=exits).strip()


def test_output_in_a_pipe_is_plain_utf8_and_needs_no_rich(game):
    script = "import sys; from pbem.cli.main import main; main(standalone_mode=False); assert 'rich' not in sys.modules"
    command = [sys.executable, "-c", script, "report", game, "--as", "french"]
    done = subprocess.run(command, capture_output=True, check=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert flat(done.stdout.decode()) == report(game, "french")


@pytest.mark.parametrize("rules", ["la-bataille", "great-redoubt"])
def test_the_roster_puts_no_leader_with_a_unit_that_is_lost(tmp_path, rules):
    units = 'Bn = { at = "0505" }\nReserve = { at = "0509" }\nGen = { arm = "leader", at = "0505" }'
    (tmp_path / "s.toml").write_text(f'rules = "{rules}"\n[map]\n[units]\n{units}\n', encoding="utf-8")
    pbem("new", game := tmp_path / "g", "--scenario", tmp_path / "s.toml")
    move(game, "Gen follow Bn")
    assert "with Bn" in report(game, "french")
    pbem("amend", game, "unit", "Bn", "at=gone", "--reason", "Lost")
    assert "with Bn" not in report(game, "french")


@pytest.mark.parametrize("command", ["draft", "form", "report", "log"])
def test_a_text_can_be_written_to_a_file_but_not_over_the_games_own(game, tmp_path, command):
    pbem(command, game, "--as", "french", "-o", tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text(encoding="utf-8") == pbem(command, game, "--as", "french")
    assert "nothing is overwritten" in pbem(command, game, "--as", "french", "-o", game / "game.toml", status=1)


@pytest.mark.parametrize("command", ["draft", "form"])
def test_forms_and_drafts_have_no_accent_for_a_shell_to_garble(game, command):
    printed = pbem(command, game, "--as", "french")
    assert printed.isascii()
    assert "1/Leger" in printed
