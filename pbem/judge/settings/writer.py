"""Writing game.toml: for a new game, and for a new player."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path

import tomli_w

from pbem.engine.prose import listing
from pbem.errors import PbemError
from pbem.judge.settings.reader import address_in, player_in
from pbem.ledger import disk
from pbem.ledger.store import SETTINGS
from pbem.notation.durations import MINUTE, spelled
from pbem.notation.text import decode, fold

_TEMPLATE = """\
# The umpire's own settings. They are not signed, and are no part of the game's history.

# Each commander's mail address, or "computer".
{players}
[deadline]
{deadline}
# zone = "Europe/Paris"
# holidays = ["Sunday", "2027-12-24..2027-12-26"]    # the clock stops
# missed = "standing"       # or "computer"

[mail]
{address}
# hold = "30 minutes"       # mailed orders wait so long for a correction
# imap = "imap.example.org"
# smtp = "smtp.example.org"
# password_env = "PBEM_MAIL_PASSWORD"
"""
_NO_DEADLINE = """\
# length = "3 days"         # from when the report is sent
# reminder = "1 day"        # before the deadline
# grace = "12 hours"        # after the reminder"""
_TIME_LIMIT = """\
length = "{}"    # the rules' own limit, unless the players agree on another
strict = true    # late orders are refused; there is no reminder, grace or hold"""

DICE_SETTINGS = b"""
# Where the beacon's rounds are fetched. Without these lines, three public relays of drand are asked in turn.
# [dice]
# relays = ["https://relay.example.org"]
"""


def first_settings(commanders: Sequence[str], players: Mapping[str, str], address: str, minutes: int | None) -> bytes:
    seated = dict.fromkeys(commanders, "")
    for name, player in players.items():
        seat = next((commander for commander in commanders if fold(commander) == fold(name)), None)
        if seat is None:
            raise PbemError(f'--player: there is no commander "{name}". The game has {listing(commanders)}.')
        if not player:
            raise PbemError(f"--player: {seat} is given no mail address.")
        seated[seat] = player_in(player)
    line = f'address = "{address}"' if address_in(address) else '# address = "judge@example.org"'
    return _TEMPLATE.format(
        players=tomli_w.dumps({"players": seated}),
        deadline=_TIME_LIMIT.format(spelled(minutes * MINUTE)) if minutes else _NO_DEADLINE,
        address=f"{line}    # where players write to",
    ).encode()


def seat_player(root: Path, commander: str, player: str) -> None:
    """Change one line, so that the umpire's comments stay. A file laid out too oddly for that is written afresh."""
    path = root / SETTINGS
    text = decode(path.read_bytes(), str(path)) if path.exists() else ""
    wanted = tomllib.loads(text)
    players = wanted.setdefault("players", {})
    name = next((name for name in players if fold(name) == fold(commander)), commander)
    players[name] = player
    line = rf"""(?m)^(\s*["']?{re.escape(name)}["']?\s*=\s*)("[^"\n]*"|'[^'\n]*')(?!["'])"""
    edited = re.sub(line, lambda match: f'{match[1]}"{player}"', text, count=1)
    disk.replace_file(path, (edited if tomllib.loads(edited) == wanted else tomli_w.dumps(wanted)).encode())
