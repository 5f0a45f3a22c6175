"""Dice schemes: how a step's dice are committed to, drawn and checked. A game keeps the one that it began with."""

from pbem.errors import PbemError
from pbem.ledger.dice.hosted import HostedDice
from pbem.ledger.dice.scheme import DiceScheme
from pbem.ledger.dice.umpire import UmpireDice

UMPIRE_DICE, HOSTED_DICE = UmpireDice(), HostedDice()
_SCHEMES: dict[str, DiceScheme] = {each.name: each for each in (UMPIRE_DICE, HOSTED_DICE)}


def scheme_named(name: str, source: str) -> DiceScheme:
    if name not in _SCHEMES:
        raise PbemError(f'{source} uses the dice scheme "{name}", which only a newer pbem could know.')
    return _SCHEMES[name]
