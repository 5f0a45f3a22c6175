"""When orders are due, when a reminder is, and how long mailed orders are held. None means not yet, or never."""

from collections.abc import Iterable

from msgspec import Struct

from pbem.desk.journal import Turn
from pbem.judge.settings.reader import Settings
from pbem.mail.transport.outbox import notice_name, report_name


class Timetable(Struct, frozen=True):
    settings: Settings
    turn: Turn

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
        deadline, started = self.settings.deadline, self._started(commander)
        if not deadline or started is None:
            return None
        return self.settings.calendar.after(started, max(deadline.length + self.turn.extension - early_by, 0))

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
        return None if reminded is None else max(due, self.settings.calendar.after(reminded, deadline.grace))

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
