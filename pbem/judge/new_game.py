"""Starting a game."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec import UNSET, Raw

from pbem.engine.acts import Start
from pbem.engine.canonical import encode
from pbem.errors import PbemError
from pbem.judge.game import Game
from pbem.judge.hosted.terms import Hosting, terms_for
from pbem.judge.scenarios.scenario_file import ScenarioFile
from pbem.judge.settings.writer import DICE_SETTINGS, first_settings
from pbem.judge.signed_files import signed_files
from pbem.ledger.dice import HOSTED_DICE, UMPIRE_DICE
from pbem.ledger.records import FORMAT, Snapshot
from pbem.ledger.secrets import Secret
from pbem.ledger.sshsig import fingerprint
from pbem.ledger.store import Store
from pbem.notation.text import plain


def game_name(root: Path) -> str:
    """The folder's name as one word, since it is a word in every block of orders."""
    name = re.sub(r"[^\w.-]+", "-", plain(root.resolve().name)).strip("-.")
    name = re.sub(r"(?<![\w/])(\d{3,6})-+(?=\d)", r"\1_", name)  # or it would be read as two hexes
    if not name:
        raise PbemError(f"{root} gives the game no name. Use a folder whose name has a letter or digit.")
    return name


def new_game(
    root: Path,
    scenario: str,
    *,
    commands: Mapping[str, Sequence[str]] | None = None,
    players: Mapping[str, str] | None = None,
    options: Mapping[str, bool] | None = None,
    seed: str | None = None,
    name: str | None = None,
    address: str = "",
    rules_version: int | None = None,
    hosting: Hosting | None = None,
) -> Game:
    scenario_file = ScenarioFile.named(scenario, rules_version)
    rules, state = scenario_file.rules, scenario_file.opening(commands or None, options)
    commanders = [seat.name for seat in state.seats]
    secret = Secret.of_game(seed)
    key = (
        Ed25519PrivateKey.generate() if seed is None else Ed25519PrivateKey.from_private_bytes(secret.derive("signing"))
    )
    terms = terms_for(hosting, state.seats, players or {}, practice=seed is not None) if hosting else UNSET
    scheme = HOSTED_DICE if terms else UMPIRE_DICE
    snapshot = Snapshot(
        format=FORMAT,
        game=name or game_name(root),
        step=0,
        practice=seed is not None,
        rules=rules.name,
        rules_version=rules.version,
        signer=fingerprint(key.public_key()),
        previous="",
        nonce=secret.nonce(0),
        secret=0,
        dice=scheme.first_record(secret, rules.dice_are_open(state.options), terms),
        commanders=commanders,
        order_files={},
        act=Raw(encode(Start())),
        orders=Raw(encode({})),
        state=Raw(encode(state)),
        events=Raw(encode([])),
    )
    settings = first_settings(commanders, players or {}, address, rules.minutes_for_a_move(state.options))
    if terms and terms.chain:
        settings += DICE_SETTINGS
    Store.create(root, settings, key, secret, signed_files(snapshot, key, secret, {}))
    return Game(root)
