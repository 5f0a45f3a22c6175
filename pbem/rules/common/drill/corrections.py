"""The corrections that the games with drill share. Each rule set lists them among its own."""

from pbem.engine.corrections import Correction

MARCH_TARGET = Correction(
    "fix-march-target",
    2,
    before="Any order to fire at a target or to assault ends a unit's march, and is judged from where the unit stands.",
    now="An order to fire or to assault ends a march only if it is legal where the unit stands. Otherwise the march "
    "goes on, and the order is judged from where this turn's part of it ends.",
)
AT_WILL_SPELLING = Correction(
    "fix-at-will-spelling",
    2,
    before="The standing order `fire at will`, without a hyphen, means `fire free`: in the enemy's turn only.",
    now="It means `fire at-will`: in the unit's own turn too.",
)
