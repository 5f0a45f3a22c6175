"""The way from a step's orders to its dice: pledge, wait, and draw."""

from pbem import clock
from pbem.desk.hosted.notices import has_left
from pbem.desk.office import Office
from pbem.desk.outgoing.upkeep import catch_up
from pbem.engine.hosting import Draw, Source
from pbem.engine.prose import listing
from pbem.errors import PbemError
from pbem.judge.adjudication import coming_orders, run_next_step
from pbem.judge.hosted import pledges
from pbem.judge.hosted.memos import Pledged
from pbem.ledger.dice.beacon import QUICKNET
from pbem.ledger.dice.hosted import draw_by_beacon, draw_by_replies
from pbem.reports.hosting import exact_time


class NoRelay(PbemError):
    """The round is due, and no relay has given it."""


def make_step(office: Office) -> str:
    """Run the next step with the pending orders. Returns what a hosted game still waits for; empty if it has run."""
    game = office.game
    if not pledges.is_closed(game) and not (game.terms and _pledge(office)):
        run_next_step(game)
        return ""
    pledged = pledges.open_pledge(game)
    assert pledged
    if why := _too_soon(office, pledged):
        return why
    pledges.finish(game, pledged, _draw(office, pledged))
    return ""


def _pledge(office: Office) -> bool:
    """Pledge the pending orders, unless the step needs no pledge."""
    game = office.game
    sheets, blocks = coming_orders(game)
    if not (pledges.open_pledge(game) or pledges.needs_pledge(game, sheets)):
        return False
    must_reach(office, [name for name in office.guests if not game.seat(name).resigned])
    pledge = pledges.pledge_orders(game, sheets, blocks, sends_mail=bool(office.settings.account.smtp))
    office.news.append(f"The orders for step {pledge.step} are pledged, as {pledge.code}.")
    catch_up(office)
    return True


def must_reach(office: Office, guests: list[str]) -> None:
    if unreached := [name for name in guests if not office.address(name)]:
        raise PbemError(
            f"{office.settings.source} gives no mail address for {listing(unreached)}.",
            ['A guest is mailed each pledge and proposal. Only "pbem replace" can give his seat to the computer.'],
        )


def awaited_replies(pledged: Pledged) -> list[str]:
    is_asked = pledged.pledge.source is Source.REPLY
    return [name for name in pledged.pledge.guests if is_asked and name not in pledged.replies]


def _too_soon(office: Office, pledged: Pledged) -> str:
    """Why no value can be drawn yet; empty if one can."""
    pledge, terms = pledged.pledge, office.game.terms
    start = f"Step {pledge.step} is pledged, as {pledge.code}, and waits"
    if late := awaited_replies(pledged):
        return f"{start} for the reply of {listing(late)}."
    if not (pledge.round and terms and terms.chain):
        return ""
    if unsent := [name for name in pledge.guests if not has_left(office, name)]:
        return f'{start} until "pbem mail" has sent its notice to {listing(unsent)}.'
    if clock.now() < (due := terms.chain.due(pledge.round)):
        return f"{start} for round {pledge.round} of the beacon, which is due on {exact_time(due)}."
    return ""


def _draw(office: Office, pledged: Pledged) -> Draw:
    pledge, terms = pledged.pledge, office.game.terms
    if not (pledge.round and terms and terms.chain):
        return draw_by_replies(pledge, [pledged.replies[name] for name in pledge.guests])
    from pbem.desk.hosted import relays

    named, public = office.settings.relays, relays.PUBLIC_RELAYS if terms.chain == QUICKNET else ()
    signature, pledged.troubles = relays.fetch_round(public if named is None else named, terms.chain, pledge.round)
    if not signature:
        pledges.keep(office.game, pledged)
        raise NoRelay(_no_relay(pledged), [*pledged.troubles, "Nothing is lost: the next run asks again."])
    office.news += pledged.troubles
    return draw_by_beacon(pledge, signature)


def _no_relay(pledged: Pledged) -> str:
    pledge = pledged.pledge
    return f"Step {pledge.step} is pledged, as {pledge.code}, and waits: no relay has given round {pledge.round}."


def pledge_lines(office: Office) -> list[str]:
    """Where an open pledge stands, in public facts."""
    if not (pledged := pledges.open_pledge(office.game)):
        return []
    pledge = pledged.pledge
    if not pledged.sheets:
        return [f"Step {pledge.step} must run with the orders of pledge {pledge.code}, which was mailed."]
    if why := _too_soon(office, pledged):
        return [why]
    if pledged.troubles:
        return [_no_relay(pledged), *pledged.troubles]
    return [f"Step {pledge.step} is pledged, as {pledge.code}, and is ready to be made."]
