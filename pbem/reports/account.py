"""A report's account of a step: the fighting in full, and then the routine moves in short."""

from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from pbem.engine.bulletin import Bulletin, Routine
from pbem.engine.prose import Part, Passage, Section
from pbem.reports.brief import ONLY_IN_BRIEF
from pbem.reports.happenings import Told, episodes, under_headings

_FEW = 4
"""So many routine moves keep their sentences."""


def _course(legs: Sequence[Routine]) -> str:
    name, origin, end = legs[0].name, legs[0].origin, legs[-1].end
    if origin is None:
        return f"{name} onto {end}"
    return f"{name} at {end}" if origin == end else f"{name} {origin}-{end}"


def _in_short(story: Sequence[Told], routine: dict[int, Routine]) -> Iterator[Part]:
    moves: dict[str, dict[str, list[Routine]]] = {}
    for each in (routine[id(told.event)] for told in story):
        if each.name:
            moves.setdefault(each.side, {}).setdefault(each.name, []).append(each)
    if sum(map(len, moves.values())) <= _FEW:
        yield from (told.passage for told in story)
        return
    for side, by_unit in moves.items():
        yield Passage(f"{side.capitalize()}: {', '.join(map(_course, by_unit.values()))}.")
    yield from (replace(told.passage, consequence=False) for told in story if not routine[id(told.event)].name)


def account(bulletin: Bulletin, story: Sequence[Told]) -> Iterator[Section]:
    """A move is routine if nothing comes of it, and its unit has no part in the rest of the story."""
    routine = {id(each.event): each for each in bulletin.routine}
    engaged = {unit for told in story if id(told.event) not in routine for unit in told.event.involves()}
    notable: list[list[Told]] = []
    quiet: list[list[Told]] = []
    for episode in episodes(told for told in story if not isinstance(told.event, ONLY_IN_BRIEF)):
        is_quiet = all(id(told.event) in routine and engaged.isdisjoint(told.event.involves()) for told in episode)
        (quiet if is_quiet else notable).append(episode)
    if notable:
        yield Section("What happened", list(under_headings(chain.from_iterable(notable))))
    if quiet:
        yield Section("Routine moves", list(_in_short(list(chain.from_iterable(quiet)), routine)))
