"""The umpire's amendments to a unit, hex, table, arrival or score."""

from collections.abc import Collection, Iterable

from msgspec import UNSET
from msgspec.structs import replace

from pbem.engine.amendments import Values, amended_fields, changed_fields
from pbem.engine.events import Change
from pbem.rules.common.drill.amendments import amend_score
from pbem.rules.common.hex.amendments import HexAmendments
from pbem.rules.la_bataille.formation.formations import formation_on, reform
from pbem.rules.la_bataille.model.ground import ground_of
from pbem.rules.la_bataille.model.knowledge import Sighting
from pbem.rules.la_bataille.model.position import Position, chain_of_command
from pbem.rules.la_bataille.model.units import PREMIER_FIELDS, SIDES, Fate, Formation, Marks, Unit
from pbem.rules.la_bataille.scenario import take_ground, wing_faults

_FIXED = ("id", "name", "side", "arm", "command", "march", "follows", "marks")


class Amendments(HexAmendments[Position, Unit]):
    def change_unit(self, unit: Unit, values: Values) -> list[Change]:
        units = self.position.units
        row: dict[str, object] = dict(values)
        if values.get("at") == "gone":
            row |= {"at": None, "fate": values.get("fate", Fate.KILLED if unit.is_leader else Fate.DESTROYED)}
        elif "at" in values:
            row |= {"fate": None, "arrives": None, "entry": None}
        fixed = _FIXED if self.position.setting.tables.premier else (*_FIXED, *PREMIER_FIELDS)
        unset = {key: UNSET for key in PREMIER_FIELDS if key not in fixed and values.get(key) == "none"}
        row = {key: value for key, value in row.items() if key not in unset}
        allowed = (key for key in Unit.__struct_fields__ if key not in fixed)
        new = amended_fields(replace(unit, **unset), row, allowed, unit.name)
        if new.at != unit.at:
            new.march, new.marks = None, Marks(done=unit.marks.done)
            if "pile" not in values:
                new.pile = max((other.pile + 1 for other in units if new.at and other.at == new.at), default=0)
        if new.routed:
            new.march = None
        if "formation" in values and "facing" not in values:
            reform(new, new.formation)
        units[units.index(unit)] = new
        self._fit(new, keep_wing="wing" in values)
        return [change for change in self.changes_of(unit, new) if change.field != "pile" or "pile" in values]

    def changes_of(self, old: Unit, new: Unit) -> list[Change]:
        """The changes to a unit. Of one that has yet to arrive, the enemy sees it come or go, and no more."""
        seen = ("at", "fate") if old.expected or new.expected else Sighting.__struct_fields__
        return [
            change if change.field in seen else replace(change, secret_of=old.side)
            for change in changed_fields(f"{old.side} {old.name}", old, new)
            if change.field not in _FIXED
        ]

    def fit_to_ground(self, unit: Unit) -> None:
        self._fit(unit, keep_wing=False)

    def _fit(self, unit: Unit, keep_wing: bool) -> None:
        """Suit a unit to its ground. It gives up a wing that it can no longer have, unless the umpire named that."""
        ground = ground_of(self.position.setting)
        if unit.at and unit.at in ground.grid:
            take_ground(ground, unit)
            if unit.formation is Formation.GENERAL:
                reform(unit, formation_on(unit, unit.formation, ground.is_rough(unit.at)))
        if not keep_wing and wing_faults(self.position.setting, ground, unit):
            unit.wing = UNSET

    def units_in(self, name: str) -> list[Unit]:
        return [unit for unit in self.position.units if set(name.split("-")) & set(unit.hexes)]

    def formations_of(self, unit: Unit) -> Iterable[str]:
        return chain_of_command(self.position.formations, unit)

    def kinds_of_ground(self) -> tuple[Collection[str], Collection[str]]:
        tables = self.position.setting.tables
        return tables.terrains(), tables.kinds_of_hexside()

    def score(self, name: str, values: Values) -> list[Change]:
        return amend_score(self.position.setting.victory, name, values, SIDES)
