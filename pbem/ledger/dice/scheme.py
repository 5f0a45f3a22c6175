"""What every dice scheme does. The judge, the simulation and the verifier know a scheme only by this."""

from abc import ABC, abstractmethod

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from pbem.engine.canonical import digest
from pbem.engine.dice import Dice, KeyedDice
from pbem.engine.hosting import Draw, Terms
from pbem.engine.views import DiceRecord, Seal
from pbem.errors import PbemError
from pbem.ledger.records import Snapshot
from pbem.ledger.secrets import Secret


class DiceScheme(ABC):
    """Each step has a key, whose digest the step before has published. Schemes differ in how faces follow from it."""

    name: str

    def first_record(self, secret: Secret, are_open: bool, terms: Terms | UnsetType = UNSET) -> DiceRecord:
        """The record of step 0, which rolls nothing and commits to the key of step 1."""
        return DiceRecord(scheme=self.name, open=are_open, next=digest(secret.dice_key(1)), terms=terms)

    def draw(self, before: DiceRecord, secret: Secret, step: int, drawn: Draw | UnsetType = UNSET) -> DiceRecord:
        """The record of a step that is about to run: it has all that `dice` needs, and no rolls yet."""
        key = secret.dice_key(step)
        if digest(key) != before.next:
            raise PbemError("private/ holds the keys of another game.")
        return DiceRecord(scheme=self.name, open=before.open, key=key.hex(), terms=before.terms, draw=drawn)

    def dice(self, record: DiceRecord) -> Dice:
        """The dice of a step, before any is thrown."""
        return KeyedDice(self.faces_key(record))

    def commit(self, drawn: DiceRecord, thrown: Dice, secret: Secret, step: int) -> DiceRecord:
        """The record of a step that has run: its rolls, and the commitment to the next step's key."""
        return replace(drawn, rolls=thrown.rolls, next=digest(secret.dice_key(step + 1)))

    def fault(self, seal: Seal, before: Seal | None, is_sealed: bool = False) -> str:
        """What is wrong with a step's dice, if anything. `before` is of the previous step, if that is known.

        A record that `is_sealed` shows neither key nor rolls.
        """
        if before and (before.dice.scheme, before.dice.open) != (seal.dice.scheme, seal.dice.open):
            return "changes the game's dice"
        if why := self.source_fault(seal, before):
            return why
        return "" if is_sealed else self._rolls_fault(seal.dice, before.dice if before else None)

    def _rolls_fault(self, record: DiceRecord, before: DiceRecord | None) -> str:
        try:
            key = bytes.fromhex(record.key)
        except ValueError:
            return "has a damaged dice key"
        if before and digest(key) != before.next:
            return "has another dice key than the one committed to at the step before"
        dice = self.dice(record)
        for purpose, faces in record.rolls.items():
            for counter, face in enumerate(faces):
                if face != (due := dice.face(purpose, counter)):
                    return f"records a {face} for {purpose} die {counter + 1}, where its key gives {due}"
        return ""

    @abstractmethod
    def faces_key(self, record: DiceRecord) -> bytes:
        """The key from which the step's faces follow."""

    @abstractmethod
    def source_fault(self, seal: Seal, before: Seal | None) -> str:
        """What is wrong with all that went into the faces beside the key, if anything. Every view shows that."""

    @abstractmethod
    def orders_fault(self, snapshot: Snapshot) -> str:
        """What is wrong, if the dice were drawn for other orders than those that ran."""
