"""What a pass has to tell the umpire: what it has done, and what has failed."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pbem.desk.office import Office
from pbem.errors import PbemError


class News:
    def __init__(self) -> None:
        self._items: list[str | PbemError] = []

    def tell(self, line: str) -> None:
        self._items.append(line)

    def fail(self, message: str, details: Sequence[str] = ()) -> None:
        self._items.append(PbemError(message, details))

    def pass_on(self, office: Office) -> None:
        """What has been done in one game."""
        if office.written and not office.settings.account.smtp:
            office.news.append(f"Send, and then delete, what is in {office.outbox.folder}.")
        self._items += [f"{office.name}: {line}" for line in office.news]

    def take(self) -> list[str | PbemError]:
        """All that has not been taken before."""
        items, self._items = self._items, []
        return items

    @contextmanager
    def guard(self, source: object) -> Iterator[None]:
        """Keeps the failure of one game or server from the others."""
        try:
            yield
        except PbemError as error:
            self.fail(f"{source}: {error.message}", error.details)
        except OSError as error:
            self.fail(f"{source}: {error.filename or 'a file'}: {error.strerror or error}.")
        except Exception as error:
            if os.environ.get("PBEM_DEBUG"):
                raise
            advice = ["Run it again with PBEM_DEBUG=1 set, and report what it prints."]
            self.fail(f"{source}: pbem has met a fault of its own: {type(error).__name__}: {error}", advice)
