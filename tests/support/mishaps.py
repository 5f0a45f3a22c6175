"""Running a command that is killed, or finds the disk full, at a chosen call."""

import builtins
import errno
import io
import multiprocessing
import os
from itertools import count

import pytest
from click.testing import CliRunner

from pbem.cli.main import main

KILLED = 9
PATIENCE = 120
"""Seconds, only so that a hang ends."""
NEEDING_SPACE = ("open", "write", "fsync", "mkdir", "rename", "replace")


def run(*arguments):
    result = CliRunner(env={"PBEM_DEBUG": "1"}).invoke(main, [str(a) for a in arguments], catch_exceptions=False)
    return result.exit_code, result.output


def watch_disk(patch, before):
    """Call `before(name, *arguments)` ahead of all that changes the disk, and half way through each write."""

    def watched(name, real):
        def call(*arguments, **keywords):
            if name != "open" or arguments[1] & (os.O_WRONLY | os.O_RDWR):
                before(name, *arguments)
            return real(*arguments, **keywords)

        return call

    class Writer(io.BufferedWriter):
        def write(self, data):
            half = super().write(data[: len(data) // 2])
            self.flush()
            before("write", self.fileno())
            return half + super().write(data[half:])

    def watched_open(file, mode="r", *arguments, real=open, **keywords):
        opened = real(file, mode, *arguments, **keywords)
        return Writer(opened.detach()) if isinstance(opened, io.BufferedWriter) else opened

    for name in ("open", "fsync", "mkdir", "rename", "replace", "unlink", "rmdir"):
        patch.setattr(os, name, watched(name, getattr(os, name)))
    for module in (builtins, io):
        patch.setattr(module, "open", watched_open)


def killed_at(point, arguments):
    """Run a command in a child that dies at its nth call, with no chance to tidy. None if it makes fewer calls."""

    def judge():
        calls = count()
        watch_disk(pytest.MonkeyPatch(), lambda *_: os._exit(KILLED) if next(calls) == point else None)
        os._exit(run(*arguments)[0])

    child = multiprocessing.get_context("fork").Process(target=judge, daemon=True)
    child.start()
    child.join(PATIENCE)
    assert child.exitcode in (0, KILLED)
    return "" if child.exitcode == KILLED else None


def full_at(point, arguments):
    """Run a command on a disk that is full from its nth call on, and return its output. None if it makes fewer."""
    calls = []

    def refuse(name, *_):
        if name in NEEDING_SPACE:
            calls.append(name)
            if len(calls) > point:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.MonkeyPatch.context() as patch:
        watch_disk(patch, refuse)
        status, output = run(*arguments)
    if status == 0 and len(calls) <= point:
        return None
    if status:  # else the call was a mkdir of a folder that is there already
        assert status == 1
        assert os.strerror(errno.ENOSPC) in output
    return output
