"""The dice of a game with a neutral umpire. No player can foresee them, but whoever holds the folder can."""

from pbem.engine.views import DiceRecord, Seal
from pbem.ledger.dice.scheme import DiceScheme
from pbem.ledger.records import Snapshot


class UmpireDice(DiceScheme):
    name = "hmac-sha256-v1"

    def faces_key(self, record: DiceRecord) -> bytes:
        return bytes.fromhex(record.key)

    def source_fault(self, seal: Seal, before: Seal | None) -> str:
        is_hosted = seal.dice.terms or seal.dice.draw or seal.conduct
        return "has the umpire's dice, but the records of a hosted game" if is_hosted else ""

    def orders_fault(self, snapshot: Snapshot) -> str:
        return ""
