"""The time and memory that a cold pbem takes to refuse each input past a limit, and to read awkward ones within them.

    python bench/limits.py [WORD...]    # only the rows whose names hold one of the words

It needs a POSIX system. It exits 1 if a refusal is missing, or takes over 2 s or 1 GiB; or if a message without a
key takes 3 s.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from pbem import limits

from support.excesses import (
    EXCESSES,
    HTML,
    PLAIN,
    Excess,
    block,
    mail,
    message,
    multipart,
    nested,
    orders,
    scenario,
    text,
    zipped,
)

SECONDS, KEYLESS_SECONDS, MEBIBYTES, PATIENCE = 2, 3, 1024, 300
_LAUNCHER = f"""
import os, resource, sys
resource.setrlimit(resource.RLIMIT_CPU, ({PATIENCE}, {PATIENCE}))
_, status, use = os.wait4(os.posix_spawn(sys.executable, [sys.executable, "-m", "pbem", *sys.argv[1:]], os.environ), 0)
peak = use.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print("\\n", os.waitstatus_to_exitcode(status), use.ru_utime + use.ru_stime, peak)
"""
"""A child's peak memory starts from its parent's, so a small process stands between."""
FULL = 990_000


def lines(pattern: str, count: int) -> Callable[[], str]:
    """`n` counts the lines, and `hex` runs over the map."""
    return lambda: "\n".join(pattern.format(n=n, hex=f"{n % 9 + 1:02}{n // 9 % 9 + 1:02}") for n in range(count))


def _runs(mark: str) -> str:
    return f"pass\nx{mark * (FULL // len(mark.encode()))}x"


def _deep_and_large() -> str:
    return nested(19, multipart(PLAIN, "Content-Type: image/png\n\n" + ("A" * 49 + "\n") * 490_000))


def _maildir(settings: Path, key: str) -> None:
    """With one message of 1,000 MB, which is refused in the answer to it."""
    (settings.parent / "Maildir" / "new").mkdir(parents=True)
    with (settings.parent / "Maildir" / "new" / "large").open("wb") as file:
        file.write(message(key, PLAIN))
        file.truncate(1000 * limits.MEGABYTE)
    settings.write_text(settings.read_text(encoding="utf-8") + 'maildir = "Maildir"\n', encoding="utf-8")


RUNS = {"spaces": " ", "dashes": "-", "quotes": '"', "returns": "\r", "semicolons": ",;", "accents": "\u0301\u0316"}
PAST = EXCESSES | {
    "archive, unpacked, in the most files": zipped(limits.ARCHIVE_ENTRIES, 60_000, "limit of 5,000 MB unpacked"),
    "lines piled up by add": text(
        "orders.txt",
        lambda: block("pass", " add") + block(lines("x{n} halt", limits.ORDER_LINES)(), " add"),
        "limit of 10,000 lines",
    ),
    "HTML, text's lines": mail(lambda: HTML + "<br>" * (limits.HTML_TAGS - 2), "limit of 50,000 lines"),
    "scenario, size": text("scenario.toml", lambda: "#" * (limits.SCENARIO_BYTES + 1), "2 MB"),
    "scenario, 201 x 201 hexes": text("scenario.toml", lambda: scenario(limits.MAP_SIDE + 1, 2), "200"),
    "scenario, 5,001 units": text("scenario.toml", lambda: scenario(limits.MAP_SIDE, limits.UNITS + 1), "5,000"),
}
WITHIN = {
    **{f"orders, 1 MB of {name}": orders(lambda mark=mark: _runs(mark)) for name, mark in RUNS.items()},
    **{f"mail, 1 MB of {name}": mail(lambda mark=mark: f"\n{_runs(mark)}\nend") for name, mark in RUNS.items()},
    "orders, 10,000 unknown units": orders(lines("1/9{n}x move 0511", 10_000)),
    "orders, 10,000 unknown verbs": orders(lines("1/92 mvoe{n} 0511", 10_000)),
    "orders, 10,000 unknown places": orders(lines("1/92 move Gemion{n}", 10_000)),
    "orders, 10,000 standing orders": orders(lines("standing all retreat toward {hex}", 10_000)),
    "orders, 20 of all march": orders(lines("all march to {hex}", limits.LINES_A_UNIT)),
    "orders, 20 of all march, with conditions": orders(lines("if 0101 enemy: all march to {hex}", limits.LINES_A_UNIT)),
    "orders, those and 4 blocks that add": text(
        "orders.txt",
        lambda: (
            block(lines("if 0101 enemy: all march to {hex}", limits.LINES_A_UNIT)())
            + block("pause before melee", " add") * 4
        ),
    ),
    "orders, 20 marches of 480 legs": orders(lines("all march" + " to 0101 to 1616" * 240, limits.LINES_A_UNIT)),
    "orders, 20 moves of 480 legs": orders(
        lines("if 0101 enemy: 1/92 move" + " to 0101 to 1616" * 240, limits.LINES_A_UNIT)
    ),
    "orders, 240 lines of 1,000 subjects": orders(lines("standing" + " all" * 990 + " square never", 240)),
    "orders, 5 blocks that add 2,000 lines": text(
        "orders.txt", lambda: "".join(block(lines(f"standing x{k}x{{n}} square", 2000)(), " add") for k in range(5))
    ),
    "mail, 10,000 bad lines at the margin": mail(
        lambda: "\n" + lines("1/9{n}x move" + " 0511" * 12, 10_000)() + "\nend"
    ),
    "mail, 49,000 of end at the margin": mail(lambda: "\n" + lines("#" * 60 + "\nend\nend\nend\nend", 9_800)()),
    "mail, 12,000 long lines with end": mail(lambda: "\n" + lines("a" * 30 + ";end;" + "b" * 30, 12_000)()),
    "mail, 1 MB of quotation marks": mail(lambda: PLAIN + "> " * (FULL // 2)),
    "mail, 24 MB at depth 20": mail(_deep_and_large),
    "mail, a bounce of 24 MB at depth 20": mail(lambda: "X-Failed-Recipients: a\n" + _deep_and_large()),
    "mail, 24 MB on one line": mail(lambda: multipart(PLAIN, "Content-Type: image/png\n\n" + "A" * 24_000_000)),
    "mail, 200 parts with 99 kB of header": mail(
        lambda: multipart(*['Content-Type: text/plain; a="' + ";" * 99_000 + "\n\n"] * 200)
    ),
    "mail, a bounce of 24 MB": mail(lambda: "X-Failed-Recipients: a\n\n" + "ab " * 8_000_000),
    "mail, a bounce at depth 20": mail(lambda: "X-Failed-Recipients: a\n" + nested(20, "\n" + "A\n" * 490_000)),
    "mail, a Maildir pass over 1,000 MB": Excess("game.toml", _maildir),
    "mail, 20 questions": mail(lambda: "\n" + lines("map around {hex}", 19)() + "\nmoves all"),
    "HTML, 99,000 tags": mail(lambda: HTML + "<b x=1></b>" * 49_500),
    "HTML, 80,000 open tags": mail(lambda: HTML + "<a " * 80_000),
    "HTML, 60,000 open comments": mail(lambda: HTML + "<!--" * 60_000),
    "HTML, 20 tags of 240 kB": mail(lambda: HTML + ("<a" + " b" * 120_000 + ">") * 20),
    "game.toml, 1,000 years of holidays": text(
        "game.toml",
        lambda: f"[deadline]\nlength = '1 day'\nholidays = {[f'{y}-01-01..{y}-12-31' for y in range(2020, 3020)]}",
    ),
    "game.toml, 10,000 unknown keys": text("game.toml", lines("k{n} = 1", 10_000)),
    "view, 50 MB of brackets": text("view.json", lambda: '{"format":1,"body":' + "[" * 49_000_000),
    "archive, 100,000 files": zipped(limits.ARCHIVE_ENTRIES, 0),
}


def keyless(write: Callable[[Path, str], object]) -> Excess:
    """The message comes to a pass, under a player's forged address, with a wrong key."""

    def make(settings: Path, key: str) -> None:
        (settings.parent / "Maildir" / "new").mkdir(parents=True)
        write(settings.parent / "Maildir" / "new" / "forged", "AAAA-AAAA")
        settings.write_text(settings.read_text(encoding="utf-8") + 'maildir = "Maildir"\n', encoding="utf-8")

    return Excess("game.toml", make)


SMALL = limits.KEYLESS_BYTES - 1000
SMALL_MAIL = {
    "statements": mail(lambda: "\n" + block("zq1;" * (SMALL // 4))),
    "lines": mail(lambda: "\n" + block("x\n" * 9_000) * 10),
    "blank lines": mail(lambda: "\n" * 49_000),
    "first lines": mail(lambda: "\n" + lines("> orders qb1 french step {n} key AAAA-AAAA\n> x", SMALL // 50)()),
    "headings": mail(lambda: "\n" + "a: b@c:\n" * (SMALL // 8)),
    "end at the margin": mail(lambda: "\n" + block(("#" * 60 + "\nend\n") * (SMALL // 66))),
    "accents": mail(lambda: "\n" + block("\u0301" * (SMALL // 2))),
    "HTML attributes": mail(lambda: HTML + "<a" + " b" * (SMALL // 2) + ">"),
    "HTML lines": mail(lambda: HTML + "x<p>" * 49_000),
    **{
        f"the question {word}": mail(lambda word=word: f"\n{word}\n" * 20)
        for word in ("report", "help", "map", "rules")
    },
}
EVERY_MAIL = {name: row for name, row in (PAST | WITHIN | SMALL_MAIL).items() if row.file == "reply.eml"}
KEYLESS = {f"keyless {name}": keyless(row.make) for name, row in EVERY_MAIL.items()}
LARGE = {
    "5,000 units, a move for each": orders(lambda: "\n".join(f"u{n} halt" for n in range(2500))),
    "5,000 units, 10,000 unknown units": orders(lines("v{n} halt", 10_000)),
    "5,000 units, 10,000 standing orders": orders(
        lambda: "\n".join(f"standing u{n % 2500} advance never" for n in range(10_000))
    ),
    "5,000 units, 200 conditions": orders(lines("if 001001 enemy: u{n} halt", limits.CONDITIONS)),
    "5,000 units, 10,000 of all halt": orders(lines("all halt", 10_000), "limit of 20 lines"),
    "5,000 units, 20 of all halt": orders(lines("all halt", limits.LINES_A_UNIT)),
}


def pbem(*arguments: object) -> tuple[str, int, float, float]:
    """What it printed, its exit status, its CPU seconds and its peak in MiB."""
    command = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, arguments)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    *said, status, seconds, peak = done.stdout.decode().split()
    return " ".join(said), int(status), float(seconds), float(peak)


def table(title: str, rows: dict[str, Excess], start: Callable[[Path], list[object]]) -> bool:
    """Each row gets a fresh copy of one game. Returns whether all were within bounds."""
    rows = {name: row for name, row in rows.items() if not sys.argv[1:] or any(w in name for w in sys.argv[1:])}
    if not rows:
        return True
    sound = True
    with tempfile.TemporaryDirectory() as folder:
        fresh = Path(folder) / "qb1"
        said, status, *_ = pbem("new", fresh, "--seed", "bench", *start(Path(folder)))
        assert not status, said
        key = re.findall(r"key (\S+)", pbem("form", fresh, "--as", "french")[0])[0]
        print(f"\n{title:44} {'CPU s':>6} {'MiB':>5}  exit")
        for name, row in rows.items():
            game = shutil.copytree(fresh, Path(folder) / "run" / "qb1", ignore=shutil.ignore_patterns("home"))
            said, status, seconds, peak = pbem(*row.arguments(game, key))
            faults = []
            if status not in (0, 1) or "fault of its own" in said or "Traceback" in said or "It is a copy" in said:
                faults.append(f"FAILED: {said[-200:]}")
            if row.words and (status != 1 or row.words not in said):
                faults.append(f"NOT REFUSED: {said[:200]}")
            if (row.words and (seconds > SECONDS or peak > MEBIBYTES)) or (
                name in KEYLESS and seconds >= KEYLESS_SECONDS
            ):
                faults.append("OVER")
            print(f"{name:44} {seconds:6.2f} {peak:5.0f}  {status:4}", *faults, flush=True)
            sound = sound and not faults
            shutil.rmtree(game.parent)
    return sound


def usual(folder: Path) -> list[object]:
    return ["--scenario", "quatre-bras", "--address", "judge@example.org", "--player", "french=french@example.org"]


def largest(folder: Path) -> list[object]:
    (folder / "large.toml").write_text(scenario(limits.MAP_SIDE, limits.UNITS), encoding="utf-8")
    return ["--scenario", folder / "large.toml"]


if __name__ == "__main__":
    tables = (
        table("Past a limit", PAST, usual),
        table("Awkward, within the limits", WITHIN, usual),
        table("Without a key", KEYLESS, usual),
        table("On 200 x 200 hexes", LARGE, largest),
    )
    sys.exit(0 if all(tables) else 1)
