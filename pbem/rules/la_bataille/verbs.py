"""La Bataille's formations and standing orders, in the language of drill."""

from pbem.engine.standing import Topic
from pbem.rules.common.drill.language import FIRE_CHOICES, FIRE_TOPIC, RETREAT_TOPIC, SWITCH, DrillLanguage
from pbem.rules.la_bataille.model.units import Formation

TOPICS = (
    Topic(
        "square",
        "square always|charged|never",
        "always",
        "Whether infantry in the open tries for a carré when it sees a charge: at any, only as its target, or never.",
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


class Language(DrillLanguage):
    formations = {word: formation.value for word, formation in ({f.value: f for f in Formation} | _SYNONYMS).items()}
    states = formations | {"disordered": "disordered", "routed": "routed"}
    topics = {topic.name: topic.name for topic in TOPICS} | {"carre": "square", "hold": "fire"}
    usages = TOPICS
    choices = {
        "square": {"always": "always", "on": "always", "charged": "charged", "never": "never", "off": "never"},
        "fire": FIRE_CHOICES,
        **dict.fromkeys(("reaction", "opportunity", "retire"), SWITCH),
    }
