"""The umpire's amendments to a unit, hex, table, arrival or score."""

from collections.abc import Collection, Iterable
from contextlib import suppress

from msgspec.structs import replace

from pbem.engine.amendments import Values, amended_fields, changed_fields, find_unit, shown, toml_value
from pbem.engine.events import Change
from pbem.engine.seats import UMPIRE
from pbem.errors import PbemError
from pbem.notation.text import fold
from pbem.rules.common.drill.amendments import amend_score
from pbem.rules.common.drill.command import chain_of_command
from pbem.rules.common.hex.amendments import HexAmendments, with_turn_as_arrives
from pbem.rules.great_redoubt.model.ground import HEXSIDES, ground_of
from pbem.rules.great_redoubt.model.knowledge import seen_fields
from pbem.rules.great_redoubt.model.position import Position
from pbem.rules.great_redoubt.model.units import SIDES, Fate, Unit

_FIXED = ("id", "name", "side", "arm", "command", "march", "follows", "marks", "reaction")


class Amendments(HexAmendments[Position, Unit]):
    def unit(self, name: str, values: Values) -> list[Change]:
        return super().unit(name, with_turn_as_arrives(values))

    def change_unit(self, unit: Unit, values: Values) -> list[Change]:
        row: dict[str, object] = {key: toml_value(text) if key == "fire" else text for key, text in values.items()}
        if values.get("at") == "gone":
            row = {"due": None} | row | {"at": None, "fate": Fate.FALLEN if unit.is_leader else Fate.LOST}
        elif "at" in values:
            row |= {"due": None} if unit.fate else {}
            row |= {"fate": None, "arrives": None, "entry": None}
        new = amended_fields(unit, row, (key for key in Unit.__struct_fields__ if key not in _FIXED), unit.name)
        self.fit_to_ground(new)
        self.position.units[self.position.units.index(unit)] = new
        return self.changes_of(unit, new)

    def changes_of(self, old: Unit, new: Unit) -> list[Change]:
        setting = self.position.setting
        public = ("at", "fate") if old.expected or new.expected else seen_fields(setting)

        def marked(change: Change) -> Change:
            if change.field in public:
                return change
            if not setting.umpired:
                return replace(change, secret_of=old.side)
            return replace(change, secret_of=UMPIRE.name) if change.field == "due" else replace(change, unit=old.id)

        return list(map(marked, changed_fields(f"{old.side} {old.name}", old, new)))

    def arrival(self, name: str, values: Values) -> list[Change]:
        """Change the arrival of a unit or a formation; or with the name `flank`, the turn of the flanking force."""
        if fold(name) != "flank":
            return super().arrival(name, values)
        old = self.position.flank
        if not old or old.ready:
            raise PbemError("No flanking force is on its way.")
        new = self.position.flank = amended_fields(old, values, ["turn"], "flank")
        return self._for_the_umpire([Change("the flanking force", "turn", shown(old.turn), shown(new.turn))])

    def units_called(self, name: str) -> list[Unit]:
        """The unit with this name or id, which wins over a formation of the other side; or else the formation's."""
        with suppress(PbemError):
            return [find_unit(self.position.units, name)]
        return super().units_called(name)

    def fit_to_ground(self, unit: Unit) -> None:
        ground_of(self.position.setting).fit(unit)

    def formations_of(self, unit: Unit) -> Iterable[str]:
        return chain_of_command(self.position.formations, unit.command)

    def kinds_of_ground(self) -> tuple[Collection[str], Collection[str]]:
        return self.position.setting.tables.movement.terrain, HEXSIDES

    def score(self, name: str, values: Values) -> list[Change]:
        changes = amend_score(self.position.setting.victory, name, values, SIDES)
        return self._for_the_umpire(changes) if "points" in values else changes  # gr-secret-points

    def _for_the_umpire(self, changes: Iterable[Change]) -> list[Change]:
        """The changes, kept from every player if the game is umpired."""
        secret_of = UMPIRE.name if self.position.setting.umpired else ""
        return [replace(change, secret_of=secret_of) for change in changes]
