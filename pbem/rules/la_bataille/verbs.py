"""La Bataille's orders, standing orders and words for formations."""

from typing import Any

from pbem.engine.phases import OrderKind
from pbem.engine.standing import Topic
from pbem.rules.common.drill import verbs as drill
from pbem.rules.common.drill.language import DrillLanguage
from pbem.rules.common.drill.orders import (
    CHARGE,
    MELEE,
    MOVEMENT,
    OFFENSIVE_FIRE,
    Assault,
    Charge,
    Fire,
    Follow,
    MarchOrder,
    Move,
)
from pbem.rules.common.drill.standing_orders import FIRE_CHOICES, FIRE_TOPIC, RETREAT_TOPIC, SWITCH
from pbem.rules.la_bataille.charge.charges import obey_charge, rehearse_charge
from pbem.rules.la_bataille.fire.phases import rehearse_fire
from pbem.rules.la_bataille.leaders.followers import obey_follow, rehearse_follow
from pbem.rules.la_bataille.melee.assaults import rehearse_assault
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Formation
from pbem.rules.la_bataille.movement.march_orders import obey_march, rehearse_march
from pbem.rules.la_bataille.movement.moves import obey_move, rehearse_move

ORDER_KINDS: tuple[OrderKind[Field, Any], ...] = (
    OrderKind(
        Move,
        MOVEMENT,
        [drill.MOVE, drill.FACE, drill.FORM, drill.LIMBER, drill.UNLIMBER, drill.ENTER, drill.HALT],
        rehearse=rehearse_move,
        obey=obey_move,
    ),
    OrderKind(MarchOrder, MOVEMENT, [drill.MARCH], rehearse=rehearse_march, obey=obey_march),
    OrderKind(Follow, MOVEMENT, [drill.FOLLOW], rehearse=rehearse_follow, obey=obey_follow),
    OrderKind(Fire, OFFENSIVE_FIRE, [drill.FIRE], rehearse=rehearse_fire),
    OrderKind(Assault, MELEE, [drill.ASSAULT], rehearse=rehearse_assault),
    OrderKind(Charge, CHARGE, [drill.CHARGE], rehearse=rehearse_charge, obey=obey_charge),
)

TOPICS = (
    Topic(
        "square",
        "square always|charged|never",
        "always",
        "Whether infantry in the open tries for a carré when it sees a charge: at any, only as its target, or never.",
        synonyms=("carre",),
    ),
    FIRE_TOPIC,
    Topic("reaction", "reaction on|off", "on", "Whether fresh cavalry counter-charges."),
    Topic("opportunity", "opportunity on|off", "off", "Whether fresh cavalry charges an enemy that moves close."),
    Topic(
        "retire",
        "retire on|off",
        "on for skirmishers, off for cavalry",
        "Whether skirmishers, and cavalry facing infantry, retire before melee.",
    ),
    RETREAT_TOPIC,
)

_SYNONYMS = {"square": Formation.CARRE, "skirmishers": Formation.SKIRMISH, "skirmishing": Formation.SKIRMISH}


class BattleLanguage(DrillLanguage):
    formations = {word: formation.value for word, formation in ({f.value: f for f in Formation} | _SYNONYMS).items()}
    states = formations | {"disordered": "disordered", "routed": "routed"}
    choices = {
        "square": {"always": "always", "on": "always", "charged": "charged", "never": "never", "off": "never"},
        "fire": FIRE_CHOICES,
        **dict.fromkeys(("reaction", "opportunity", "retire"), SWITCH),
    }
