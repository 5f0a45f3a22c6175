"""A game whose host plays: its terms, pledges, proposals, and what the host may see."""
