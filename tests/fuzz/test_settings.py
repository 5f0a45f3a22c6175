"""Whatever game.toml holds, it is refused by name or the game runs on it. No server is ever reached from here."""

import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from support.fuzz import DROP, changed, damaged, examples, outcome, places_in
from support.post import begin
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays
from support.turns import contents

SETTINGS = {
    "players": {"french": "french@example.org", "allied": "computer"},
    "deadline": {
        "length": "3 days",
        "reminder": "1 day",
        "grace": "6h",
        "zone": "Europe/Paris",
        "holidays": ["Sunday", "2027-12-24..2027-12-26"],
        "missed": "computer",
        "strict": False,
        "hour": "20:00",
        "away": "14 days",
        "protest_hold": "7 days",
    },
    "mail": {
        "address": "judge@example.org",
        "umpire": "umpire@example.org",
        "hold": "30 minutes",
        "imap": "127.0.0.1:993",
        "smtp": "starttls://127.0.0.1",
        "folder": "INBOX",
        "ca_file": "ca.pem",
        "account": "",
        "observers": ["club@example.org"],
        "notify_command": "",
    },
    "dice": {"relays": ["http://127.0.0.1:1"]},
    "computer": {"style": "purposeful"},
}
ODD = [
    *("", " ", "0", "0.1 seconds", "10 years", "521 weeks", "999999999 weeks", "1,5 days", "Europe", "../UTC", "\0"),
    *("9999-12-31", "0001-01-01..0001-12-31", "2027-02-30", "computer", "a@b", "é@é", "~nobody-at-all/x", "steps"),
    *("game.toml", "allowed_signers", "x" * 300, "127.0.0.1:99999", "\n"),
    *("24:00", "12am", "00:00", "http://127.0.0.1:99999", "https://", "General", "Pacific/Kiritimati"),
]
PLAIN = st.sampled_from([0, -1, 2**63, 1.5, True]) | st.text("aé1 .@-:\0", max_size=6) | st.dates() | st.times()
VALUES = st.recursive(
    st.sampled_from(ODD) | PLAIN,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["french", "x"]), inner, max_size=1),
    max_leaves=2,
)
CHANGED = st.builds(
    changed, st.just(SETTINGS), st.sampled_from(places_in(SETTINGS)), st.sampled_from([DROP, *ODD]) | VALUES
)


def test_any_settings_are_refused_by_name_or_work(game):
    begin(game)
    steps = contents(game / "steps")

    @examples(80)
    @given(CHANGED.map(lambda table: tomli_w.dumps(table).encode()) | damaged(tomli_w.dumps(SETTINGS).encode()))
    def read(data):
        (game / "game.toml").write_bytes(data)
        before = contents(game)
        for options in ((), ("--json",)):
            taken, said = outcome("status", game, *options)
            assert taken or "game.toml" in said
        if not taken:
            assert not outcome("submit", game, "-", input="orders qb1 french step 1\npass\nend")[0]
        assert contents(game) == before
        assert contents(game / "steps") == steps

    read()
