"""How a printed map names its columns and rows."""

from collections.abc import Iterator
from string import ascii_uppercase as ALPHABET
from typing import Annotated, Literal

from msgspec import Meta, Struct

Origin = (
    Annotated[int, Meta(ge=0, le=800)]
    | Annotated[str, Meta(pattern=r"^[A-Z]{1,2}\Z", description='capital letters such as "A"')]
)


class Numbering(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    first: Literal["column", "row"] = "column"
    columns_from: Origin = 1
    rows_from: Origin = 1
    columns_run: Literal["east", "west"] = "east"
    rows_run: Literal["south", "north"] = "south"
    doubled: bool = False
    """Whether Z is followed by AA, BB, CC, and not by AA, AB, AC."""
    digits: Annotated[int, Meta(ge=1, le=3)] | None = None
    """How many digits a number has. A shorter one gets leading zeros."""

    @property
    def lettered(self) -> bool:
        return isinstance(self.columns_from, str) or isinstance(self.rows_from, str)

    def counts(self, columns: int, rows: int) -> tuple[range, range]:
        """The printed number of each column from the west, and of each row from the north. A counts as 1."""
        west, north = self._count(self.columns_from), self._count(self.rows_from)
        across, down = range(west, west + columns), range(north, north + rows)
        return across[:: 1 if self.columns_run == "east" else -1], down[:: 1 if self.rows_run == "south" else -1]

    def labels(self, columns: int, rows: int) -> tuple[list[str], list[str]]:
        """The printed label of each column from the west, and of each row from the north."""
        across, down = self.counts(columns, rows)
        digits = self.digits or (1 if self.lettered else 2 if max(*across, *down) < 100 else 3)

        def printed(counts: range, origin: int | str) -> list[str]:
            return [self._letters(count) if isinstance(origin, str) else f"{count:0{digits}}" for count in counts]

        return printed(across, self.columns_from), printed(down, self.rows_from)

    def faults(self, columns: int, rows: int) -> Iterator[str]:
        origins = [origin for origin in (self.columns_from, self.rows_from) if isinstance(origin, str)]
        if len(origins) == 2:
            yield "only the columns or the rows can have letters, not both"
        elif self.doubled and not (origins and len(set(origins[0])) == 1):
            yield 'doubled goes with letters that begin like "A" or "CC", as in columns_from = "A"'
        elif self.digits == 1 and not origins:
            yield "digits should be 2 or 3 on a map without letters"
        elif not origins and all(len({*map(len, axis)}) > 1 for axis in self.labels(columns, rows)):
            yield "digits should be 3, since both the columns and the rows pass 99"

    def _count(self, origin: int | str) -> int:
        if isinstance(origin, int):
            return origin
        *before, last = (ALPHABET.index(letter) + 1 for letter in origin)
        return len(ALPHABET) * (len(before) if self.doubled else sum(before)) + last

    def _letters(self, count: int) -> str:
        laps, letter = divmod(count - 1, len(ALPHABET))
        if self.doubled:
            return ALPHABET[letter] * (laps + 1)
        return (self._letters(laps) if laps else "") + ALPHABET[letter]
