"""What each version of Borodino rules differently from the one before."""

from pbem.engine.corrections import Correction
from pbem.rules.common.odds_table import corrections as odds_table

SUPPORT_DUTY = Correction(
    "fix-support-duty",
    2,
    before="An enemy touched only by chargers or their supports need not be attacked.",
    now="Supporting a charge waives no compulsory attack. Nor does a charge that the guns have thrown back.",
)
GUNS_ON_SQUARE = Correction(
    "fix-guns-on-square",
    2,
    before="A square has its normal strength against guns and cavalry together.",
    now="A square is halved against guns, whatever cavalry joins them.",
)
CANISTER_ADVANCE = Correction(
    "fix-canister-advance",
    2,
    before="Guns that throw a charge back stay where they are.",
    now="Guns that throw a charge back may advance, as any defender may.",
)

CORRECTIONS = (SUPPORT_DUTY, GUNS_ON_SQUARE, CANISTER_ADVANCE, *odds_table.CORRECTIONS)
