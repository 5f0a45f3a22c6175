"""The turn report."""

from collections.abc import Iterator

from pbem.engine.events import PhaseBegan, Replaced
from pbem.engine.narrator import Narrator
from pbem.engine.place import SET_UP
from pbem.engine.prose import Part, Passage, Section, Table, Verbatim, listing
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.reports.account import account
from pbem.reports.brief import brief
from pbem.reports.form import form
from pbem.reports.happenings import result, story_of
from pbem.reports.hosting import conduct_notes, dice_notes
from pbem.reports.layout import as_text, wrapped

IN_BRIEF = "In brief"


def state_of_play(rules: AnyRules, view: AnyView, narrator: Narrator) -> str:
    if view.outcome:
        return f"The game is over. {result(view.outcome, narrator)}"
    place = view.place
    if not place.paused and place.phase != next(phase.name for phase in rules.phases if phase.name != SET_UP):
        stage = narrator.phase_name(PhaseBegan(rule="order-turn", turn=place.turn, side=place.side, phase=place.phase))
        return f"It is {narrator.turn_name(place.turn)}: {stage}."
    pause = f", paused before its {place.phase} phase" if place.paused else ""
    return f"It is {narrator.turn_name(place.turn)}: the {place.side.capitalize()} side's move{pause}."


def _opening(rules: AnyRules, view: AnyView, narrator: Narrator) -> Section:
    seal, reader = view.seal, view.reader
    parts: list[Part] = [f"{narrator.scenario_title()}. {state_of_play(rules, view, narrator)}"]
    others = [name for name in view.awaited if name != reader.name]
    if reader.name in view.awaited:
        also = f" So are those of {listing(others)}." if others else ""
        parts.append(f"Your orders for step {seal.step + 1} are awaited.{also} The form is at the foot.")
    elif others:
        parts.append(f"Orders for step {seal.step + 1} are awaited from {listing(others)}.")
    if view.draw_offers and not view.outcome:
        parts.append(f"A draw is on offer from {listing(view.draw_offers)}.")
    if seal.practice:
        caveat = (
            "its keys and its beacon prove nothing"
            if seal.dice.terms
            else "anyone who knows its seed can foresee the dice"
        )
        parts.append(f"This is a practice game: {caveat}.")
    if seal.conduct:
        parts += conduct_notes(seal.conduct)
    return Section(f"{seal.game}: report to {reader.name} after step {seal.step}", parts)


def _standing_orders(rules: AnyRules, view: AnyView) -> Iterator[Section]:
    parts: list[Part] = [
        Passage(entry.text if entry.commander == view.reader.name else f"{entry.text} ({entry.commander})")
        for entry in view.standing
    ]
    if has_briefing(view):
        parts.append('These answer for you in the enemy\'s turn. Write "standing UNIT ..." or "standing all ...".')
        parts.append(Table(("Standing order", "Default"), [(topic.usage, topic.default) for topic in rules.topics]))
    if parts:
        yield Section("Standing orders", parts)


def _proof(view: AnyView) -> Section:
    seal, dice = view.seal, view.seal.dice
    entries = {
        "The judge's signing key:": seal.signer if has_briefing(view) else "",
        "SHA-256 of this step's snapshot:": seal.snapshot,
        "SHA-256 of your previous view:": seal.previous_view,
        "This step's dice key:": dice.key,
        "SHA-256 of the next step's dice key:": "" if view.outcome else dice.next,
    }
    lines = [line for label, value in entries.items() if value for line in (label, *wrapped(value, "  "))]
    return Section("Proof", [*dice_notes(seal), Verbatim(lines)])


def has_briefing(view: AnyView) -> bool:
    """Whether a report may be the first that its reader gets."""
    seated = (event.commander for event in view.events if isinstance(event, Replaced))
    return view.seal.step == 0 or view.reader.name in seated


def briefing(narrator: Narrator) -> list[Section]:
    """What a newcomer must know of the scenario, its ground and its tables."""
    return [*narrator.briefing(), *narrator.main_tables()]


def report(rules: AnyRules, view: AnyView) -> list[Section]:
    narrator, bulletin = rules.narrator(view), rules.bulletin(view)
    story = list(story_of(view, narrator))
    sections = [_opening(rules, view, narrator)]
    if story:
        sections.append(Section(IN_BRIEF, brief(view, bulletin, story)))
    if has_briefing(view):
        sections += briefing(narrator)
    sections += account(bulletin, story)
    sections += narrator.situation()
    sections += _standing_orders(rules, view)
    if view.seal.snapshot:
        sections.append(_proof(view))
    if view.seal.key and not (view.outcome or view.reader.resigned):
        sections.append(Section("Order form", [Verbatim(form(view, narrator))]))
    return sections


def report_text(rules: AnyRules, view: AnyView) -> str:
    return as_text(report(rules, view))
