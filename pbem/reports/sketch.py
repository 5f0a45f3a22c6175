"""A commander's own move as a scene, for his receipt. It is rehearsed on his view, and so shows no more than that."""

from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from pbem.engine.check import Checked, Entry, rehearsed
from pbem.engine.ruleset import AnyRules
from pbem.engine.scene import Aim, Arrow, Deed, Scene
from pbem.engine.seats import Piece
from pbem.engine.views import AnyView
from pbem.notation.text import fold
from pbem.notation.words import split
from pbem.reports.frames import all_places

_PLACES_OF_FAILURE = ("hex", "town", "at", "origin", "entry")
"""The facts by which a refusal may name the place where a line fails, the most telling first."""


def _failure(entry: Entry, pieces: Sequence[Piece], side: str, places: Collection[str]) -> tuple[str, ...]:
    """The way from a refused line's unit to where the line fails; empty if it names nothing on the map.

    That is the place among the refusal's facts, or else the last in its words. With neither, it fails at the unit.
    """
    assert entry.refusal
    refusal, spelled = entry.refusal, {fold(place): place for place in places}
    own = {fold(name): piece.at for piece in pieces if piece.side == side for name in (*piece.groups, piece.name)}
    ordered = [fold(word) for word in split(entry.text)]
    subject = next((index for index, word in enumerate(ordered) if own.get(word)), -1)
    start = own.get(fold(str(refusal.facts.get("unit", "")))) or (own[ordered[subject]] if subject >= 0 else None)
    written = [spelled[word] for word in ordered[subject + 1 :] if word in spelled]
    told = [spelled[word] for word in map(fold, split(f"{refusal.reason} {refusal.mend}")) if word in spelled]
    facts = [str(refusal.facts[key]) for key in _PLACES_OF_FAILURE if refusal.facts.get(key) in places]
    end = next(iter([*facts, *reversed(told)]), start or next(iter(written), None))
    route = told if end and not facts and told.count(end) > 1 else written  # a refusal may spell out the whole way
    way = route[: route.index(end)] if end in route else []
    return tuple(dict.fromkeys(place for place in (start, *way, end) if place))


def _refusals(checked: Checked, pieces: Sequence[Piece], side: str, scene: Scene) -> Iterator[Arrow | Aim]:
    places, pieces = set(all_places(scene)), [piece for piece in pieces if piece.at]
    for entry in checked.entries:
        if entry.refusal and (way := _failure(entry, pieces, side, places)):
            yield Aim(way[-1], f"line {entry.line}", refused=True)
            if way[1:]:
                yield Arrow(Deed.REFUSED, side, way)


def sketch(rules: AnyRules, view: AnyView, checked: Checked) -> Scene | None:
    """The table as his accepted lines would leave it if no die interfered; None if they would show nothing on it."""
    if view.reader.name not in view.awaited or not (checked.sheet().is_move or not checked.sound):
        return None
    side, (field, foreseen) = view.reader.side, rehearsed(rules, view, checked)
    now, then, intentions = rules.scene(view), rules.scene(foreseen), rules.intentions(field)
    refusals = list(_refusals(checked, rules.pieces_in(foreseen.known, view.place), side, now))
    paths = [arrow for arrow in then.arrows if arrow.side == side and arrow.deed in (Deed.MOVE, Deed.RETREAT)]
    own = [counter for counter in then.counters if counter.side == side]
    scene = replace(
        now,
        counters=[*own, *(counter for counter in now.counters if counter.side != side)],
        arrows=[*paths, *intentions.arrows, *(each for each in refusals if isinstance(each, Arrow))],
        aims=[*intentions.aims, *(each for each in refusals if isinstance(each, Aim))],
        battles=then.battles,
    )
    return scene if scene.arrows or scene.aims or set(own) - set(now.counters) or then.battles != now.battles else None
