"""The umpire's amendments to a unit, hex, table, arrival or score."""

import json
from collections.abc import Collection, Iterable
from typing import Any

from msgspec.structs import asdict, replace

from pbem.engine.amendments import Values, amended_fields, changed_fields, shown, toml_value
from pbem.engine.events import Change
from pbem.engine.prose import listing
from pbem.errors import PbemError
from pbem.notation.text import fold
from pbem.rules.common.hex.amendments import HexAmendments, amend_holder
from pbem.rules.common.odds_table.model.position import Position
from pbem.rules.common.odds_table.model.units import Fate, Unit
from pbem.rules.common.odds_table.printed import respelled

_FIXED = ("id", "name", "side", "arm", "command", "army", "march", "safely", "exiting")
_STACK, _STACK_WITH_LEADER = "movement.stack", "movement.stack_with_leader"


class Amendments(HexAmendments[Position, Unit]):
    """The amendments of an odds-table game. If they are `secret`, the enemy does not learn what becomes of a unit."""

    def __init__(self, position: Position, secret: bool) -> None:
        super().__init__(position)
        self._secret = secret

    def change_unit(self, unit: Unit, values: Values) -> list[Change]:
        """Replace a unit with one that has these fields. One that is taken off or put back counts among the losses."""
        fields: dict[str, object] = dict(values)
        if values.get("at") == "gone":
            fields |= {"at": None, "fate": values.get("fate", Fate.LOST)}
        elif "at" in values:
            fields["fate"] = None
        new = amended_fields(unit, fields, (key for key in unit.__struct_fields__ if key not in _FIXED), unit.name)
        if new.at != unit.at:
            new.end_march()
        self.position.units = [new if each is unit else each for each in self.position.units]
        changes = self.changes_of(unit, new)
        if extra := _strength_lost(new) - _strength_lost(unit):
            changes += self.score(unit.side, {"lost": str(max(self.position.score[unit.side].lost + extra, 0))})
        return changes

    def changes_of(self, old: Unit, new: Unit) -> list[Change]:
        changes = changed_fields(f"{old.side} {old.name}", old, new)
        secret_of = old.side if self._secret else ""
        return [replace(change, secret_of=secret_of) for change in changes if change.field not in _FIXED]

    def table(self, name: str, values: Values) -> list[Change]:
        """Change figures of the tables. Odds and results are read as charts print them."""
        readers, respelt = self.position.setting.tables.readers, {}
        for key, text in values.items():
            path = f"{name}.{key}".strip(".").split(".", 3)
            if path[1:2] == ["rows"] and (read := readers.get(f"{path[0]}.columns")):
                path[2:] = respelled(path[2:], read)
            value = toml_value(text)
            if (read := readers.get(".".join(path[:2]))) and (standard := respelled(value, read)) != value:
                text = standard if isinstance(standard, str) else json.dumps(standard, default=str)
            respelt[".".join(path)] = text
        stack = toml_value(respelt.get(_STACK, "0"))
        if isinstance(stack, int) and stack > self.position.setting.tables.movement.stack_with_leader:
            respelt.setdefault(_STACK_WITH_LEADER, respelt[_STACK])  # as in a scenario: a leader never lowers it
        return super().table("", respelt)

    def table_figures(self) -> dict[str, Any]:
        """Every figure of the tables, with the switches that are not stored while they are as usual."""
        figures = super().table_figures()
        figures["combat"] = asdict(self.position.setting.tables.combat) | figures["combat"]
        return figures

    def formations_of(self, unit: Unit) -> Iterable[str]:
        return unit.groups

    def kinds_of_ground(self) -> tuple[Collection[str], Collection[str]]:
        return self.position.setting.tables.terrain, self.position.setting.tables.hexsides

    def score(self, name: str, values: Values) -> list[Change]:
        score, objectives = self.position.score, self.position.objectives
        if changes := amend_holder(objectives, name, values):
            return changes
        if (side := fold(name)) not in score:
            raise PbemError(f'"{name}" is not {listing([*score, *objectives], "or")}.')
        before = asdict(score[side])
        score[side] = amended_fields(score[side], values, before, side)
        return [Change(side, key, shown(before[key]), shown(getattr(score[side], key))) for key in values]


def _strength_lost(unit: Unit) -> int:
    return unit.strength if unit.fate is Fate.LOST else 0
