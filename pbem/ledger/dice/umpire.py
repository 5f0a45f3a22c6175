"""The dice of a game with a neutral umpire. No player can foresee them, but whoever holds the folder can."""

from pbem.engine.views import DiceRecord
from pbem.ledger.dice.scheme import DiceScheme


class UmpireDice(DiceScheme):
    name = "hmac-sha256-v1"

    def faces_key(self, record: DiceRecord) -> bytes:
        return bytes.fromhex(record.key)
