"""A lock on a file, which the system drops when its process dies."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from pbem.ledger.disk import PRIVATE_FILE

_RETRY_SECONDS = 0.05

if sys.platform == "win32":
    from filelock import FileLock

    def held(path: Path, seconds: float) -> AbstractContextManager[object]:
        return FileLock(path, timeout=seconds, mode=PRIVATE_FILE)

else:  # what filelock would do here, without the tenth of a turn's time that importing it takes
    import fcntl

    @contextmanager
    def _flocked(path: Path, seconds: float) -> Iterator[None]:
        deadline, handle = time.monotonic() + seconds, os.open(path, os.O_RDWR | os.O_CREAT, PRIVATE_FILE)
        try:
            while not _took(handle):
                if time.monotonic() > deadline:
                    raise TimeoutError
                time.sleep(_RETRY_SECONDS)
            yield
        finally:
            os.close(handle)

    def _took(handle: int) -> bool:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def held(path: Path, seconds: float) -> AbstractContextManager[object]:
        """Entering it raises `TimeoutError` if another process keeps it for so long."""
        return _flocked(path, seconds)
