"""Writing game.toml: for a new game, a new player, and a mail account."""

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
[computer]
style = "general"    # or "purposeful", quicker and weaker: for its own seats, and when it stands in

[deadline]
{deadline}
# zone = "Europe/Paris"
# holidays = ["Sunday", "2027-12-24..2027-12-26"]    # the clock stops
# missed = "standing"       # or "computer"
# hour = "20:00"            # deadlines fall at this time of day
# away = "14 days"          # for how long in all a player may write "away"
# protest_hold = "7 days"   # for how long protests may hold one step

[mail]
{address}
# hold = "30 minutes"       # mailed orders wait so long for a correction
# imap = "imap.example.org"
# smtp = "smtp.example.org"
# password_env = "PBEM_MAIL_PASSWORD"
# umpire = "me@example.org"           # where you hear of protests, absences and missed deadlines
# observers = ["club@example.org"]    # they get what is public after each step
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


def change_settings(root: Path, table: str, values: Mapping[str, str]) -> None:
    """Set keys of one table, whatever their letter case, and keep the umpire's comments and layout."""
    import tomlkit

    path = root / SETTINGS
    document = tomlkit.parse(decode(path.read_bytes(), str(path)) if path.exists() else "")
    entries = document.setdefault(table, {})
    for name, value in values.items():
        entries[next((each for each in entries if fold(each) == fold(name)), name)] = value
    disk.replace_file(path, tomlkit.dumps(document).encode())


def seat_player(root: Path, commander: str, player: str) -> None:
    change_settings(root, "players", {commander: player})
