"""How much pbem will read. Each limit is far above real use; docs/umpire/limits.md states them all."""

MEGABYTE = 1_000_000

SCENARIO_BYTES = 2 * MEGABYTE
"""A scenario, a case or a unit list."""
MAP_SIDE = 200
"""Columns, and rows."""
UNITS = 5_000
COLUMNS_OF_A_LIST = 100
TOWNS = 500
ROADS_OF_A_TOWN = 12
TURNS = 999
CHAIN_OF_COMMAND = 10
"""Formations one within another."""
NESTING = 20
"""Tables and lists one within another, in TOML."""
TOML_MARKS = 250_000
"""Keys and values, counted by the marks = , . [ and { outside quotes and comments."""
LARGEST_NUMBER = 1_000_000
"""In a scenario, where a key has no narrower range of its own."""
LONGEST_KEY = 100
LONGEST_TEXT = 20_000
"""Characters, in a scenario; but for its grid and a case's orders."""

ORDERS_BYTES = MEGABYTE
"""An order file, the plain text of a message, its text attachments together, or the blocks that stand for a step."""
TEXT_LINES = 50_000
"""In any of those texts. A `;` begins a line."""
LINE_LENGTH = 4_000
ORDER_LINES = 10_000
"""In a block, or standing for a step. A move, and what was sent beside it, are counted apart."""
BLOCKS = 20
"""With orders, in one file or message."""
BLOCKS_OF_A_COMMANDER = 5
"""Of those. All that stands is checked afresh after each."""
MERGED_BLOCKS = 500
"""Standing for a step, counted as `ORDER_LINES` are."""
LINES_A_UNIT = 20
CONDITIONS = 200
"""Also of lines that do not apply, with alternatives, since each is tried on a copy of the field."""
DISPATCHES = 200
"""With protests, from one commander in one step."""
VERSIONS = 10
"""The latest blocks of a commander, among which a delayed message can still take its place."""

MESSAGE_BYTES = 25 * MEGABYTE
MESSAGE_LINES = 500_000
MIME_DEPTH = 20
MIME_PARTS = 200
HEADERS_LENGTH = 100_000
"""Of a message or one of its parts, together."""
HTML_BYTES = 5 * MEGABYTE
"""Without the pictures that are embedded in it."""
HTML_TAGS = 100_000
HTML_DEPTH = 500
HTML_TAG_LENGTH = 250_000
"""Also of a comment or a style sheet."""
QUESTIONS = 20
KEYLESS_BYTES = 200_000
"""Of a larger message without a key, only the headers are read."""
SEARCHED_LINES = 100_000
"""Of a large message, and within its first `HTML_BYTES`: for a key, if its subject has none, or a bounce's cause."""
KEYLESS_QUESTIONS = 1
"""Beside `status` and `form`, which cost little."""
SECONDS_A_SENDER = 5
"""Of the processor, in a pass: once to sort his messages, and once to act on them. The rest wait for the next."""
REMEMBERED_TEXT = 500_000
"""Letters and digits of a commander's latest mail, in and out, by which a quotation is known."""

SETTINGS_BYTES = 100_000
"""game.toml, a shared account, allowed_signers or a signature."""
HOLIDAYS = 1_000
OBSERVERS = 100
LETTER_LENGTH = 10_000
"""Characters of an announcement, and of a player's words that are passed on to the umpire."""
NOTIFY_SECONDS = 30
"""For `notify_command`."""
VIEW_BYTES = 50 * MEGABYTE
"""A view file, or any one file in an archive."""

PAD_UNITS = 150
PAD_HEXES = 10_000
"""Of a commander, and of the map, in an order pad that holds every unit's options. A served pad has no such limit."""
PAD_CONNECTIONS = 16
"""Open at once, to a served order pad. A question's body is held to `ORDERS_BYTES`."""
PAD_SECONDS = 10
"""For a whole request to arrive."""

RELAYS = 10
RELAY_BYTES = 10_000
"""Of a relay's answer."""
RELAY_SECONDS = 10
"""For a relay's whole answer."""
REPLY_WORDS = 200
"""Characters after "roll" in a guest's reply. The rest are left out."""
SAVED_MESSAGES = 10_000
"""Given to `pbem verify`."""
MAILED_ARCHIVE_BYTES = 10 * MEGABYTE
"""A larger one is left off a guest's last report, which a server might refuse with it."""

ARCHIVE_BYTES = 1_000 * MEGABYTE
ARCHIVE_UNPACKED_BYTES = 5_000 * MEGABYTE
ARCHIVE_ENTRIES = 100_000

GAMES = 100_000
"""In one run of `pbem balance`."""

ERRORS_LISTED = 100
"""The rest are counted."""


def size(count: int) -> str:
    """A limit in bytes, as messages give it."""
    return f"{count // MEGABYTE:,} MB" if count >= MEGABYTE else f"{count // 1_000} kB"
