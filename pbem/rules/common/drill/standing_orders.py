"""The standing orders that the games with drill have in common."""

from pbem.engine.standing import Topic

SWITCH = {"on": "on", "always": "on", "yes": "on", "off": "off", "never": "off", "no": "off"}
FIRE_CHOICES = {"free": "free", "always": "free", "on": "free", "hold": "hold", "never": "hold", "off": "hold"}
FIRE_TOPIC = Topic(
    "fire",
    "fire free|hold|priority ARM...",
    "free",
    "Whether it fires in the enemy's turn, and which arms it prefers. `hold fire` works too.",
    synonyms=("hold",),
)
RETREAT_TOPIC = Topic(
    "retreat", "retreat toward HEX", "straight away from the threat", "Which of equally good paths it takes."
)


def priority_of(wish: str | None) -> list[str]:
    """The arms that a stored standing order for fire prefers."""
    words = (wish or "").split()
    return words[1:] if words[:1] == ["priority"] else []
