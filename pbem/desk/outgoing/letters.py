"""The judge's short letters between two steps: reminders, announcements, and news of the clocks."""

from collections.abc import Iterable, Sequence

from pbem.desk import status
from pbem.desk.hosted.messages import notice_message
from pbem.desk.office import Office
from pbem.desk.outgoing import wording
from pbem.desk.outgoing.post import post
from pbem.engine.prose import Part, Section
from pbem.judge.hosted.pledges import pledged_orders
from pbem.mail.subjects import subject
from pbem.mail.write.message import Outgoing


def write_to(office: Office, commander: str, name: str, topic: str, parts: Sequence[Part]) -> None:
    """One whose answer is awaited gets his form with it, or the pledge again."""
    pledged, is_late = pledged_orders(office.game), commander in status.late(office)
    if is_late and pledged:
        post(office, name, notice_message(office, commander, pledged.pledge, parts))
        return
    view = office.game.view(commander)
    form = wording.form_section(office.game.rules, view) if is_late else []
    sections = [Section(f"{office.name}: {topic}", parts), *form]
    post(
        office,
        name,
        Outgoing.of(commander, subject(view, topic), sections, view.seal.key if wording.has_form(view) else ""),
    )


def tell_players(office: Office, commanders: Iterable[str], mark: str, topic: str, parts: Sequence[Part]) -> None:
    """Each whose clock is running is also told his deadline as it now stands. `mark` names the occasion."""
    table, late = office.timetable, status.late(office)
    for name in filter(office.address, commanders):
        due = table.due(name) if name in late and not (table.is_held or table.is_suspended) else None
        deadline = [f"Your deadline is {office.settings.calendar.spelled(due)}."] if due else []
        if due:
            office.tell_deadline(name, due)
        write_to(office, name, f"{office.game.number:04}-{name}-{mark}.eml", topic, [*parts, *deadline])
