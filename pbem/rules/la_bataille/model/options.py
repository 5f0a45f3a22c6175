"""La Bataille's options."""

from pbem.engine.rulebook import Option

PREMIER = Option(
    "premier",
    False,
    "Rules from the later Premier edition: two-hex lines, limber rolls, forced marches and the rest of that chapter.",
)
