"""Hexes, named places and paths as orders write them."""

from collections.abc import Mapping

from pbem.board.hexes import Grid, Hex
from pbem.engine.names import Names
from pbem.engine.refusals import MALFORMED, UNKNOWN_NAME
from pbem.notation.text import fold, suggestion
from pbem.notation.words import Words, looks_like_hex


class HexWords:
    def __init__(self, grid: Grid, places: Mapping[str, Hex], names: Names) -> None:
        self.grid = grid
        self.names = names
        self._places = {fold(name).replace(" ", "-"): at for name, at in places.items()}

    def place(self, word: str) -> Hex | None:
        """None if the word does not look like a place. A unit's name wins over a place's."""
        if word in self.grid:
            return word
        if looks_like_hex(word):
            hint = f"Did you mean 0{word}?" if f"0{word}" in self.grid else f"It runs from {self.grid.extent}."
            raise UNKNOWN_NAME(what=f"There is no hex {word} on the map.", hint=hint)
        return None if self.names.is_subject(word) or self.names.is_target(word) else self._places.get(fold(word))

    def hex(self, words: Words) -> Hex:
        if not words:
            raise MALFORMED(what="A hex is missing.", hint="Hexes are written like 0712.")
        word = words.take()
        if found := self.place(word) or self._places.get(fold(word)):
            return found
        hint = suggestion(word, self._places) or "Hexes are written like 0712."
        raise MALFORMED(what=f'"{word}" is not a hex.', hint=hint)

    def path(self, words: Words, *stops: str) -> list[tuple[Hex, bool]]:
        """Each hex in the order of travel, and whether `to` asks for a route to it. `A via B` visits B first."""
        before: list[tuple[Hex, bool]] = []
        steps: list[tuple[Hex, bool]] = []
        while not steps or (words and words.peek() not in stops):
            if steps and not before and words.accept("via"):
                before, steps = steps, []
            routed = words.accept("to", "toward", "towards")
            steps.append((self.hex(words), routed))
        return steps + before
