"""The standing orders that the games with drill have in common."""

from pbem.engine.standing import Topic

SWITCH = {"on": "on", "always": "on", "yes": "on", "off": "off", "never": "off", "no": "off"}
FIRE_CHOICES = {"free": "free", "always": "free", "on": "free", "hold": "hold", "never": "hold", "off": "hold"}
AT_WILL = "at-will"
_DEFENSIVE_ONLY = 'This is defensive only: in its own turn it needs an order to fire, or else "fire at-will".'
FIRE_TOPIC = Topic(
    "fire",
    "fire free|hold|at-will|priority ARM...",
    "free",
    "Whether it fires unordered: in the enemy's turn (`free`, `always`), in its own too (`at-will`), or never (`hold`, "
    "`hold fire`). A priority names the arms that it prefers, and may follow `at-will`.",
    synonyms=("hold",),
    samples=tuple(f"priority {arm}" for arm in ("infantry", "cavalry", "artillery")),
    notes={
        "free": _DEFENSIVE_ONLY,
        "priority": _DEFENSIVE_ONLY,
        AT_WILL: "It fires in the enemy's turn, and takes its best target in its own unless you give it one.",
    },
)


def priority_of(wish: str | None) -> list[str]:
    """The arms that a stored standing order for fire prefers."""
    return (wish or "").partition("priority")[2].split()
