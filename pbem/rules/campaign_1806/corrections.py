"""What each version of 1806 rules differently from the one before."""

from pbem.engine.corrections import Correction
from pbem.rules.common.odds_table import corrections as odds_table

GRAND_BATTERY = Correction(
    "fix-grand-battery",
    2,
    before="With grand batteries, guns in adjoining hexes combine if a leader is with one of them.",
    now="With grand batteries, guns of one corps combine from any hexes, and once a turn the French may combine guns "
    "of several.",
)
FORCED_ADVANCE = Correction(
    "fix-forced-advance",
    2,
    before="A forced advance takes the strongest unit if none is willing, even one under `advance never`.",
    now="A forced advance passes over a unit under `advance never` while another can go.",
)
REBUILT_LOSSES = Correction(
    "fix-rebuilt-losses",
    2,
    before="A unit's first loss counts in full for victory, even after it has reorganised.",
    now="Victory counts only the strength that is out of play. Both sides learn how much has returned.",
)

CORRECTIONS = (GRAND_BATTERY, FORCED_ADVANCE, REBUILT_LOSSES, *odds_table.CORRECTIONS)
