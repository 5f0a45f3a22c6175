"""The umpire's corrections to a block, a road or a table."""

from msgspec.structs import asdict

from pbem.board.towns import Road
from pbem.engine.amendments import Values, amend_tables, amended_fields, find_unit, refuse, shown
from pbem.engine.documents.keys import unknown_keys
from pbem.engine.events import Change
from pbem.errors import PbemError
from pbem.notation.text import fold
from pbem.rules.napoleon.model.blocks import Fate, Post
from pbem.rules.napoleon.model.position import Position

_FIELDS = ("at", "strength", "full", "post", "forward", "square", "stood", "blooded", "retreated")


def amend(position: Position, what: str, name: str, values: Values) -> list[Change]:
    kinds = {"unit": _block, "road": _road, "table": amend_tables}
    if what not in kinds:
        raise PbemError(f'"{what}" cannot be amended in this rule set. Choose unit, road, table or dice.')
    if not values:
        raise PbemError("Nothing to change: give at least one FIELD=VALUE.")
    return kinds[what](position, name, values)


def _town(position: Position, name: str) -> str:
    return next((town for town in position.setting.towns if fold(town) == fold(name)), name)


def _block(position: Position, name: str, values: Values) -> list[Change]:
    """The enemy is told nothing of it. He sees only what changes on the map."""
    block = find_unit(position.blocks, name)
    new = amended_fields(block, values, _FIELDS, block.name)
    if values.get("at") == "gone":
        new.at, new.fate, new.strength = None, Fate.ELIMINATED, 0
    elif "at" in values:
        new.at, new.fate = _town(position, values["at"]), None
    if new.at != block.at and "post" not in values:
        new.leave_battle()
        deployed = any(battle.town == new.at and new.side in battle.deployed for battle in position.battles)
        new.post = Post.RESERVE if deployed else None
    position.blocks[position.blocks.index(block)] = new
    before, after = asdict(block), asdict(new)
    return [
        Change(block.name, key, shown(before[key]), shown(after[key]), block.side)
        for key in before
        if before[key] != after[key]
    ]


def _road(position: Position, name: str, values: Values) -> list[Change]:
    setting = position.setting
    ends = tuple(_town(position, end.strip()) for end in name.split(","))
    if len(set(ends)) != 2 or len(ends) != 2 or not set(ends) <= set(setting.towns):
        raise PbemError(f'"{name}" should be two towns of the map, such as Ligny,Namur.')
    refuse(unknown_keys(values, ("kind", "river"), name))
    old = next((road for road in setting.roads if set(road.ends) == set(ends)), None)
    before = {"kind": "none" if not old else "major" if old.major else "minor", "river": (old and old.river) or "none"}
    after = before | dict(values)
    if after["kind"] not in ("major", "minor", "none"):
        raise PbemError("kind: should be major, minor or none.")
    river = "" if after["river"] == "none" else after["river"]
    setting.roads = [road for road in setting.roads if road is not old]
    setting.roads += [Road((ends[0], ends[1]), after["kind"] == "major", river)] * (after["kind"] != "none")
    return [Change(f"{ends[0]} to {ends[1]}", key, before[key], after[key]) for key in values]
