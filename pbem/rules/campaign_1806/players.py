"""What the computer players of 1806 have beyond those of any odds-table game."""

from pbem.rules.common.odds_table.players.staff import Staff


class CampaignStaff(Staff):
    standing_orders = (*Staff.standing_orders, "command first", "command last", "reorganise never")
