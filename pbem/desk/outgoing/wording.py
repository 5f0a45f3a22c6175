"""What the judge says to players about the mail itself."""

from urllib.parse import quote

from pbem.desk.clocks.deadlines import Timetable
from pbem.engine.drafts import draft
from pbem.engine.prose import Part, Section, Table, Verbatim
from pbem.engine.reader import ASIDES, keyword
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.judge.settings.reader import Missed, Settings
from pbem.mail.subjects import subject
from pbem.notation.durations import spelled
from pbem.reports.form import block, form

_LONGEST_LINK = 1800
"""Some mail programs cut a longer one short."""
_EXAMPLES = 3
IF_NO_REPLY = "After that, the host may end the game without your consent."


def has_form(view: AnyView) -> bool:
    return not (view.outcome or view.reader.resigned)


def form_section(rules: AnyRules, view: AnyView) -> list[Section]:
    return [Section("Order form", [Verbatim(form(view, rules.narrator(view)))])] if has_form(view) else []


def mailto_start(address: str, view: AnyView) -> str:
    """A link that opens a new message of orders. It lacks only the text of the body."""
    return f"mailto:{quote(address, safe='@')}?subject={quote(subject(view, 'orders'), safe='')}&body="


def mailto(address: str, view: AnyView, lines: list[str]) -> str:
    """A link that opens a new message with a form in it: `lines` if they fit, or else the shortest."""
    start = mailto_start(address, view)
    forms = (lines, block(view, [*view.carried, ""]), block(view, [""]))
    links = [start + quote("\r\n".join(each) + "\r\n", safe="") for each in forms if each]
    return next((link for link in links if len(link) <= _LONGEST_LINK), links[-1])


def if_missed(settings: Settings) -> str:
    if settings.deadline and settings.deadline.missed is Missed.COMPUTER:
        return "the computer moves for you"
    return "the step runs on your standing orders"


def time_allowed(table: Timetable, commander: str, now: float) -> list[Part]:
    settings = table.settings
    if table.is_suspended:
        return ["The game is suspended, so no clock runs. You will hear when it goes on."]
    if not (settings.deadline and (due := table.due_from(commander, now))):
        return []
    holidays = ", holidays apart" if settings.calendar.holidays else ""
    length = f"{'at least ' if settings.deadline.hour else ''}{spelled(settings.deadline.length)}{holidays}"
    after = "Later orders are refused" if settings.deadline.strict else "You will be reminded first"
    return [
        f"Deadline: {settings.calendar.spelled(due)}, or later if this message was delayed. You have {length}. "
        f"{after}. If you miss it, {if_missed(settings)}."
    ]


def time_to_reply(table: Timetable, commander: str, now: float) -> list[Part]:
    """For the notice of a pledge."""
    due = table.due_from(commander, now)
    return [f"Reply by {table.settings.calendar.spelled(due)}. {IF_NO_REPLY}"] if due else []


def welcome(view: AnyView) -> Section:
    return Section(
        f"Welcome to {view.seal.game}",
        [
            f"You command {view.reader.name}, and need nothing but Reply. After each step you get a report like the "
            "one below. The key in its subject stands for your signature, so do not forward it. Keep the attached "
            "files: with them you can prove later that no position or die was altered."
        ],
    )


def _examples(rules: AnyRules, view: AnyView) -> list[Part]:
    lines = draft(rules, view) if view.reader.name in view.awaited else []
    lines = [line for line in lines if keyword(line) not in (*ASIDES, "pass")][:_EXAMPLES]
    return ["These would be legal now:", Table((), [(line, "") for line in lines])] if lines else []


def lesson(rules: AnyRules, view: AnyView, settings: Settings) -> Section:
    verbs = ", ".join(rules.verbs_in_use(view.options))
    judge = "host" if view.seal.dice.terms else "umpire"
    hold = settings.hold and not (settings.deadline and settings.deadline.strict)
    timing = [
        ("go", f"with your orders: run them without the usual wait of {spelled(settings.hold)} for corrections"),
        ("wait", "with your orders: hold them until the deadline, or until you write go"),
    ]
    words = [
        ("pass", "as your only order: do nothing this turn"),
        ("add", "with your orders: change only the units named, and keep the rest"),
        ("check", "with your orders: send the receipt, but do not submit them"),
        *(timing if hold else []),
        ("dispatch NAME: TEXT", "among your orders: a message that goes with the next report"),
        ("protest TEXT", f"among your orders: hold the game for the {judge}"),
        *([("away until DATE", "or away 5 days: your clock stands meanwhile")] if settings.deadline else []),
        ("report, status, help", "each alone: your report again, who is awaited, or this page"),
        ("report N, log, replay", "an earlier report, or the game so far as text or as a page"),
        ("scenario", "the briefing"),
        ("moves UNIT", "where it can go"),
        ("map around HEX", "a close view"),
        ("rules ID", "a rule that is cited in [brackets]"),
    ]
    return Section(
        "How to write orders",
        [
            'Press Reply, and leave the subject as it is. At the top, write one order a line, and then "end" on a '
            "line of its own. Or type them into the form at the foot of a report.",
            f'An order names a unit or formation, and then what it does. "then" joins two actions. The verbs: {verbs}.',
            *_examples(rules, view),
            "A receipt comes back, with each line as it was read and every error. To correct your orders, send them "
            "all again: the version that you wrote last counts. You can also write, each on a line of its own:",
            Table((), words),
        ],
    )
