"""What a unit may be told in 1806."""

from pbem.engine.unit_options import UnitOptions
from pbem.rules.campaign_1806.combat import CampaignAttacks
from pbem.rules.campaign_1806.position import Field
from pbem.rules.common.odds_table.unit_options import Prospects, army_choices, formation_choices

__all__ = ["army_choices", "formation_choices", "unit_options"]


def unit_options(field: Field, unit: str) -> UnitOptions:
    return Prospects(CampaignAttacks(field), field.units[unit]).options()
