"""The words for La Bataille's events, receipts and rosters. All of it is made from a view."""
