"""The one error that is meant for a person to read."""

from collections.abc import Iterable


class PbemError(Exception):
    """Something was refused. The message names the place and the cause; `details` lists several."""

    def __init__(self, message: str, details: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.details = list(details)

    def __str__(self) -> str:
        return "\n".join([self.message, *(f"  {detail}" for detail in self.details)])
