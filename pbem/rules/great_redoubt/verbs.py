"""The Great Redoubt's orders and standing orders, and the verbs that it adds to those of drill."""

from typing import Any

from pbem.engine.language import Verb
from pbem.engine.phases import OrderKind
from pbem.engine.refusals import MALFORMED
from pbem.engine.standing import Topic
from pbem.notation.words import Words
from pbem.rules.common.drill import verbs as drill
from pbem.rules.common.drill.compliance import rehearsal_of
from pbem.rules.common.drill.language import DrillLanguage
from pbem.rules.common.drill.orders import (
    MELEE,
    MOVEMENT,
    OFFENSIVE_FIRE,
    Assault,
    Charge,
    Destroy,
    Fire,
    Follow,
    MarchOrder,
    Move,
)
from pbem.rules.common.drill.standing_orders import FIRE_TOPIC
from pbem.rules.great_redoubt.combat.fire import rehearse_fire
from pbem.rules.great_redoubt.combat.melee import rehearse_assault
from pbem.rules.great_redoubt.command.wings import rehearse_wing
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.options import FLANK_ATTACK, FREE_SETUP, WING_COMMANDS
from pbem.rules.great_redoubt.model.orders import ENTRY, SET_UP, Arrive, Flank, Placement, Wing
from pbem.rules.great_redoubt.movement.marches import obey_follow, obey_march
from pbem.rules.great_redoubt.movement.moves import obey_charge, obey_move
from pbem.rules.great_redoubt.set_up.flank_march import obey_flank
from pbem.rules.great_redoubt.set_up.placement import obey_placement
from pbem.rules.great_redoubt.turn.arrivals import obey_entry


def _read_place(language: DrillLanguage, words: Words) -> Placement:
    words.accept("at", "in")
    at = language.read_hex(words)
    return Placement(text=f"place {at}", at=at)


def _read_flank(language: DrillLanguage, words: Words) -> Flank:
    if words.accept("shallow"):
        return Flank(text="flank shallow", plan="shallow")
    if words.accept("deep"):
        return Flank(text="flank deep", plan="deep")
    raise MALFORMED(what="The plan is missing.", hint="Write: UNITS flank shallow, or flank deep.")


def _read_wing(language: DrillLanguage, words: Words) -> Wing:
    return Wing(text="wing")


def _read_enter(language: DrillLanguage, words: Words) -> Arrive:
    words.accept("at")
    at = language.read_hex(words) if words else None
    return Arrive(text=f"enter {at}" if at else "enter", at=at)


def _read_destroy(language: DrillLanguage, words: Words) -> Move:
    words.accept("bridge", "pontoon")
    a, b = language.read_hex(words), language.read_hex(words)
    return Move(text=f"destroy {a}-{b}", acts=(Destroy(hexside=(a, b)),))


_MOVING = [
    drill.MOVE,
    drill.FACE,
    drill.FORM,
    drill.LIMBER,
    drill.UNLIMBER,
    drill.HALT,
    Verb("destroy", read=_read_destroy),
]
_PLACE = Verb("place", read=_read_place, options=[FREE_SETUP])
_FLANK = Verb("flank", read=_read_flank, needs_subject=False, options=[FLANK_ATTACK])
_WING = Verb("wing", read=_read_wing, options=[FREE_SETUP, WING_COMMANDS])

ORDER_KINDS: tuple[OrderKind[Field, Any], ...] = (
    OrderKind(Move, MOVEMENT, _MOVING, rehearse=rehearsal_of(obey_move), obey=obey_move),
    OrderKind(MarchOrder, MOVEMENT, [drill.MARCH], rehearse=rehearsal_of(obey_march), obey=obey_march),
    OrderKind(Follow, MOVEMENT, [drill.FOLLOW], rehearse=rehearsal_of(obey_follow), obey=obey_follow),
    OrderKind(Charge, MOVEMENT, [drill.CHARGE], rehearse=rehearsal_of(obey_charge), obey=obey_charge),
    OrderKind(Fire, OFFENSIVE_FIRE, [drill.FIRE], rehearse=rehearse_fire),
    OrderKind(Assault, MELEE, [drill.ASSAULT], rehearse=rehearse_assault),
    OrderKind(
        Arrive, ENTRY, [Verb("enter", "enters", read=_read_enter)], rehearse=rehearsal_of(obey_entry), obey=obey_entry
    ),
    OrderKind(Placement, SET_UP, [_PLACE], rehearse=rehearsal_of(obey_placement)),
    OrderKind(Flank, SET_UP, [_FLANK], rehearse=rehearsal_of(obey_flank)),
    OrderKind(Wing, SET_UP, [_WING], rehearse=rehearse_wing),
)

TOPICS = (
    Topic("reaction", "reaction on|off", "off", "Whether cavalry that did not move charges an enemy that ends near."),
    FIRE_TOPIC,
    Topic("advance", "advance on|off", "on", "Whether an attacker who wins a melee takes the hex."),
    Topic(
        "retreat",
        "retreat toward HEX",
        "its side's depot",
        "Where it routs to, and which of equal hexes it retires to.",
    ),
)
