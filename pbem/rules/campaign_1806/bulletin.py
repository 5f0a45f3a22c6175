"""What a step of 1806 came to."""

from msgspec.structs import replace

from pbem.engine.bulletin import Bulletin, Routine
from pbem.engine.events import Event
from pbem.engine.views import View
from pbem.rules.campaign_1806.events import Commanded, Initiative
from pbem.rules.campaign_1806.position import Knowledge, net_score
from pbem.rules.common.odds_table.bulletin import bulletin_of


def _is_routine(event: Event) -> bool:
    return isinstance(event, Commanded) or (isinstance(event, Initiative) and event.passed)


def bulletin(view: View[Knowledge, Event]) -> Bulletin:
    shared = bulletin_of(view, net_score(view.known.position, view.known.returned or {}))
    return replace(shared, routine=[*shared.routine, *map(Routine, filter(_is_routine, view.events))])
