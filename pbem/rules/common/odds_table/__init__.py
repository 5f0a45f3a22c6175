"""The odds-table system: locking zones, compulsory combat, one die against a ratio. Rule sets build on it."""
