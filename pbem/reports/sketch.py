"""A commander's own move as a scene, for his receipt. It is rehearsed on his view, and so shows no more than that."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby

from msgspec.structs import replace

from pbem.engine.check import Checked, Entry, rehearsed
from pbem.engine.refusals import Fault, Refusal
from pbem.engine.ruleset import AnyRules
from pbem.engine.scene import Aim, Arrow, Deed, Scene
from pbem.engine.seats import Piece
from pbem.engine.views import AnyView
from pbem.notation.text import fold
from pbem.notation.words import split
from pbem.reports.frames import all_places

_PLACES_OF_FAILURE = ("hex", "town", "at", "origin", "entry")
"""The facts by which a refusal may name the place where a line fails, the most telling first."""


def _way_to_failure(refusal: Refusal, written: list[str], spelled: Mapping[str, str]) -> list[str]:
    """The places of a refused line, up to where it fails; none if it fails at the unit itself.

    `written` are those that the line names, and `spelled` has every place by its folded name.
    """
    if refusal.cause.fault is not Fault.ILLEGAL:
        return []
    reason, mend = (
        [spelled[w] for w in map(fold, split(text)) if w in spelled] for text in (refusal.reason, refusal.mend)
    )
    facts = [spelled[name] for key in _PLACES_OF_FAILURE if (name := fold(str(refusal.facts.get(key, "")))) in spelled]
    if mend and not facts and mend[-1] in (way := mend[:-1] if mend[-1] in mend[:-1] else written):
        return way[: way.index(mend[-1]) + 1]  # it ends with how far along its way the unit can get
    ends = [*facts, *reversed(reason)][:1]
    return written[: written.index(ends[0]) + 1] if ends and ends[0] in written else ends


def _failure(entry: Entry, pieces: Sequence[Piece], side: str, places: Collection[str]) -> tuple[str, ...]:
    """The way from a refused line's unit to where the line fails; empty if it names nothing on the map."""
    assert entry.refusal
    spelled = {fold(place): place for place in places}
    own = {fold(name): piece.at for piece in pieces if piece.side == side for name in (*piece.groups, piece.name)}
    words = [fold(word) for word in split(entry.text)]
    subject = next((index for index, word in enumerate(words) if word in own), -1)
    start = own.get(fold(str(entry.refusal.facts.get("unit", "")))) or (own[words[subject]] if subject >= 0 else None)
    written = [spelled[word] for word in words[subject + 1 :] if word in spelled]
    way = [*filter(None, [start]), *_way_to_failure(entry.refusal, written, spelled)] or written[:1]
    return tuple(place for place, _ in groupby(way))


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
