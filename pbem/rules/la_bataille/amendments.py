"""The umpire's corrections to a unit, hex, table, arrival or score."""

from msgspec.structs import asdict, replace

from pbem.engine.amendments import Values, amend_tables, amended_fields, find_unit, refuse, shown
from pbem.engine.documents.keys import unknown_keys
from pbem.engine.events import Change
from pbem.engine.prose import listing
from pbem.errors import PbemError
from pbem.notation.text import fold
from pbem.rules.common.hex.amendments import amend_map, as_printed, tidied
from pbem.rules.la_bataille.formation.formations import formation_on, reform
from pbem.rules.la_bataille.model.ground import HEXSIDES, TERRAINS, ground_of
from pbem.rules.la_bataille.model.knowledge import Sighting
from pbem.rules.la_bataille.model.position import Position, chain_of_command
from pbem.rules.la_bataille.model.units import SIDES, Cohesion, Fate, Formation, Marks, Unit
from pbem.rules.la_bataille.scenario import take_ground

_FIXED = ("id", "name", "side", "arm", "command", "march", "follows", "marks")


def amend(position: Position, what: str, name: str, values: Values) -> list[Change]:
    """Change the position in place, or raise."""
    kinds = {"unit": _unit, "hex": _hex, "table": amend_tables, "arrival": _arrival, "score": _score}
    if what not in kinds:
        raise PbemError(f'"{what}" cannot be amended. Choose {listing([*kinds, "dice"], "or")}.')
    if not values:
        raise PbemError("Nothing to change: give at least one FIELD=VALUE.")
    if what == "table":  # its keys and results, such as DR, are spelt as the tables have them
        return amend_tables(position, name, values)
    if not name:
        raise PbemError(f'Name what to amend, as in "{what} NAME FIELD=VALUE".')
    return kinds[what](position, name, tidied(position.setting.map, values))


def _unit(position: Position, name: str, values: Values) -> list[Change]:
    return _change_unit(position, find_unit(position.units, name), values)


def _change_unit(position: Position, unit: Unit, values: Values) -> list[Change]:
    fields = [key for key in Unit.__struct_fields__ if key not in _FIXED]
    row: dict[str, object] = dict(values)
    if values.get("at") == "gone":
        row |= {"at": None, "fate": values.get("fate", Fate.KILLED if unit.is_leader else Fate.DESTROYED)}
    elif "at" in values:
        row |= {"fate": None, "arrives": None, "entry": None}
    new = amended_fields(unit, row, fields, unit.name)
    if new.at != unit.at:
        new.march, new.marks = None, Marks(done=unit.marks.done)
        if "pile" not in values:
            new.pile = max((other.pile + 1 for other in position.units if new.at and other.at == new.at), default=0)
    if new.order is Cohesion.ROUTED:
        new.march = None
    if "formation" in values and "facing" not in values:
        reform(new, new.formation)
    position.units[position.units.index(unit)] = new
    _fit_to_ground(position, new)
    return _differences(unit, new, unlisted=() if "pile" in values else ("pile",))


def _differences(old: Unit, new: Unit, unlisted: tuple[str, ...] = ()) -> list[Change]:
    """The enemy knows nothing of a unit that has yet to arrive: he sees it come or go, and no more."""
    if old.expected or new.expected:
        seen: tuple[str, ...] = ("at", "fate")
    else:
        seen = Sighting.__struct_fields__
    return [
        Change(f"{old.side} {old.name}", key, shown(was), shown(getattr(new, key)), "" if key in seen else old.side)
        for key, was in asdict(old).items()
        if key not in (*_FIXED, *unlisted) and was != getattr(new, key)
    ]


def _fit_to_ground(position: Position, unit: Unit) -> None:
    ground = ground_of(position.setting)
    if unit.at and unit.at in ground.grid:
        take_ground(ground, unit)
        if unit.formation is Formation.GENERAL:
            reform(unit, formation_on(unit, unit.formation, ground.is_rough(unit.at)))


def _arrival(position: Position, name: str, values: Values) -> list[Change]:
    refuse(unknown_keys(values, ("turn", "entry"), name))
    chains = {unit: map(fold, chain_of_command(position.formations, unit)) for unit in position.units}
    units = [unit for unit, chain in chains.items() if fold(name) in chain] or [find_unit(position.units, name)]
    if not any(unit.expected for unit in units):
        raise PbemError(f"{name} has already arrived.")
    fields = {"arrives" if key == "turn" else key: value for key, value in values.items()}
    return [change for unit in units if unit.expected for change in _change_unit(position, unit, fields)]


def _hex(position: Position, name: str, values: Values) -> list[Change]:
    name = as_printed(position.setting.map, name)
    changes = amend_map(position.setting.map, name, values, TERRAINS, HEXSIDES)
    for unit in position.units:
        if unit.at == name:
            before = replace(unit)
            _fit_to_ground(position, unit)
            changes += _differences(before, unit)
    return changes


def _score(position: Position, name: str, values: Values) -> list[Change]:
    return position.setting.victory.amend(name, values, SIDES)
