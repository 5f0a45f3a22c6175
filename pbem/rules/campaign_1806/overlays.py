"""What is drawn over one commander's map: the enemy's zones, and his own attacks."""

from pbem.engine.scene import Intentions
from pbem.rules.campaign_1806.combat import CampaignAttacks
from pbem.rules.campaign_1806.position import Field
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.units import strength_of
from pbem.rules.common.odds_table.overlays import intentions_of, planned, threats

__all__ = ["intentions", "threats"]


def intentions(field: Field) -> Intentions:
    attacks = CampaignAttacks(field)

    def odds(attack: Attack) -> str:
        if attacks.uses_table(attack):
            return f"guns {strength_of(attack.units)}"
        reckoning = attacks.odds.reckon(attack)
        return reckoning.odds if attacks.is_exact(attack) else f"{reckoning.attack} to ?"

    return intentions_of(field, planned(attacks), odds)
