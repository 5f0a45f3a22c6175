"""Stepping in. An umpire's word is enough; a host's is a proposal, until a guest agrees."""

from msgspec.structs import replace

from pbem import clock
from pbem.desk import status
from pbem.desk.hosted.draws import must_reach
from pbem.desk.office import Office
from pbem.engine.acts import AnyIntervention, End, Replace
from pbem.engine.hosting import Proposal
from pbem.judge.hosted.proposals import asked_about, carry_out, prepared, propose
from pbem.judge.interventions import intervene
from pbem.notation.text import printable


def step_in(
    office: Office, act: AnyIntervention, player: str | None = None, keep_orders: bool = False
) -> Proposal | None:
    """Carry an intervention out, or return the proposal that it has become. A `player` takes the act's seat."""
    game = office.game
    if not game.terms:
        intervene(game, act, player, keep_orders=keep_orders)
        return None
    proposed = prepared(game, replace(act, reason=printable(act.reason)), player, keep_orders)
    guests, absent = asked_about(game, act), _absent(office, act)
    if absent or not guests:
        carry_out(game, proposed, absent=absent)
        return None
    must_reach(office, guests)
    propose(game, proposed)
    return proposed.proposal


def _absent(office: Office, act: AnyIntervention) -> list[str]:
    """The guests whose missed deadline lets the host do this alone. A guest's seat is lost only by his own."""
    if not isinstance(act, Replace | End):
        return []
    guests = asked_about(office.game, act)
    if isinstance(act, Replace) and act.commander in guests:
        guests = [act.commander]
    overdue = [name for name in status.late(office) if office.timetable.has_missed(name, clock.now())]
    return [name for name in guests if name in (*overdue, *office.journal.absent)]
