"""Start-up is most of a command's time, so a command imports nothing dear that it does not use."""

import subprocess
import sys

from support.commands import pbem

_LISTS_ITS_IMPORTS = "import sys; from pbem.cli.main import main; main(standalone_mode=False); print(*sys.modules)"
_NEEDLESS = {"charset_normalizer", "email", "jinja2", "keyring", "PIL", "rich", "tomlkit", "zipfile"}


def imports_of(*arguments):
    command = [sys.executable, "-c", _LISTS_ITS_IMPORTS, *map(str, arguments)]
    return set(subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1].decode().split())


def test_a_step_and_its_proof_import_no_mail_drawing_player_or_other_rule_set(game, tmp_path):
    orders = tmp_path / "orders.txt"
    orders.write_text(pbem("draft", game, "--as", "french"), encoding="utf-8")
    stepping, proving = imports_of("adjudicate", game, orders), imports_of("verify", game)
    for modules in (stepping, proving):
        assert "pbem.rules.la_bataille.ruleset" in modules
        assert not modules & {*_NEEDLESS, "pbem.rules.la_bataille.players", "pbem.rules.common.odds_table"}
    assert not proving & {"filelock", "pbem.desk", "pbem.reports", "tomllib"}
