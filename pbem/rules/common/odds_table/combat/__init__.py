"""Combat: attacks, odds, results, retreat and advance."""
