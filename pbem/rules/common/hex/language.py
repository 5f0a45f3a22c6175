"""Hexes, landmarks and paths as orders write them."""

from collections.abc import Mapping
from typing import Protocol

from pbem.board.hexes import Hex
from pbem.board.hexmap import MapSpec
from pbem.engine.language import Language
from pbem.engine.names import Names
from pbem.engine.refusals import MALFORMED, UNKNOWN_NAME
from pbem.engine.ruleset import AnyRules
from pbem.notation.text import fold, suggestion
from pbem.notation.words import Words, looks_like_hex


class Located(Protocol):
    at: Hex


class HexLanguage(Language):
    """The language of a game on a hex map, in which an objective or a landmark can stand for its hex."""

    def __init__(self, rules: AnyRules, names: Names, spec: MapSpec, objectives: Mapping[str, Located]) -> None:
        super().__init__(rules.verbs, rules.topics, names)
        self.grid = spec.grid()
        landmarks = {name: objective.at for name, objective in objectives.items()} | spec.places
        self._landmarks = {fold(name).replace(" ", "-"): at for name, at in landmarks.items()}

    def _is_name(self, word: str) -> bool:
        return self.names.is_subject(word) or self.names.is_target(word)

    def _looks_like_hex(self, word: str) -> bool:
        return looks_like_hex(word) or self.grid.is_lettered_like(word)

    def hexes_in(self, word: str) -> list[str]:
        parts = [part for part in word.split("-") if part] if self.grid.numbering.lettered else []
        named = self._is_name(word) or fold(word) in self._landmarks
        return parts if not named and all(map(self._looks_like_hex, parts)) else []

    def location(self, word: str) -> Hex | None:
        """The hex that a word names; None if it looks like none. A unit's name wins over a landmark's."""
        if found := self.grid.find(word):
            return found
        if self._is_name(word):
            return None
        if self._looks_like_hex(word) and fold(word) not in self._landmarks:
            likely = self.grid.likely(word)
            hint = f"Did you mean {likely}?" if likely else f"It runs from {self.grid.extent}."
            raise UNKNOWN_NAME(what=f"There is no hex {word} on the map.", hint=hint)
        return self._landmarks.get(fold(word))

    def read_hex(self, words: Words) -> Hex:
        """The hex that the next word names."""
        word = words.take()
        if found := word and (self.location(word) or self._landmarks.get(fold(word))):
            return found
        hint = suggestion(word, self._landmarks) or f"Hexes are written like {self.grid.middle}."
        raise MALFORMED(what=f'"{word}" is not a hex.' if word else "A hex is missing.", hint=hint)

    def read_path(self, words: Words, *stops: str) -> list[tuple[Hex, bool]]:
        """Each hex in the order of travel, and whether `to` asks for a route to it. `A via B` visits B first."""
        before: list[tuple[Hex, bool]] = []
        steps: list[tuple[Hex, bool]] = []
        while not steps or (words and words.peek() not in stops):
            if steps and not before and words.accept("via"):
                before, steps = steps, []
            routed = words.accept("to", "toward", "towards")
            steps.append((self.read_hex(words), routed))
        return steps + before
