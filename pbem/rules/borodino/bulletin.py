"""What a step of Borodino came to."""

from pbem.engine.bulletin import Bulletin
from pbem.engine.events import Event
from pbem.engine.views import View
from pbem.rules.common.odds_table.bulletin import bulletin_of
from pbem.rules.common.odds_table.model.position import Knowledge


def bulletin(view: View[Knowledge, Event]) -> Bulletin:
    return bulletin_of(view, view.known.position.score)
