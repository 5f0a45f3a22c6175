"""The umpire's corrections to a unit, hex, table, arrival or score."""

from msgspec.structs import asdict, replace

from pbem.engine.amendments import Values, amend_tables, amended_fields, find_unit, refuse, shown, toml_value
from pbem.engine.documents.keys import unknown_keys
from pbem.engine.events import Change
from pbem.engine.seats import UMPIRE
from pbem.errors import PbemError
from pbem.notation.text import fold
from pbem.rules.common.hex.amendments import amend_map, as_printed, tidied
from pbem.rules.great_redoubt.model.ground import HEXSIDES, ground_of
from pbem.rules.great_redoubt.model.knowledge import seen_fields
from pbem.rules.great_redoubt.model.position import Position
from pbem.rules.great_redoubt.model.units import SIDES, Fate, Unit

_FIXED = ("id", "name", "side", "arm", "command", "march", "follows", "marks", "reaction")


def amend(position: Position, what: str, name: str, values: Values) -> list[Change]:
    setting = position.setting
    if what not in ("unit", "hex", "table", "arrival", "score"):
        raise PbemError(f'"{what}" cannot be amended. Choose unit, hex, table, arrival, score or dice.')
    if not values:
        raise PbemError("Nothing to change: give at least one FIELD=VALUE.")
    if what == "table":
        return amend_tables(position, name, values)
    values = tidied(setting.map, values)
    if what == "hex":
        return _hex(position, name, values)
    if what == "score":
        secret_of = UMPIRE.name * (setting.umpired and "points" in values)  # gr-secret-points
        return [replace(change, secret_of=secret_of) for change in setting.victory.amend(name, values, SIDES)]
    if what == "arrival" and fold(name) == "flank":
        return _flank(position, values)
    if what == "arrival":
        refuse(unknown_keys(values, ("turn", "entry"), name))
        if not find_unit(position.units, name).expected:
            raise PbemError(f"{name} is not waiting to arrive.")
    return _unit(position, name, {"arrives" if key == "turn" else key: value for key, value in values.items()})


def _hex(position: Position, name: str, values: Values) -> list[Change]:
    setting, name = position.setting, as_printed(position.setting.map, name)
    changes = amend_map(setting.map, name, values, setting.tables.movement.terrain, HEXSIDES)
    for unit in (unit for unit in position.units if unit.at == name):
        was = unit.formation
        ground_of(setting).fit(unit)
        if unit.formation is not was:
            changes.append(Change(f"{unit.side} {unit.name}", "formation", shown(was), shown(unit.formation)))
    return changes


def _unit(position: Position, name: str, values: Values) -> list[Change]:
    unit, umpired = find_unit(position.units, name), position.setting.umpired
    row: dict[str, object] = {key: toml_value(text) if key == "fire" else text for key, text in values.items()}
    if values.get("at") == "gone":
        row = {"due": None} | row | {"at": None, "fate": Fate.FALLEN if unit.is_leader else Fate.LOST}
    elif "at" in values:
        row |= {"due": None} if unit.fate else {}
        row |= {"fate": None, "arrives": None, "entry": None}
    new = amended_fields(unit, row, (key for key in Unit.__struct_fields__ if key not in _FIXED), unit.name)
    ground_of(position.setting).fit(new)
    position.units[position.units.index(unit)] = new
    public = ("at", "fate") if unit.expected or new.expected else seen_fields(position.setting)

    def change(key: str, was: object) -> Change:
        told = Change(f"{unit.side} {unit.name}", key, shown(was), shown(getattr(new, key)))
        if key in public:
            return told
        if umpired:
            return replace(told, secret_of=UMPIRE.name) if key == "due" else replace(told, unit=unit.id)
        return replace(told, secret_of=unit.side)

    return [change(key, was) for key, was in asdict(unit).items() if was != getattr(new, key)]


def _flank(position: Position, values: Values) -> list[Change]:
    if not position.flank or position.flank.ready:
        raise PbemError("No flanking force is on its way.")
    old = position.flank
    position.flank = amended_fields(old, values, ["turn"], "flank")
    secret_of = UMPIRE.name * position.setting.umpired
    return [Change("the flanking force", "turn", shown(old.turn), shown(position.flank.turn), secret_of)]
