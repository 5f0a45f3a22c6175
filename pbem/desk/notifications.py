"""The umpire's `notify_command`, which is given public facts when a step is made or someone is late."""

from pbem import limits
from pbem.desk.office import Office
from pbem.notation.text import printable, text_in


def _queue(office: Office, event: str, number: int, text: str, **more: object) -> None:
    view = office.game.view(None, number)
    facts = {
        "event": event,
        "game": office.name,
        "step": number,
        "turn": view.place.turn,
        "awaited": view.awaited,
        "over": view.outcome is not None,
        "winner": view.outcome and view.outcome.winner,
        "text": f"{office.name}: {text}",
    }
    import json

    office.journal.notifications.append(json.dumps(facts | more))


def queue_steps(office: Office) -> None:
    """Those since it was last called. A command that is new begins with the next step."""
    journal, game = office.journal, office.game
    if office.settings.account.notify_command and journal.notified is not None:
        for number in range(journal.notified + 1, game.number + 1):
            from pbem.reports.report import state_of_play

            view = game.view(None, number)
            _queue(
                office,
                "step",
                number,
                f"Step {number} is made. {state_of_play(game.rules, view, game.rules.narrator(view))}",
            )
    journal.notified = game.number


def queue_lateness(office: Office, commander: str) -> None:
    if office.settings.account.notify_command:
        number = office.game.number
        _queue(office, "late", number, f"{commander} has missed the deadline for step {number + 1}.", late=commander)


def _failure(office: Office, facts: str) -> str:
    """Run the command. Its output goes to a file, since a pipe that a child of it kept open would hold the judge."""
    import subprocess
    import tempfile

    with tempfile.TemporaryFile() as errors:
        try:
            status = subprocess.run(
                office.settings.account.notify_command,
                shell=True,
                cwd=office.root,
                input=f"{facts}\n".encode(),
                stdout=subprocess.DEVNULL,
                stderr=errors,
                timeout=limits.NOTIFY_SECONDS,
            ).returncode
        except subprocess.TimeoutExpired:
            return f"it was stopped after {limits.NOTIFY_SECONDS} seconds"
        except (OSError, ValueError) as error:
            return f"it could not be started: {error}"
        errors.seek(0)
        said = printable(text_in(errors.read(300)) or "")
    return f"it ended with status {status}. {said}".rstrip(". ") if status else ""


def notify(office: Office, queued: list[str]) -> None:
    """Each is tried once. The lock must be free, since the command may itself run pbem."""
    for index, facts in enumerate(queued):
        if why := _failure(office, facts):
            rest = f" {len(queued) - index} notifications are dropped." if queued[index + 1 :] else ""
            office.news.append(text := f"mail.notify_command failed: {why}.{rest}")
            with office.game.locked():
                (fresh := Office(office.game)).notice(text)
                fresh.save()
            return
