"""The signatures are OpenSSH's, so nobody has to trust pbem to check them."""

import os
import shutil
import subprocess

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from pbem.errors import PbemError
from pbem.ledger import sshsig
from pbem.ledger.signers import allowed_signers, read_signers

from support import small_game
from support.commands import pbem

KEY = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
OTHER_KEY = Ed25519PrivateKey.from_private_bytes(bytes(32))
SIGNED = ("state.json", "french/view.json", "allied/view.json")


@pytest.fixture(scope="module")
def ssh_keygen():
    program = shutil.which("ssh-keygen")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("ssh-keygen is not installed")
    return lambda *arguments, data=b"": subprocess.run([program, *arguments], input=data, capture_output=True)


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return small_game.start(tmp_path_factory.mktemp("signed"), steps=1)


def stock_verify(ssh_keygen, game, path, data):
    signers = game / "allowed_signers"
    return ssh_keygen("-Y", "verify", "-f", signers, "-I", "umpire", "-n", "pbem", "-s", f"{path}.sig", data=data)


@pytest.mark.parametrize("step", [0, 1])
@pytest.mark.parametrize("name", SIGNED)
def test_openssh_accepts_a_file_until_it_is_changed(ssh_keygen, game, step, name):
    path = small_game.stored(game, name, step)
    assert stock_verify(ssh_keygen, game, path, path.read_bytes()).returncode == 0
    assert stock_verify(ssh_keygen, game, path, path.read_bytes() + b"\n").returncode != 0


@pytest.mark.parametrize("name", SIGNED)
def test_a_signature_is_the_one_openssh_makes(ssh_keygen, game, name):
    path = small_game.stored(game, name)
    theirs = ssh_keygen("-Y", "sign", "-f", game / "private" / "signing_key", "-n", "pbem", data=path.read_bytes())
    assert theirs.stdout == small_game.stored(game, f"{name}.sig").read_bytes(), theirs.stderr


def test_the_first_report_gives_the_fingerprint_that_openssh_prints(ssh_keygen, game):
    fingerprint = ssh_keygen("-l", "-f", game / "private" / "signing_key").stdout.decode().split()[1]
    assert fingerprint.startswith("SHA256:")
    assert all(fingerprint in small_game.report(game, commander, 0) for commander in small_game.COMMANDERS)


def test_a_signature_for_another_purpose_is_not_accepted(ssh_keygen, game):
    (public,) = read_signers((game / "allowed_signers").read_bytes(), "signers")
    for namespace in ("pbem", "git"):
        signature = ssh_keygen("-Y", "sign", "-f", game / "private" / "signing_key", "-n", namespace, data=b"x").stdout
        assert sshsig.is_signed(public, b"x", signature) == (namespace == "pbem")


@pytest.mark.parametrize(
    "start",
    [
        *("*", "ump?re,other", '"umpire"', "*,!umpire", "Umpire", "other"),
        *(
            'umpire namespaces="git,pb*"',
            'umpire NAMESPACES="file"',
            'umpire namespaces="*,!pbem"',
            "umpire cert-authority",
        ),
        *('umpire valid-after="20000101"', 'umpire valid-after="29990101Z"', 'umpire valid-before="200001011200"'),
        *('umpire namespaces="pbem",valid-before="29990101120000Z"', "umpire novelty", 'umpire valid-before="soon"'),
    ],
)
def test_pbem_and_openssh_agree_on_a_signers_line(ssh_keygen, game, tmp_path, start):
    key = " ".join((game / "allowed_signers").read_text(encoding="utf-8").split()[2:])
    (tmp_path / "allowed_signers").write_text(f"{start} {key} a comment\n", encoding="utf-8")
    view = small_game.stored(game, "french/view.json")
    is_accepted = stock_verify(ssh_keygen, tmp_path, view, view.read_bytes()).returncode == 0
    pbem("verify", view, "--signers", tmp_path / "allowed_signers", status=0 if is_accepted else 1)


def test_changed_line_endings_are_named(game, tmp_path):
    copy = small_game.copy(game, tmp_path)
    for path in (copy / "steps").rglob("*.sig"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    for command in (["verify", copy], ["status", copy], ["verify", small_game.stored(copy, "french/view.json")]):
        assert "line endings" in pbem(*command, status=1)


def test_a_game_that_is_kept_in_git_keeps_its_bytes_and_leaves_out_its_keys(game, tmp_path):
    def git(*words):
        settings = ["-c", "core.autocrlf=true", "-c", "user.name=a", "-c", "user.email=a@example.org"]
        subprocess.run(["git", *settings, *words], cwd=copy, check=True, capture_output=True)

    copy = small_game.copy(game, tmp_path)
    git("init"), git("add", "."), git("commit", "-m", "A game"), git("clone", ".", tmp_path / "clone")
    (tmp_path / "clone/steps/0000/._state.json").write_bytes(b"\0\5\26\7")  # as macOS leaves on a stick
    assert "Verified" in pbem("verify", tmp_path / "clone")
    assert not (tmp_path / "clone" / "private").exists()


def test_no_byte_of_a_signature_can_be_changed_or_cut_off():
    public, signature = KEY.public_key(), sshsig.sign(KEY, b"data")
    assert sshsig.is_signed(public, b"data", signature)
    assert not sshsig.is_signed(OTHER_KEY.public_key(), b"data", signature)
    for at, byte in enumerate(signature):
        assert not sshsig.is_signed(public, b"data", signature[:at] + bytes([byte ^ 1]) + signature[at + 1 :])
        assert not sshsig.is_signed(public, b"data", signature[:at])


def test_signers_are_read_as_a_player_might_keep_them():
    mine, other = (allowed_signers(key.public_key()) for key in (KEY, OTHER_KEY))
    text = b"\xef\xbb\xbf" + mine + b"\n# " + other + b"#old," + other + other.replace(b"umpire", b"ney")
    assert read_signers(text.replace(b"\n", b"\r\n"), "signers") == [KEY.public_key()]


@pytest.mark.parametrize(
    "text", [b"", b"\xff\xfe", b"umpire ssh-ed25519", b"umpire ssh-ed25519 AAAA", b"umpire ssh-ed25519 ?"]
)
def test_a_signers_file_without_a_key_is_refused(text):
    with pytest.raises(PbemError, match="signers holds no ssh-ed25519 key"):
        read_signers(text, "signers")
