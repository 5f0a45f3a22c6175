"""How a rule set words its part of a report."""

from collections.abc import Mapping
from typing import Protocol

from pbem.engine.events import Event, Outcome, PhaseBegan
from pbem.engine.prose import Passage, Section


class Narrator(Protocol):
    """A rule set's wording, for one view."""

    def scenario_title(self) -> str:
        """The scenario's."""

    def turn_name(self, number: int) -> str: ...

    def phase_name(self, began: PhaseBegan) -> str: ...

    def unit_label(self, unit: str) -> str: ...

    def passage(self, event: Event) -> Passage:
        """For the rule set's own events."""

    def lapse_reason(self, cause: str, facts: Mapping[str, str | int]) -> str: ...

    def ending(self, outcome: Outcome) -> str:
        """Why the game ended, if it was by the rule set's own terms."""

    def briefing(self) -> list[Section]:
        """What the first report says of the scenario."""

    def situation(self) -> list[Section]:
        """Roster, enemy in sight and the like."""

    def form_notes(self) -> list[tuple[str, str]]:
        """Each unit's name, and a comment on it, for the order form."""

    def marching_units(self) -> list[str]:
        """The ids of the reader's units that go on with an earlier turn's order until told to `halt`."""

    def unit_options(self, unit: str) -> list[Section]: ...
