"""Holding mailed orders for a correction, and `go` and `wait`."""

from collections.abc import Collection

from pbem import clock
from pbem.desk.journal import Hold
from pbem.desk.office import Office
from pbem.judge.orders.submission import GO, WAIT
from pbem.notation.durations import spelled


def set_hold(office: Office, commander: str, words: Collection[str], receipt: str, arrival: float) -> str:
    """After mail that brought orders, `go` or `wait`. Returns what to tell him."""
    table, holds, pending = office.timetable, office.journal.turn.holds, office.pending().get(commander)
    if table.strict or not (pending and (pending.is_ready or pending.concedes)):
        if commander not in table.turn.awaited:  # he has cancelled what was held, and "go" could not free the game
            holds.pop(commander, None)
        return "You have no move in, so there is nothing to hold or run." if words and not table.strict else ""
    if GO in words and WAIT not in words:
        holds.pop(commander, None)
        return "As you wrote go, your orders are not held: they run as soon as all are in."
    old, due = holds.get(commander), table.due(commander)
    if old and due is not None and arrival > due:  # or a stream of corrections could put the step off for ever
        return "The deadline has passed, so your orders are held no longer than before."
    holds[commander] = hold = Hold(clock.now(), to_deadline=WAIT in words or bool(old and old.to_deadline))
    if receipt and office.settings.account.smtp and office.settings.hold:
        hold.receipt = receipt
        office.watch(receipt)
    if hold.to_deadline:
        until = f"the deadline, {office.settings.calendar.spelled(due)}, or until " if due else ""
        return f'Your orders are held until {until}you reply "go".'
    if not office.settings.hold:
        return ""
    return (
        f"Your orders are held for {spelled(office.settings.hold)}, in case you see a slip. To correct them, send them "
        'all again, or write "add" above the lines that change. "go" ends the hold, and "wait" stretches it.'
    )


def kept_move(office: Office, to_deadline: bool) -> str:
    """What a commander is told of a move of his that has outlived an intervention."""
    text = "The move that you had sent has been checked afresh, and stands: you need not send it again."
    if office.timetable.strict or not (to_deadline or office.settings.hold):
        return text
    until = "until the deadline" if to_deadline else f"for {spelled(office.settings.hold)}"
    return f'{text} It is held {until}, in case you would change it. "status" shows it, and "go" ends the hold.'
