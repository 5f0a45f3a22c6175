"""What the umpire says and does between two steps: announce, extend, suspend and resume. None changes a key."""

from pbem import clock
from pbem.desk import status
from pbem.desk.clocks import absences, protests
from pbem.desk.clocks.reminders import remind_afresh
from pbem.desk.journal import Stop
from pbem.desk.office import Office
from pbem.desk.outgoing.audience import write_announcements
from pbem.desk.outgoing.letters import tell_players
from pbem.desk.outgoing.upkeep import catch_up
from pbem.engine.prose import Part, Passage
from pbem.errors import PbemError
from pbem.judge.announcements import add_announcement
from pbem.notation.durations import spelled
from pbem.notation.text import printable


def _reason(text: str | None) -> list[Part]:
    return [Passage("His reason:", quoted=text)] if text and printable(text) else []


def announce(office: Office, text: str, to: str | None, keep_hold: bool) -> None:
    """It answers the protest of whoever it is for, unless the umpire would `keep_hold`."""
    catch_up(office)
    announcement = add_announcement(office.game, text, to)
    readers = [name for name in office.players if announcement.is_for(name)]
    goes_on = not keep_hold and protests.lift(office, readers, f"The {office.title} has answered.", told=readers)
    write_announcements(office, [protests.GOES_ON] if goes_on else [])


def extend(office: Office, length: int, reason: str | None, commander: str | None) -> None:
    """Move this step's deadline, and lift any protest's hold; or else stop one commander's clock for so long."""
    office.game.must_be_running()
    protesters = status.protesters(office)
    if not (office.settings.deadline or (protesters and commander is None)):
        raise PbemError(f"{office.name} has no deadline to move. Give it a length under [deadline] in game.toml.")
    catch_up(office)
    if commander is not None:
        absences.grant(office, office.game.seat(commander).name, length, _reason(reason))
        return
    turn, is_moved = office.journal.turn, bool(office.settings.deadline and length)
    turn.extension += length
    for file in turn.bounced.values():  # he has heard of the bounce, by whatever way
        turn.posted[file] = turn.posted.get(file) or clock.now()
    news = [f"The {office.title} moves the deadline for step {turn.step + 1} by {spelled(length)}."] if is_moved else []
    if protests.lift(office, protesters, "", told=office.players):
        news.append(f"The {office.title} has seen the protest. {protests.GOES_ON}")
    remind_afresh(office)
    readers = office.players if protesters else turn.awaited
    topic = "more time" if is_moved else "the game goes on"
    tell_players(office, readers if news else (), office.new_mark("extension"), topic, [*news, *_reason(reason)])


def suspend(office: Office, reason: str | None) -> None:
    office.game.must_be_running()
    if office.timetable.is_suspended:
        raise PbemError(f'{office.name} is suspended already. "pbem resume" starts its clocks again.')
    catch_up(office)
    office.journal.suspensions.append(Stop(clock.now()))
    parts = [*status.stop_lines(office), *_reason(reason), "Orders are still taken. You will hear when it goes on."]
    tell_players(office, office.players, office.new_mark("suspended"), "the game is suspended", parts)


def resume(office: Office, reason: str | None) -> None:
    if not office.timetable.is_suspended:
        raise PbemError(f"{office.name} is not suspended.")
    office.journal.suspensions[-1].end = clock.now()
    remind_afresh(office)
    parts = [f"The {office.title} has started the clocks again, from where they stood.", *_reason(reason)]
    tell_players(
        office, office.players, office.new_mark("resumed"), "the game goes on", [*parts, *status.stop_lines(office)]
    )
