"""What one sender may cost a pass, so that no flood of mail can stall the games."""

import time
from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from pbem import limits


class Allowance:
    """A sender's first message is always read, so each pass gets further."""

    def __init__(self) -> None:
        self._spent: defaultdict[Hashable, float] = defaultdict(float)

    def is_spent(self, sender: Hashable) -> bool:
        return sender in self._spent and self._spent[sender] >= limits.SECONDS_A_SENDER

    @contextmanager
    def charged_to(self, sender: Hashable) -> Iterator[None]:
        start = time.process_time()
        try:
            yield
        finally:
            self._spent[sender] += time.process_time() - start
