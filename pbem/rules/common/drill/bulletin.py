"""What the bulletins of the games with drill have in common."""

from collections.abc import Iterable, Iterator, Mapping

from pbem.engine.bulletin import Figures
from pbem.engine.events import Event
from pbem.engine.prose import counted
from pbem.rules.common.drill.victory import ObjectiveTaken, Victory


def points(scores: Mapping[str, Mapping[str, int]]) -> Figures:
    """Each side's total, from its points by what they are for."""
    return Figures("points", {side: sum(items.values()) for side, items in scores.items()})


def standing(terms: Victory, score: Figures) -> str:
    totals = ", ".join(f"{side.capitalize()} {total}" for side, total in score.by_side.items())
    return f"Score: {totals}. A lead of {terms.margin} wins."


def objectives_gained(terms: Victory, events: Iterable[Event]) -> Iterator[str]:
    """The points for each objective that was taken in a step, and is still held at its end."""
    for name in dict.fromkeys(event.name for event in events if isinstance(event, ObjectiveTaken)):
        if objective := terms.objectives.get(name):
            yield f"{objective.holder.capitalize()} +{objective.points} for {name}"


def units_gained(side: str, destroyed: int, worth: int | None) -> list[str]:
    """The points for the units that a side destroyed in a step. `worth` is None if the reader cannot know it."""
    gain = "gains" if worth is None else f"+{worth}"
    return [f"{side.capitalize()} {gain} for {counted(destroyed, 'unit')} destroyed"] if destroyed else []
