"""Small tools that the tests share."""

from click.testing import CliRunner

from pbem.cli.main import main
from pbem.judge.proof.verifier import verify_folder


def pbem(*arguments, input=None, status=0):
    """Run a command in this process, check its exit status, and return all that it printed."""
    result = CliRunner(env={"PBEM_DEBUG": "1"}).invoke(main, [str(a) for a in arguments], input, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def verify(game):
    return verify_folder(game.store)
