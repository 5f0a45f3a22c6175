"""When orders are due, when a reminder is, and how long mailed orders are held. None means not yet, or never."""

import math
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from pbem.desk.journal import Absence, Stop, Turn
from pbem.judge.settings.reader import Settings
from pbem.mail.transport.outbox import notice_name, report_name


class Timetable(Struct, frozen=True):
    settings: Settings
    turn: Turn
    suspensions: Sequence[Stop] = ()
    absences: Mapping[str, Sequence[Absence]] = {}

    @property
    def is_suspended(self) -> bool:
        return any(each.end is None for each in self.suspensions)

    @property
    def is_held(self) -> bool:
        """By a protest."""
        return any(each.end is None for each in self.turn.holdups)

    def after(self, commander: str, start: float, length: float) -> float | None:
        """When his clock will have run for so long; None if it is stopped before that until further notice."""
        stops: list[Stop | Absence] = [
            *self.suspensions,
            *([] if self.strict else self.turn.holdups),
            *self.absences.get(commander, ()),
        ]
        moment = self.settings.calendar.after(start, length, [(each.start, each.end or math.inf) for each in stops])
        return moment if moment < math.inf else None

    def due_from(self, commander: str, start: float, early_by: int = 0) -> float | None:
        """His deadline if his clock starts then; or the time at which he has `early_by` left."""
        deadline = self.settings.deadline
        if (
            not deadline
            or (due := self.after(commander, start, length := deadline.length + self.turn.extension)) is None
        ):
            return None
        put_off = self.settings.calendar.next_at(deadline.hour, due) if deadline.hour else due
        if not early_by:
            return put_off
        early = self.after(commander, start, max(length - early_by, 0))
        return early and early + put_off - due

    @property
    def strict(self) -> bool:
        return bool(self.settings.deadline and self.settings.deadline.strict)

    def _started(self, commander: str) -> float | None:
        """The clock starts when his report goes out. Under the rules' own limit it cannot wait for the umpire."""
        report = (notice_name if self.turn.pledge else report_name)(self.turn.step, commander)
        if commander in self.turn.bounced:  # he may know nothing, so it starts again when the umpire is told
            return self.turn.posted.get(self.turn.bounced[commander])
        if self.strict and not (self.settings.account.smtp and report in self.turn.posted):
            return self.turn.opened or None
        return self.turn.posted.get(report)

    def due(self, commander: str, early_by: int = 0) -> float | None:
        started = self._started(commander)
        return None if started is None else self.due_from(commander, started, early_by)

    def last_due(self) -> float | None:
        """When the time of every awaited commander has run."""
        each = [self.due(name) for name in self.turn.awaited]
        return None if None in each else max(filter(None, each), default=None)

    def reminder_due(self, commander: str) -> float | None:
        deadline = self.settings.deadline
        return self.due(commander, deadline.reminder) if deadline and not deadline.strict else None

    def overruled(self, commander: str) -> float | None:
        """From when the step may run without him: past the deadline, and past the grace of a reminder that has gone."""
        deadline, due = self.settings.deadline, self.due(commander)
        if not deadline or due is None or deadline.strict:
            return due
        reminded = self.turn.posted.get(self.turn.reminders.get(commander, ""))
        grace = None if reminded is None else self.after(commander, reminded, deadline.grace)
        return grace and max(due, grace)

    def has_missed(self, commander: str, now: float) -> bool:
        """Whether his time is up by a deadline that he was told of, whatever the settings have become since."""
        overruled, told = self.overruled(commander), self.turn.told.get(commander)
        return overruled is not None and told is not None and max(overruled, told) <= now

    def _own_or_last_due(self, commander: str) -> float | None:
        return self.due(commander) if commander in self.turn.awaited else self.last_due()

    def too_late(self, commanders: Iterable[str], arrival: float) -> list[str]:
        """Those whose orders can no longer be taken. Only the rules' own limit makes orders too late."""
        dues = {name: self._own_or_last_due(name) for name in commanders if self.strict}
        return [name for name, due in dues.items() if due is not None and arrival > due]

    def released(self, commander: str) -> float | None:
        """From when his orders may run."""
        hold = self.turn.holds.get(commander)
        if not hold or self.strict:
            return 0
        due = self._own_or_last_due(commander)
        started = self.turn.posted.get(hold.receipt) if hold.receipt else hold.since
        if started is None:  # the receipt cannot be sent
            return due and max(due, hold.since + self.settings.hold)
        end = started + self.settings.hold
        return (due and max(due, end)) if hold.to_deadline else end
