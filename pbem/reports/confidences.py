"""What a player has said to the umpire alone. The end of a game opens every other secret, but not these."""

from msgspec.structs import replace

from pbem.engine.events import Dispatched, Dropped, Event, Protested
from pbem.engine.reader import keyword
from pbem.engine.seats import UMPIRE
from pbem.engine.views import AnyView


def _is_confidence(event: Event) -> bool:
    match event:
        case Dispatched():
            return event.to == UMPIRE.name
        case Dropped():  # it may be a mistyped protest
            return keyword(event.text).startswith("prot")
    return isinstance(event, Protested)


def without_confidences(view: AnyView) -> AnyView:
    return replace(view, events=[event for event in view.events if not _is_confidence(event)])
