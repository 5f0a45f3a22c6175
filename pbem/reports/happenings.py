"""Events as a narrative, under the phases in which they happened."""

from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from pbem import rules as rule_sets
from pbem.engine import events as e
from pbem.engine.narrator import Narrator
from pbem.engine.prose import Part, Passage
from pbem.engine.views import AnyView

_ENDINGS = {"resignation": "by resignation", "agreement": "by agreement", "umpire": "by the umpire's decision"}


def result(outcome: e.Outcome, narrator: Narrator) -> str:
    how = _ENDINGS.get(outcome.by) or narrator.ending(outcome)
    return f"The {outcome.winner.capitalize()} side wins {how}." if outcome.winner else f"The game is drawn {how}."


class Told(Struct, frozen=True):
    """One event in words, with the heading of its phase."""

    event: e.Event
    heading: str
    passage: Passage


def story_of(view: AnyView, narrator: Narrator, wanted: Callable[[e.Event], bool] = lambda _: True) -> Iterator[Told]:
    heading, last = "", None
    for event in view.events:
        if isinstance(event, e.PhaseBegan):
            heading = f"{narrator.phase_name(event)} ({narrator.turn_name(event.turn)})"
        elif wanted(event):
            passage = _passage(event, view, narrator)
            if not (isinstance(event, e.Lapsed) and passage == last):  # one line may lapse for several units
                yield Told(event, heading, passage)
            last = passage


def episodes(story: Iterable[Told]) -> list[list[Told]]:
    """A story in runs, each of one event and those of its phase that follow from it."""
    found: list[list[Told]] = []
    for told in story:
        if found and told.passage.consequence and told.heading == found[-1][0].heading:
            found[-1].append(told)
        else:
            found.append([told])
    return found


def under_headings(story: Iterable[Told]) -> Iterator[Part]:
    shown = ""
    for told in story:
        if told.heading != shown:
            yield (shown := told.heading)
        yield told.passage


def happenings(view: AnyView, narrator: Narrator, wanted: Callable[[e.Event], bool] = lambda _: True) -> Iterator[Part]:
    return under_headings(story_of(view, narrator, wanted))


def _passage(event: e.Event, view: AnyView, narrator: Narrator) -> Passage:
    judge = "host" if view.seal.dice.terms else "umpire"
    match event:
        case e.Paused():
            return Passage(f"Play pauses here, before the {event.side.capitalize()} {event.phase} phase.")
        case e.NoOrders():
            return Passage(f"The step ran without a move from {event.commander}.")
        case e.Dropped():
            return Passage(f"This line was dropped. {event.reason} [{event.rule}]", quoted=event.text)
        case e.Skipped():
            why = "an earlier line applies instead" if event.superseded else "the condition does not hold"
            return Passage(f'"{event.text}" is not carried out: {why}.')
        case e.Lapsed():
            reason = narrator.lapse_reason(event.cause, event.facts)
            return Passage(f'"{event.text}" lapses. {reason} [{event.rule}]')
        case e.Decided():
            source = "the default" if event.by_default else "its standing order"
            return Passage(
                f"{narrator.unit_label(event.unit)} follows {source}: {event.topic} {event.value}.", consequence=True
            )
        case e.Dispatched():
            when = ", now on the road" if event.riding else ""
            if event.sent:
                when = f", written in {narrator.turn_name(event.sent)}"
            return Passage(f"Dispatch from {event.sender} to {event.to}{when}:", quoted=event.text)
        case e.Protested():
            return Passage(f"Protest from {event.commander} to the {judge}:", quoted=event.text)
        case e.DrawOffered():
            return Passage(f'{event.commander} offers a draw. The game ends if all write "offer draw".')
        case e.Resigned():
            heir = f" {event.heir} takes over." if event.heir else ""
            return Passage(f"{event.commander} resigns.{heir}")
        case e.Amended():
            deed = "renews the dice secret" if event.what == "dice" else f"makes a correction ({event.what})"
            changes = [f"{c.subject}: {c.field} was {c.old}, is now {c.new}" for c in event.changes]
            return Passage(f"The {judge} {deed}.", changes, quoted=event.reason)
        case e.Rewound():
            return Passage(
                f"The {judge} takes the game back to step {event.to}. The dice are new.", quoted=event.reason
            )
        case e.Replaced():
            deed = f"seats a new player as {event.commander}, or only renews his keys"
            return Passage(f"The {judge} {deed}.", quoted=event.reason)
        case e.RulesChanged():
            corrections = rule_sets.load(view.rules).corrections_between(event.old, event.new)
            deed = f"moves the game from version {event.old} of the rules to version {event.new}. From now on:"
            changes = [f"{each.now} Before: {each.before} [{each.id}]" for each in corrections]
            return Passage(f"The {judge} {deed}", changes, quoted=event.reason)
        case e.GameOver():
            return Passage(f"The game is over. {result(event.outcome, narrator)}", quoted=event.outcome.reason)
        case _:
            return narrator.passage(event)
