"""Timing a command, as a new process or inside this one."""

import io
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from pbem.cli.main import main

PBEM = str(Path(sys.executable).with_name("pbem"))
# A child's peak memory starts from its parent's, so a bare interpreter starts it and reports on it.
_STARTER = """
import os, sys, time
began = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)])
_, status, usage = os.wait4(child, 0)
cpu = usage.ru_utime + usage.ru_stime
print(os.waitstatus_to_exitcode(status), cpu, time.perf_counter() - began, usage.ru_maxrss)
"""
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024
Figures = Iterator[str]
"""What a benchmark prints, line by line."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    """Of the processor. Other work on the machine changes these less than the time on the clock."""
    elapsed: float
    megabytes: float
    output: str


def cold(*command: object, status: int = 0, source: Path | None = None) -> Cost:
    """The time and peak memory of a new process, with compiled modules cached as after any install.

    `source` is a folder whose `pbem` package it uses, in place of the installed one.
    """
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    if source:
        environment["PYTHONPATH"] = str(source)
    starter = [sys.executable, "-S", "-c", _STARTER, *map(str, command)]
    done = subprocess.run(starter, capture_output=True, text=True, errors="replace", check=True, env=environment)
    exited, seconds, elapsed, peak = done.stdout.split()
    if int(exited) != status:
        raise RuntimeError(f"{command} exited with {exited}:\n{done.stderr}")
    return Cost(float(seconds), float(elapsed), int(peak) * _RSS_UNIT / 1e6, done.stderr)


def warm(*arguments: object) -> float:
    """The CPU seconds of a pbem command without start-up, which would hide how the work itself grows."""
    began = time.process_time()
    with redirect_stdout(io.StringIO()) as output:
        try:
            main([str(each) for each in arguments])
        except SystemExit as stop:
            if stop.code:
                raise RuntimeError(f"{arguments} exited with {stop.code}:\n{output.getvalue()}") from None
    return time.process_time() - began


def against(target: object, met: bool) -> str:
    return f"target {target}: {'met' if met else 'MISSED'}"


def write_orders(path: Path, game: str, commander: str, step: int, lines: Sequence[str]) -> Path:
    path.write_text("\n".join([f"orders {game} {commander} step {step}", *lines, "end\n"]), encoding="utf-8")
    return path


def take_back(game: Path, step: int) -> None:
    """Remove a step, so that it can be timed again."""
    shutil.rmtree(game / "steps" / f"{step:04}")
