"""The umpire's corrections to a unit, hex, table, arrival or score."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import asdict

from pbem.engine.amendments import Values, amend_tables, amended_fields, find_unit, refuse, shown
from pbem.engine.documents.keys import unknown_keys
from pbem.engine.events import Change
from pbem.engine.prose import listing
from pbem.errors import PbemError
from pbem.notation.text import fold
from pbem.rules.common.hex.amendments import amend_map, tidied
from pbem.rules.common.odds_table.model.position import Position
from pbem.rules.common.odds_table.model.units import Fate, Unit

_FIXED = ("id", "name", "side", "arm", "command", "army", "march")


class Amendment:
    """`secret` if the enemy is not to learn what becomes of a unit."""

    def __init__(self, position: Position, secret: bool) -> None:
        self.position = position
        self.secret = secret

    def make(self, what: str, name: str, values: Values) -> list[Change]:
        kinds: dict[str, Callable[[str, Values], list[Change]]] = {
            "unit": self._unit,
            "hex": self._hex,
            "table": partial(amend_tables, self.position),
            "arrival": self._arrival,
            "score": self._score,
        }
        if what not in kinds:
            raise PbemError(f'"{what}" cannot be amended. Choose {listing([*kinds, "dice"], "or")}.')
        if not values or not (name or what == "table"):
            raise PbemError(f'Name what to amend and how, as in "{what} NAME FIELD=VALUE".')
        return kinds[what](name, values if what == "table" else tidied(self.position.setting.map, values))

    def _unit(self, name: str, values: Values) -> list[Change]:
        return self._change(find_unit(self.position.units, name), values)

    def _change(self, unit: Unit, values: Values) -> list[Change]:
        """A unit that is taken off or put back counts among the losses accordingly."""
        allowed = [key for key in unit.__struct_fields__ if key not in _FIXED]
        fields: dict[str, object] = dict(values)
        if "at" in values:
            gone = values["at"] == "gone"
            fields |= {"at": None, "fate": values.get("fate", Fate.LOST)} if gone else {"fate": None}
        new = amended_fields(unit, fields, allowed, unit.name)
        new.march = new.march if new.at == unit.at else ()
        self.position.units = [new if each is unit else each for each in self.position.units]
        secret_of = unit.side if self.secret else ""
        changes = [
            Change(f"{unit.side} {unit.name}", key, shown(old), shown(getattr(new, key)), secret_of)
            for key, old in asdict(unit).items()
            if key not in _FIXED and old != getattr(new, key)
        ]
        if extra := new.strength * (new.fate is Fate.LOST) - unit.strength * (unit.fate is Fate.LOST):
            changes += self._score(unit.side, {"lost": str(max(self.position.score[unit.side].lost + extra, 0))})
        return changes

    def _arrival(self, name: str, values: Values) -> list[Change]:
        refuse(unknown_keys(values, ("turn", "entry"), name))
        side, _, bare = fold(name).rpartition(":")
        members = [u for u in self.position.units if side in ("", u.side) and bare in map(fold, u.groups)]
        units = [unit for unit in members or [find_unit(self.position.units, name)] if unit.expected]
        if not units:
            raise PbemError(f"{name} is not waiting to arrive.")
        fields = {"arrives" if key == "turn" else key: value for key, value in values.items()}
        return [change for unit in units for change in self._change(unit, fields)]

    def _hex(self, name: str, values: Values) -> list[Change]:
        setting = self.position.setting
        return amend_map(setting.map, name, values, setting.tables.terrain, setting.tables.hexsides)

    def _score(self, name: str, values: Values) -> list[Change]:
        score, objectives = self.position.score, self.position.objectives
        for label, objective in objectives.items():
            if fold(label) == fold(name):
                refuse(unknown_keys(values, ["holder"], name))
                old, objective.holder = objective.holder, "" if values["holder"] == "none" else values["holder"]
                return [Change(label, "holder", old or "none", objective.holder or "none")]
        if (side := fold(name)) not in score:
            raise PbemError(f'"{name}" is not {listing([*score, *objectives], "or")}.')
        before = asdict(score[side])
        score[side] = amended_fields(score[side], values, before, side)
        return [Change(side, key, shown(before[key]), shown(getattr(score[side], key))) for key in values]
