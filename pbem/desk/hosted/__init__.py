"""The mail and the waits of a game whose host plays: pledges, draws, proposals and consent."""
